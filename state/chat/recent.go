package chat

import (
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
)

// RecentRuns returns the last receipts of a session, newest first. If s is nil or has not begun, it takes
// the project's session that was written last.
func RecentRuns(p *state.Project, s *state.Session) []*receipt.Receipt {
	if s == nil || !s.Exists() {
		s = latestSession(p)
	}
	if s == nil {
		return nil
	}
	loaded, err := s.Store.Load()
	if err != nil {
		return nil
	}
	return s.Store.RecentReceipts(loaded.Document)
}

func latestSession(p *state.Project) (latest *state.Session) {
	var writtenAt time.Time
	for _, id := range p.Place.SessionIDs() {
		s := p.Session(id)
		if at, _ := s.Store.LastWritten(); at.After(writtenAt) && s.Exists() {
			latest, writtenAt = s, at
		}
	}
	return latest
}
