package state

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/store"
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
	// GoalIsPrompt means that no goal is declared, and Goal is the start of the user's first request.
	GoalIsPrompt bool `json:"goal_is_prompt,omitempty"`
	// Failing counts the checks that keep its gates closed with a failure, whatever has changed since.
	Failing int `json:"failing_checks"`
	// Unfinished means that it has such a check, unless that failed before the agent began; an item that is
	// not done; or a declared goal and no plan yet.
	Unfinished bool `json:"unfinished"`
	// Status is OK, or MISMATCH or INVALID with the cause in Problem. No file is looked at.
	Status  fault.Status `json:"status"`
	Problem string       `json:"problem,omitempty"`
}

// Sessions is Project.Sessions, with this session marked as the current one.
func (s *Session) Sessions(limit int) []Listing {
	listings := s.project().Sessions(limit)
	for i := range listings {
		listings[i].Current = s.store.Place.Native() && listings[i].ID == s.ID()
	}
	return listings
}

// Sessions lists the project's sessions, newest first. A positive limit reads only that many.
func (p *Project) Sessions(limit int) []Listing {
	listings := []Listing{}
	for _, id := range p.place.SessionIDs() {
		if at, exists := p.session(id).store.LastWritten(); exists {
			listings = append(listings, Listing{ID: id, LastActivity: at, Status: fault.StatusOK})
		}
	}
	slices.SortFunc(listings, newestFirst)
	if limit > 0 {
		listings = listings[:min(limit, len(listings))]
	}
	for i := range listings {
		s := p.session(listings[i].ID)
		loaded := listings[i].load(s)
		if loaded != nil {
			listings[i].describe(loaded, s.newJudge(loaded.Place, nil).checks(context.Background(), loaded.Document))
		}
	}
	listings = slices.DeleteFunc(listings, func(l Listing) bool { return l.Status == fault.StatusAbsent })
	slices.SortFunc(listings, newestFirst) // now by the times in the states, and not those of their files
	return listings
}

func newestFirst(a, b Listing) int {
	return cmp.Or(b.LastActivity.Compare(a.LastActivity), cmp.Compare(a.ID, b.ID))
}

// load notes why a session cannot be used. One that was moved can still say what it is for, and is returned.
func (l *Listing) load(s *Session) *store.State {
	loaded, err := s.store.Load()
	if err != nil {
		l.refuse(err)
		loaded, _ = s.store.LoadUnbound()
	}
	return loaded
}

func (l *Listing) refuse(err error) {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		l.Status = refusal.Status()
		l.Problem = refusal.Message
	}
}

func (l *Listing) describe(loaded *store.State, checks []Check) {
	l.Host = loaded.Owner.Host
	l.Goal, l.GoalIsPrompt = loaded.ShownGoal()
	l.Generation = loaded.Generation
	l.LastActivity = loaded.UpdatedAt
	l.Items = len(loaded.Items)
	for _, it := range loaded.Items {
		if it.Progress == Done {
			l.ItemsDone++
		}
	}
	for _, check := range checks {
		if check.duty.Binds && check.standing.IsProjectCheck && check.showsFailure() {
			l.Failing++
			l.Unfinished = l.Unfinished || !check.Preexisting
		}
	}
	awaitsPlan := l.Items == 0 && !loaded.Blank() && (loaded.Opening == nil || !loaded.Opening.Unasked || loaded.Goal != "")
	l.Unfinished = l.Unfinished || l.ItemsDone < l.Items || awaitsPlan
}
