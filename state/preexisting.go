package state

import (
	"context"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// A failure that was there before the agent is still a failure. It only is not held against the agent.

// maxPreexistingTests bounds the names that one track keeps.
const maxPreexistingTests = 1000

// isAsOpened reports whether a check's files are exactly those that the first prompt met.
func (j *judge) isAsOpened(ctx context.Context, opening *model.Opening, terms receipt.Terms) bool {
	if opening == nil || !opening.BeforeAgent || terms.Also != nil || terms.OuterRoot != "" {
		return false
	}
	drift, err := j.drift(ctx, opening.Receipt())
	return err == nil && !drift.Changed
}

// notePreexisting looks at the run that a track has just been given.
func (j *judge) notePreexisting(d *model.Document, track *model.Track, onOpeningBytes bool) {
	r := j.receiptOf(track)
	wasKnown := track.Preexisting
	track.Preexisting = false
	switch {
	case d.Opening == nil:
	case !r.ShowsFailure():
		if r.Result == receipt.Pass {
			track.PreexistingTests = nil
		}
	case onOpeningBytes && (r.Captured || wasKnown):
		track.Preexisting = true
		failed := j.failedTests(r)
		track.PreexistingTests = failed[:min(len(failed), maxPreexistingTests)]
	default:
		var known []string
		for _, other := range d.Tracks() {
			if other.CoveredBy == "" {
				known = append(known, other.PreexistingTests...)
			}
		}
		failed := j.failedTests(r)
		track.Preexisting = failed != nil && !slices.ContainsFunc(failed, func(test string) bool { return !slices.Contains(known, test) })
	}
}

// failedTests returns a short hash of each name, which may be long or hold a secret.
func (j *judge) failedTests(r *receipt.Receipt) (tests []string) {
	output, _ := j.output(r)
	for _, name := range j.purpose(r.Argv, r.Cwd).FailedTests(r, output) {
		tests = append(tests, model.Hash([]byte(name))[:16])
	}
	return tests
}

// failsOnlyAsBefore reports whether each of its tracks that is not FRESH ended in such a failure.
func (c *Check) failsOnlyAsBefore() bool {
	return len(c.duty.OpenTracks) > 0 && !slices.ContainsFunc(c.duty.OpenTracks, func(position int) bool {
		track := c.standing.Tracks()[position]
		found, _ := rules.Decide(c.standing.Facts[position])
		return found != Fresh && (!track.Preexisting || !track.Run.Pinned())
	})
}
