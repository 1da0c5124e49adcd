package state

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A Listing is one session of the project, in brief.
type Listing struct {
	ID           string    `json:"task_id"`
	Host         string    `json:"host"`
	Goal         string    `json:"goal"`
	Generation   int       `json:"generation"`
	Items        int       `json:"items"`
	ItemsDone    int       `json:"items_done"`
	LastActivity time.Time `json:"last_activity"`
	Current      bool      `json:"current"`
	// Unfinished means that it has an item that is not done, or a goal and no plan yet.
	Unfinished bool `json:"unfinished"`
	// Status is OK, or MISMATCH or INVALID with the cause in Problem. No evidence is judged.
	Status  Status `json:"status"`
	Problem string `json:"problem,omitempty"`
}

// Sessions lists the project's sessions, newest first. A positive limit reads only that many.
func (s *Session) Sessions(limit int) []Listing {
	listings := []Listing{}
	for _, id := range s.sessionIDs() {
		other := s.sibling(id)
		info, err := os.Stat(other.path(currentName))
		if err != nil {
			info, err = os.Stat(other.dir)
		}
		if err == nil {
			listings = append(listings, Listing{ID: id, Current: id == s.ID() && !s.rooted(), LastActivity: info.ModTime().UTC(), Status: StatusOK})
		}
	}
	newestFirst := func(a, b Listing) int { return cmp.Or(b.LastActivity.Compare(a.LastActivity), cmp.Compare(a.ID, b.ID)) }
	if slices.SortFunc(listings, newestFirst); limit > 0 {
		listings = listings[:min(limit, len(listings))]
	}
	for i := range listings {
		s.sibling(listings[i].ID).describe(&listings[i])
	}
	listings = slices.DeleteFunc(listings, func(l Listing) bool { return l.Status == StatusAbsent })
	slices.SortFunc(listings, newestFirst)
	return listings
}

func (s *Session) sessionIDs() []string {
	var ids []string
	found, _ := os.ReadDir(filepath.Join(s.project, storeName, sessionsName))
	for _, entry := range found {
		if entry.IsDir() && validID(entry.Name()) {
			ids = append(ids, entry.Name())
		}
	}
	return ids
}

func (s *Session) describe(l *Listing) {
	d, _, err := s.load()
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		l.Status, l.Problem = refusal.Status(), refusal.Message
		d, _, _ = s.loadUnbound()
	}
	if d == nil {
		return
	}
	l.Host, l.Goal, l.Generation, l.Items, l.LastActivity = d.Owner.Host, d.Goal, d.Generation, len(d.Items), d.UpdatedAt
	for _, it := range d.Items {
		if it.Progress == Done {
			l.ItemsDone++
		}
	}
	l.Unfinished = l.ItemsDone < l.Items || l.Items == 0 && !d.blank()
}

// blank reports whether the session holds nothing that anyone put there.
func (d *document) blank() bool {
	return d.Goal == "" && d.focus == focus{} && !d.hasRecords()
}

func (d *document) hasRecords() bool {
	return len(d.Items)+len(d.Notes)+len(d.Questions)+len(d.Authorities)+len(d.Checks)+len(d.Effects) > 0
}
