package review

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
	"example.com/devstate.git/state/work"
)

// A Listing is one session of the project, in brief.
type Listing struct {
	ID           string    `json:"task_id"`
	Host         string    `json:"host"`
	Goal         string    `json:"goal"`
	Generation   int       `json:"generation"`
	Items        int       `json:"items"`
	ItemsDone    int       `json:"items_done"`
	LastActivity time.Time `json:"-"`
	Current      bool      `json:"current"`
	// GoalIsPrompt means that no goal is declared, and Goal is the user's latest request.
	GoalIsPrompt bool `json:"goal_is_prompt,omitempty"`
	// Failing counts the checks that keep its gates closed with a failure, whatever has changed since.
	Failing int `json:"failing_checks"`
	// Unfinished means that the session has a failing check that did not fail before the agent began,
	// an item that is not done, or a declared goal and no plan yet.
	Unfinished bool `json:"unfinished"`
	// Status is OK, or MISMATCH or INVALID with the cause in Problem. No file is looked at.
	Status  fault.Status `json:"status"`
	Problem string       `json:"problem,omitempty"`
}

// Sessions lists the project's sessions, newest first. own is the caller's session, or nil.
// A positive limit reads only that many.
func Sessions(p *state.Project, own *state.Session, limit int) []Listing {
	listings := []Listing{}
	for _, id := range p.Place.SessionIDs() {
		s := p.Session(id)
		if at, exists := s.Store.LastWritten(); exists {
			listings = append(listings, Listing{ID: id, LastActivity: at, Status: fault.StatusOK, Current: own != nil && own.Dir() == s.Dir()})
		}
	}
	slices.SortFunc(listings, newestFirst)
	if limit > 0 {
		listings = model.First(listings, limit)
	}
	index := sync.OnceValue(func() *work.Index { return work.ReadIndex(context.Background(), p) })
	for i := range listings {
		s := p.Session(listings[i].ID)
		loaded := listings[i].load(s)
		if loaded != nil {
			j := judge.New(s, loaded.Place, nil)
			j.Index = func(context.Context) *work.Index { return index() }
			listings[i].describe(s, loaded, j.Evidence(context.Background(), loaded.Document).Checks)
		}
	}
	listings = slices.DeleteFunc(listings, func(l Listing) bool { return l.Status == fault.StatusAbsent })
	slices.SortFunc(listings, newestFirst) // again, now by the times stored in the sessions instead of their files' mtimes
	return listings
}

func newestFirst(a, b Listing) int {
	return cmp.Or(b.LastActivity.Compare(a.LastActivity), cmp.Compare(a.ID, b.ID))
}

// load reads a session, and notes why it cannot be used if so. A session that was moved is still returned, for its goal.
func (l *Listing) load(s *state.Session) *store.State {
	loaded, err := s.Store.Load()
	if err != nil {
		l.refuse(err)
		loaded, _ = s.Store.LoadUnbound()
	}
	return loaded
}

func (l *Listing) refuse(err error) {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		l.Status = refusal.Status()
		l.Problem = refusal.Message
	}
}

func (l *Listing) describe(s *state.Session, loaded *store.State, checks []*rules.Ruling) {
	l.Host = loaded.Owner.Host
	l.Goal, l.GoalIsPrompt = chat.Goal(s, loaded.Document)
	l.Generation = loaded.Generation
	l.LastActivity = loaded.UpdatedAt
	l.Items = len(loaded.Items)
	for _, it := range loaded.Items {
		if it.Progress == model.Done {
			l.ItemsDone++
		}
	}
	for _, check := range checks {
		if check.Duty.Binds && check.IsProjectCheck && check.ShowsFailure() && check.Facts[check.Deciding].Run.IsOwn() {
			l.Failing++
			l.Unfinished = l.Unfinished || !check.FailsOnlyAsBefore()
		}
	}
	awaitsPlan := l.Items == 0 && !loaded.Blank() && (loaded.Opening == nil || !loaded.Opening.Unasked || loaded.Goal != "")
	l.Unfinished = l.Unfinished || l.ItemsDone < l.Items || awaitsPlan
}
