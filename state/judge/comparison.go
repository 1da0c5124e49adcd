package judge

import (
	"context"
	"slices"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state/model"
)

// withComparisons lets a comparison stand for its check while the files are as the stash made them. A failed one
// stands for as long as the stashed changes stay away.
func (j *Judge) withComparisons(ctx context.Context, d *model.Document, checks []mergedCheck) []mergedCheck {
	for _, comparison := range d.Comparisons {
		r := j.Receipts.Of(&comparison.Track)
		if r == nil || comparison.Stash == "" || j.Files == nil {
			continue
		}
		drift, err := j.Drift(ctx, r)
		isOnPresentFiles := err == nil && !drift.Changed
		if !isOnPresentFiles && (!r.ShowsFailure() || !git.IsAside(ctx, j.session.Project().Dir(), comparison.Stash)) {
			continue
		}
		at := slices.IndexFunc(checks, func(c mergedCheck) bool { return c.Hash == comparison.Hash })
		if at >= 0 && checks[at].TakeComparison(comparison) {
			checks[at].isSettled = false
		}
	}
	return checks
}

// remarkOnComparison tells how a check has fared on stashed files since its last result.
func remarkOnComparison(c *Check, comparisons []model.Comparison) {
	for _, comparison := range comparisons {
		if run := comparison.Track.Run; comparison.Hash == c.Ruling.Hash && run.StartedAt.After(c.StartedAt) {
			remark := model.Remark{Code: model.ComparedOnStash, Seen: "no failure"}
			if comparison.Track.LastFailure != "" {
				remark.Seen, remark.FailedIn = "a failure", run.ReceiptID
			}
			c.Remarks = append(c.Remarks, remark)
		}
	}
}
