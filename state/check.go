package state

import (
	"slices"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// A Check is a command with the verdict on its last run. If it has run with several sets of steering
// variables, that is the last run of the set with the worst verdict.
type Check struct {
	ID      string   `json:"check_id"`
	Argv    []string `json:"argv"`
	Cwd     string   `json:"cwd"`
	Verdict Verdict  `json:"verdict"`
	// Cause is why it has that verdict, and Reason says so in words.
	Cause        Cause           `json:"-"`
	Reason       string          `json:"reason"`
	Running      bool            `json:"running"`
	ReceiptID    *string         `json:"receipt_id"`
	Result       *receipt.Result `json:"result"`
	ExitCode     *int            `json:"exit_code"`
	ChangedPaths []string        `json:"changed_paths"` // the first 100
	ChangedCount int             `json:"changed_count"`
	Tests        *receipt.Tests  `json:"tests"`

	ItemIDs  []string `json:"item_ids"`
	Required bool     `json:"required"`
	// Kind is test, lint, types, build or format, and empty for any other command.
	Kind string `json:"kind"`
	// CoveredBy is the check that stands in for it, having passed since on all that it ran.
	CoveredBy *string `json:"covered_by"`
	// Counts is false for a debugging run or a covered one, which affects neither the status nor a gate.
	Counts bool          `json:"counts"`
	Terms  receipt.Terms `json:"terms"`
	// Prose are the project's globs that left its scope.
	Prose []string `json:"prose,omitempty"`
	// Remarks include what Flaky and Replayed say.
	Remarks []Remark `json:"remarks"`
	// Flaky means that it has both passed and failed on the bytes of its last run.
	Flaky bool `json:"flaky"`
	// Preexisting means that it fails, and only in the way in which it did before the agent began.
	Preexisting bool `json:"preexisting"`
	// Replayed means that its tool took some of the result from a cache of its own.
	Replayed         bool      `json:"replayed"`
	ChangedDuringRun bool      `json:"changed_during_run"`
	StartedAt        time.Time `json:"started_at,omitzero"`
	// Receipt is nil if there is none to rely on.
	Receipt *receipt.Receipt `json:"-"`
	// Rerun is how to make that run again.
	Rerun Step `json:"-"`

	standing *rules.Standing
	duty     rules.Duty
	purpose  receipt.Purpose
	steering model.List[model.Variable]
}

func (j *judge) newCheck(standing *rules.Standing, duty rules.Duty, steering model.List[model.Variable]) Check {
	deciding := rules.Deciding(standing, duty)
	track, facts := standing.Tracks()[deciding], standing.Facts[deciding]
	c := Check{
		ID: standing.ID, Argv: standing.Argv, Cwd: standing.Cwd, Terms: facts.Terms, Running: facts.Live, Receipt: facts.Receipt,
		ChangedPaths: []string{}, ItemIDs: orEmpty(duty.ItemIDs), Required: duty.Required, Counts: duty.Counts,
		standing: standing, duty: duty, steering: steering, purpose: j.purpose(standing.Argv, standing.Cwd),
	}
	c.Kind = c.purpose.Kind()
	if c.Kind == "" && standing.RunnerSeen && standing.IsProjectCheck {
		c.Kind = "test"
	}
	if len(duty.OpenTracks) == 0 {
		c.CoveredBy = &track.CoveredBy
	}
	c.Rerun = j.rerun(c, deciding)
	c.Verdict, c.Cause = rules.Decide(facts)
	if run := facts.Run; run != nil {
		c.ReceiptID = &run.ReceiptID
		c.StartedAt = run.StartedAt
	}
	if r := facts.Receipt; r != nil {
		c.Result = &r.Result
		c.ExitCode = r.ExitCode
		c.Tests = r.Tests
		c.Prose = r.Prose
		c.Replayed = r.Cache.ReplayedBy != ""
		c.Flaky = r.Binding != nil && track.FlakyOn(r.Binding.After)
	}
	switch c.Cause {
	case rules.Distrusted:
		c.Result = &facts.Run.Result
	case rules.ChangedDuringRun:
		c.ChangedDuringRun = true
		c.setChanged(facts.Receipt.Binding.ChangedPaths, facts.Receipt.Binding.ChangedCount)
	case rules.ChangedSince:
		c.setChanged(facts.Drift.Paths, len(facts.Drift.Paths))
	case rules.RunFailed:
		if facts.Drift != nil {
			c.setChanged(facts.Drift.Paths, len(facts.Drift.Paths))
		}
	}
	c.Preexisting = c.Verdict != Fresh && c.failsOnlyAsBefore()
	c.Remarks = j.remarksOn(&c)
	c.Reason = checkReason(c, facts)
	return c
}

func (c *Check) setChanged(paths []string, count int) {
	c.ChangedPaths = append(c.ChangedPaths, shownPaths(paths)...)
	c.ChangedCount = count
}

// shownPaths returns the first few, masked.
func shownPaths(paths []string) (shown []string) {
	for _, path := range paths[:min(len(paths), receipt.MaxPaths)] {
		shown = append(shown, receipt.Mask(path))
	}
	return shown
}

// isUnnamed reports a change whose files cannot be told.
func isUnnamed(drift *receipt.Drift) bool { return drift.Changed && drift.Paths == nil }

// showsFailure reports whether the last run of an open track failed, by its exit code or its output.
func (c *Check) showsFailure() bool {
	return slices.ContainsFunc(c.duty.OpenTracks, func(position int) bool {
		track := c.standing.Tracks()[position]
		return track.Run != nil && track.LastFailure == track.Run.ReceiptID
	})
}
