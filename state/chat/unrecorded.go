package chat

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// An UnrecordedRun is a captured run that the session could not store, for example because its lock was busy.
// It is listed beside the session, and counts until the same command is recorded.
type UnrecordedRun struct {
	model.Command
	Key string    `json:"key"`
	At  time.Time `json:"at"`
	Why string    `json:"why"`
	// Outcome is empty until the run has ended.
	Outcome string `json:"outcome,omitempty"`
	// Harmless means that the run has ended and showed no failure.
	Harmless bool `json:"harmless,omitempty"`
}

// NewUnrecordedRun describes a run that an error has kept out of a session.
func NewUnrecordedRun(s *state.Session, command model.Command, why error) UnrecordedRun {
	return UnrecordedRun{Command: command, Key: rand.Text(), At: s.Store.Now().UTC(), Why: model.Brief(receipt.Mask(why.Error()))}
}

// List stores the run beside a session, in place of any with the same key.
func (run UnrecordedRun) List(s *state.Session) error {
	return s.Store.ChatFacts().Put(run, store.Unrecorded, s.ID(), run.Key)
}

// Unlist undoes List.
func (run UnrecordedRun) Unlist(s *state.Session) {
	_ = s.Store.ChatFacts().Remove(store.Unrecorded, s.ID(), run.Key) // if it stays, it only keeps a gate closed
}

// UnrecordedRuns are the unrecorded runs of one session, newest first.
type UnrecordedRuns []UnrecordedRun

// Unrecorded reads a session's unrecorded runs.
func Unrecorded(s *state.Session) UnrecordedRuns {
	runs := store.Recall[UnrecordedRun](s.Store.ChatFacts(), store.Unrecorded, s.ID())
	slices.SortFunc(runs, func(a, b UnrecordedRun) int { return b.At.Compare(a.At) })
	return runs
}

// AnyUnrecorded reports whether any session beside this one has an unrecorded run. That is rare, and quick to ask.
func AnyUnrecorded(s *state.Session) bool {
	return store.Recall[UnrecordedRun](s.Store.ChatFacts(), store.Unrecorded) != nil
}

// InheritUnrecorded copies another session's unrecorded runs. An adoption does so before it takes over that session's passes.
func InheritUnrecorded(heir, source *state.Session) error {
	if heir.Store.Place.IsRooted() {
		return nil
	}
	for _, run := range Unrecorded(source) {
		if err := run.List(heir); err != nil {
			return err
		}
	}
	return nil
}

// FailedSince reports whether a command has had an unrecorded run that did not pass, after some time.
func (runs UnrecordedRuns) FailedSince(command model.Command, since time.Time) bool {
	return slices.ContainsFunc(runs, func(run UnrecordedRun) bool {
		return run.Hash == command.Hash && !run.Harmless && run.At.After(since)
	})
}

// Describe returns a diagnostic for each run whose command has not been recorded since, in any of some sessions.
func (runs UnrecordedRuns) Describe(sessions ...*model.Document) (failed, harmless []fault.Diagnostic) {
	for _, run := range runs {
		hasRunSince := func(d *model.Document) bool {
			check := d.CheckFor(run.Command)
			return check != nil && check.Run != nil && check.Run.StartedAt.After(run.At)
		}
		if slices.ContainsFunc(sessions, hasRunSince) {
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
