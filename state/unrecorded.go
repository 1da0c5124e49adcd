package state

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// An unrecordedRun is a captured run that the session could not take, as when its lock was busy. It lies
// beside the session, and speaks until the same command is recorded.
type unrecordedRun struct {
	model.Command
	Key string    `json:"key"`
	At  time.Time `json:"at"`
	Why string    `json:"why"`
	// Outcome is empty until the run has ended.
	Outcome string `json:"outcome,omitempty"`
	// Harmless means that it showed no failure.
	Harmless bool `json:"harmless,omitempty"`
}

// runUnrecorded lists the run before it starts, so that a kill cannot hide it.
func (c *capture) runUnrecorded(ctx context.Context, cause error) {
	key := rand.Text()
	if err := c.listUnrecorded(key, cause, nil); err != nil {
		return
	}
	command := receipt.Command{Argv: c.request.Argv, Cwd: c.wanted.Cwd, Attached: c.attached}
	r, _ := c.session.look(c.session.store.Place, false).RunUnbound(ctx, command)
	_ = c.listUnrecorded(key, cause, r)
	if !c.attached.Started {
		c.session.store.Erase(store.Unrecorded, c.session.ID(), key)
	}
}

// listUnrecorded takes a nil receipt for a run that has yet to end.
func (c *capture) listUnrecorded(key string, cause error, r *receipt.Receipt) error {
	run := unrecordedRun{Command: c.wanted.Command, Key: key, At: c.session.store.Now().UTC(), Why: model.Brief(receipt.Mask(cause.Error()))}
	if r != nil {
		run.Outcome = describeFailure(r)
		run.Harmless = !r.ShowsFailure() && (r.Result != receipt.Interrupted || r.CauseCode == receipt.CauseReaderLeft)
	}
	return c.session.store.Jot(run, store.Unrecorded, c.session.ID(), key)
}

// inheritUnrecorded comes before the commit that takes another session's passes over.
func (s *Session) inheritUnrecorded(project place.Project, id string) error {
	if !s.store.Place.Native() {
		return nil
	}
	for _, run := range store.Jotted[unrecordedRun](s.store.At(project.Session(id, "")), store.Unrecorded, id) {
		if err := s.store.Jot(run, store.Unrecorded, s.ID(), run.Key); err != nil {
			return fault.CannotWrite(err)
		}
	}
	return nil
}

// forgetUnrecorded is for a command whose check has been dropped.
func (j *judge) forgetUnrecorded(command model.Command) {
	for _, run := range j.unrecorded {
		if run.Hash == command.Hash {
			j.store.Erase(store.Unrecorded, j.store.Place.ID(), run.Key)
		}
	}
}

func (j *judge) hasUnrecordedFailure(command model.Command, since time.Time) bool {
	return slices.ContainsFunc(j.unrecorded, func(run unrecordedRun) bool {
		return run.Hash == command.Hash && !run.Harmless && run.At.After(since)
	})
}

// unrecordedRuns describes those that no later run has made up for, newest first.
func (j *judge) unrecordedRuns(d *model.Document) (failed, harmless []fault.Diagnostic) {
	slices.SortFunc(j.unrecorded, func(a, b unrecordedRun) int { return b.At.Compare(a.At) })
	for _, run := range j.unrecorded {
		if check := d.CheckFor(run.Command); check != nil && check.Run != nil && check.Run.StartedAt.After(run.At) {
			continue
		}
		text := fmt.Sprintf("a run of %s in %s (%s) could not be recorded: %s", run.Text(), run.Cwd, cmp.Or(run.Outcome, "no result"), run.Why)
		if run.Harmless {
			harmless = append(harmless, fault.Info(fault.RunUnrecorded, "%s", text))
		} else {
			failed = append(failed, fault.Warning(fault.RunUnrecorded, "%s", text))
		}
	}
	return failed, harmless
}
