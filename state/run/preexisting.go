package run

import (
	"context"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/model"
)

// A failure that was there before the agent began is still a failure, but it is not held against the agent.

// maxPreexistingTests limits how many failed tests one track remembers.
const maxPreexistingTests = 1000

// isAsOpened reports whether a check's files are exactly as they were at the first prompt of the work.
func isAsOpened(ctx context.Context, look state.Look, opening *model.Opening, terms receipt.Terms) bool {
	if opening == nil || !opening.BeforeAgent || terms.Also != nil || terms.OuterRoot != "" {
		return false
	}
	drift, err := look.Drift(ctx, opening.Receipt())
	return err == nil && !drift.Changed
}

// notePreexisting marks a track whose new failure was there before the agent: either it ran on the
// opening's bytes, or it fails only tests that failed on those. inWork is the failure that the work had of the check, or nil.
func (c *checkRun) notePreexisting(d *model.Document, track *model.Track, ended ending, inWork *model.Track) {
	r := ended.receipt
	wasKnown := track.Preexisting
	track.Preexisting = false
	switch {
	case d.Opening == nil:
	case !r.ShowsFailure():
		if r.Result == receipt.Pass {
			track.PreexistingTests = nil
		}
	case c.onOpeningBytes && (inWork == nil || inWork.Preexisting) && (r.Captured || r.Witnessed || wasKnown):
		track.Preexisting = true
		track.PreexistingTests = model.First(c.failedTests(ended), maxPreexistingTests)
	default:
		var known []string
		for _, other := range append(d.Tracks(), inWork) {
			if other != nil && other.CoveredBy == "" {
				known = append(known, other.PreexistingTests...)
			}
		}
		failed := c.failedTests(ended)
		track.Preexisting = failed != nil && !slices.ContainsFunc(failed, func(test string) bool { return !slices.Contains(known, test) })
	}
}

// failedTests returns a short hash for each test that a run failed. The names may be long, or hold a secret.
func (c *checkRun) failedTests(ended ending) (tests []string) {
	r := ended.receipt
	for _, name := range c.judge.Receipts.Purpose(r.Argv, r.Cwd).FailedTests(r, ended.output) {
		tests = append(tests, model.Hash([]byte(name))[:16])
	}
	return tests
}
