package judge

import (
	"context"
	"os"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
	"example.com/devstate.git/state/work"
)

// A Stop is a session at the moment when its agent wants to stop.
type Stop struct {
	*Reading
	// Turn is nil if hooks have not seen the turn begin.
	Turn *chat.TurnEnd
}

// ReadAtStop judges a session, which need not exist, and ends the turn if hooks record it.
func ReadAtStop(ctx context.Context, s *state.Session, isRecorded bool) (*Stop, error) {
	r, err := ReadWhole(ctx, s, Options{MayBeBlank: isRecorded})
	if err != nil {
		return nil, err
	}
	r.addMessages()
	stop := &Stop{Reading: r}
	if isRecorded {
		stop.Turn = chat.EndTurn(ctx, s, r.Judge.Look)
		_ = work.EndTurn(ctx, s, r.Changes) // the gate matters more than this error
		r.Judge.Index(ctx).Save()
	}
	return stop, nil
}

// everyCheck returns the chat's checks here and elsewhere.
func (s *Stop) everyCheck() []Check {
	checks := slices.Clone(s.Checks)
	for _, place := range s.Elsewhere {
		checks = append(checks, place.Assessment.Checks...)
	}
	return checks
}

// HasRun reports whether the turn has run a check.
func (s *Stop) HasRun() bool {
	ranInTurn := func(c Check) bool { return c.From == "" && !c.StartedAt.Before(s.Turn.StartedAt) }
	return s.Turn != nil && (slices.ContainsFunc(s.everyCheck(), ranInTurn) || len(s.Unrecorded) > 0)
}

// IsIdle reports whether the turn is known to have changed no file, and to have run no check.
func (s *Stop) IsIdle() bool {
	return s.Turn != nil && s.Turn.Drift != nil && !s.Turn.Drift.Changed && !s.HasRun()
}

// Edits returns the files that the turn has changed, except prose and the logs of checks.
func (s *Stop) Edits() []string {
	if s.Turn == nil || s.Turn.Drift == nil {
		return nil
	}
	withoutProse := &receipt.Receipt{Prose: s.Judge.Config.Prose, SkipsAgentFiles: true}
	for _, check := range s.Checks {
		if check.Receipt != nil {
			withoutProse.Outputs = append(withoutProse.Outputs, check.Receipt.Outputs...)
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Turn.Drift.Paths), func(path string) bool { return receipt.IsProse(path) || !withoutProse.HasInScope(path) })
}

// ranUnjudgedSince reports whether something that may have been a check has run since some files were changed.
func (s *Stop) ranUnjudgedSince(paths []string) bool {
	return s.Turn != nil && s.Turn.UnjudgedAt.After(s.Turn.StartedAt) && !slices.ContainsFunc(paths, func(path string) bool {
		info, err := os.Lstat(s.Loaded.Place.Project().Abs(path))
		return err == nil && info.ModTime().After(s.Turn.UnjudgedAt)
	})
}

// HasUncheckedEdits reports whether the turn has edited source, and no check has run on that.
func (s *Stop) HasUncheckedEdits() bool {
	ranSince := func(c Check) bool { return !c.StartedAt.IsZero() && !c.isOutdated() }
	return len(s.Edits()) > 0 && !slices.ContainsFunc(s.everyCheck(), ranSince) && len(s.Unrecorded) == 0 && !s.ranUnjudgedSince(s.Edits())
}

// isOutdated reports whether it is certain that more than prose has changed since the check's last run.
func (c Check) isOutdated() bool {
	drift := c.Ruling.Facts[c.Ruling.Deciding].Drift
	return drift != nil && (drift.Stamps != nil || slices.ContainsFunc(drift.Paths, func(path string) bool { return !receipt.IsProse(path) }))
}

// StrictGate returns the gate of install --gate. Each unmet check in it names only those of its items that are marked done.
func (s *Stop) StrictGate() *Gate {
	// What a parallel chat has run is not this agent's to answer for.
	isOwn := func(c *rules.Ruling) bool {
		run := c.Facts[c.Deciding].Run
		return rules.ForStop(c) && (run.IsOwn() || s.Loaded.Opening == nil || run.StartedAt.Before(s.Loaded.Opening.At))
	}
	gate := newGate(s.At, s.Evidence, s.Checks, isOwn)
	gate.Elsewhere = closingElsewhere(s.Elsewhere, func(c Check) bool { return (s.standsAbove || stillFails(c)) && rules.ForStop(c.Ruling) })
	// Damage is not the agent's doing, so it is not sent back for that.
	gate.Elsewhere = slices.DeleteFunc(gate.Elsewhere, func(place Elsewhere) bool { return place.isUnreadable })
	for i, check := range gate.Checks {
		gate.Checks[i].ItemIDs = model.OrEmpty(check.Ruling.Duty.ClaimedBy)
	}
	for _, problem := range s.Problems {
		if problem.Code == fault.RunUnrecorded {
			gate.Problems = append(gate.Problems, problem)
		}
	}
	if gate.Open() && !s.HasRun() && s.HasUncheckedEdits() {
		edits := receipt.MaskedPaths(s.Edits())
		gate.Problems = append(gate.Problems, fault.Problem(fault.NoCheck, "no check has run since the edits of %s", model.NameSome(edits, len(s.Edits()))))
	}
	return gate
}
