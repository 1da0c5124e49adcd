package state

import (
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/internal/model"
	"example.com/devstate.git/state/internal/verdict"
)

// A Check is a command with the verdict on its last run.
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
	// Counts is false for a debugging run, which affects neither the status nor a gate.
	Counts bool          `json:"counts"`
	Terms  receipt.Terms `json:"terms"`
	// Flaky means that it has both passed and failed on the bytes of its last run.
	Flaky            bool      `json:"flaky"`
	ChangedDuringRun bool      `json:"changed_during_run"`
	StartedAt        time.Time `json:"started_at,omitzero"`
	// Receipt is nil if there is none to rely on.
	Receipt *receipt.Receipt `json:"-"`

	duty verdict.Duty
}

func newCheck(stored *model.Check, facts verdict.Facts, duty verdict.Duty) Check {
	c := Check{
		ID: stored.ID, Argv: stored.Argv, Cwd: stored.Cwd, Terms: facts.Terms, Running: facts.Live, Receipt: facts.Receipt,
		ChangedPaths: []string{}, ItemIDs: orEmpty(duty.ItemIDs), Required: duty.Required, Counts: duty.Counts, duty: duty,
	}
	c.Verdict, c.Cause = verdict.Decide(facts)
	if run := facts.Run; run != nil {
		c.ReceiptID = &run.ReceiptID
		c.StartedAt = run.StartedAt
	}
	if r := facts.Receipt; r != nil {
		c.Result = &r.Result
		c.ExitCode = r.ExitCode
		c.Tests = r.Tests
		c.Flaky = r.Binding != nil && stored.FlakyOn(r.Binding.After)
	}
	switch c.Cause {
	case verdict.Distrusted:
		c.Result = &facts.Run.Result
	case verdict.ChangedDuringRun:
		c.ChangedDuringRun = true
		c.setChanged(facts.Receipt.Binding.ChangedPaths, facts.Receipt.Binding.ChangedCount)
	case verdict.ChangedSince:
		c.setChanged(facts.Drift.Paths, len(facts.Drift.Paths))
	}
	c.Reason = checkReason(c, facts)
	return c
}

func (c *Check) setChanged(paths []string, count int) {
	c.ChangedPaths = orEmpty(paths[:min(len(paths), receipt.MaxPaths)])
	c.ChangedCount = count
}
