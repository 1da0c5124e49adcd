package judge

import (
	"cmp"
	"context"
	"time"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/model"
)

// An EarlierChat is what a chat is told of another that was at the same work.
type EarlierChat struct {
	ID, Host  string
	UpdatedAt time.Time
	// IsAdopted means that the session has its plan and notes already.
	IsAdopted  bool
	Words      *chat.Words
	Goal, Next string
	Rules      []string
	// Running are its commands that are under way.
	Running [][]string
}

// earlierChats returns the latest few chats of the work, with those whose failures are here.
func (r *Reading) earlierChats(ctx context.Context, s *state.Session) (chats []EarlierChat) {
	const few = 3
	if r.Loaded.Opening == nil {
		return nil
	}
	ids := []string{r.Loaded.Opening.Follows}
	for _, check := range r.Checks {
		if check.Verdict == model.Failed {
			ids = append(ids, check.From)
		}
	}
	for _, c := range r.Judge.Work(ctx, r.Loaded.Document).Chats() {
		ids = append(ids, c.ID)
	}
	for _, id := range model.First(model.Distinct(ids), few) {
		other, d := s.Project().Session(id), r.Judge.Index(ctx).Document(id)
		earlier := EarlierChat{ID: id, Host: d.Owner.Host, UpdatedAt: d.UpdatedAt, Words: chat.WordsOf(other), IsAdopted: r.Origin != nil && r.Origin.SessionID == id}
		if earlier.Words != nil && earlier.UpdatedAt.IsZero() {
			earlier.UpdatedAt = earlier.Words.AskedAt
		}
		if !earlier.IsAdopted {
			earlier.describe(other, d)
		}
		if !earlier.UpdatedAt.IsZero() && id != s.ID() {
			chats = append(chats, earlier)
		}
	}
	return chats
}

func (e *EarlierChat) describe(s *state.Session, d *model.Document) {
	e.Goal = cmp.Or(d.Goal, d.Opening.FirstRequest())
	e.Next = d.NextAction
	for _, note := range d.Notes {
		if note.Kind == model.Rule {
			e.Rules = append(e.Rules, note.Text)
		}
	}
	for _, check := range d.Checks {
		if s.Store.IsLive(check.Run) {
			e.Running = append(e.Running, check.Argv)
		}
	}
	for _, effect := range d.Effects {
		if s.Store.IsLive(effect.Run) {
			e.Running = append(e.Running, effect.Argv)
		}
	}
}
