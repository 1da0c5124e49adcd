package run

import (
	"context"
	"slices"
	"sync"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state/model"
)

// noteTurns records how a track's earlier failures became a FRESH pass: by a fix, or by a change to the tests.
// This has to be worked out now, while the files are still as the pass saw them.
func (c *checkRun) noteTurns(ctx context.Context, d *model.Document, track *model.Track, r *receipt.Receipt) {
	if len(track.Failures)+len(track.Turns)+len(c.foreignFailures) == 0 {
		return
	}
	output, _ := c.judge.Receipts.Output(r)
	pass := c.judge.Files.Passing(r, output)
	if pass == nil {
		return
	}
	var lapsed []model.RunRef
	track.Turns = slices.DeleteFunc(slices.Clone(track.Turns), func(turn model.Turn) bool {
		failed, changed := c.changedSince(ctx, turn.Failure)
		if failed == nil {
			return turn.IsProof() // if the failure cannot be examined again, a proof lapses and a warning stays
		}
		holds := pass.StillHolds(turn.Turn, failed, changed)
		if !holds && !turn.IsProof() {
			lapsed = append(lapsed, turn.Failure) // the test is back as it was, so the pass may now prove a fix
		}
		return !holds
	})
	var found []model.Turn
	for _, failure := range slices.Concat(lapsed, track.Failures) {
		if failed, changed := c.changedSince(ctx, failure); failed != nil {
			turn := pass.TurnFrom(failed, changed)
			if turn != nil && (turn.Code == receipt.FixProven || slices.Contains(track.Failures, failure)) {
				found = append(found, model.Turn{Turn: *turn, Failure: failure})
			}
		}
	}
	for _, failure := range c.foreignFailures {
		if failed, changed := c.changedSince(ctx, failure); failed != nil {
			if turn := pass.TurnFrom(failed, changed); turn != nil {
				failure.Distrusted = "it is a receipt of session " + failure.RunsIn
				found = append(found, model.Turn{Turn: *turn, Failure: failure})
			}
		}
	}
	track.Failures = nil
	earlier := track.Turns
	addWorstFirst(track, found)
	isCommitted := sync.OnceValue(func() bool {
		dirty, err := git.Dirty(ctx, c.where.Project().Root, nil)
		return err == nil && dirty == nil
	})
	for _, turn := range track.Turns {
		if !slices.ContainsFunc(earlier, func(other model.Turn) bool { return other.Failure == turn.Failure && other.Code == turn.Code }) {
			d.AddProof(model.Proof{
				Turn: turn.Turn, At: r.StartedAt, FailedIn: turn.Failure.ReceiptID, ItemID: d.ActiveItem, GitHead: r.GitHead, IsCommitted: isCommitted(),
			})
		}
	}
}

// addWorstFirst adds turns to a track. It removes every proof if a test was weakened, or was changed on the way to this pass.
func addWorstFirst(track *model.Track, found []model.Turn) {
	for _, code := range []string{receipt.TestsWeakened, receipt.TestsChanged, receipt.FixProven} {
		for _, turn := range found {
			if turn.Code == code {
				track.AddTurn(turn)
			}
		}
	}
	isWeakened := slices.ContainsFunc(track.Turns, func(turn model.Turn) bool { return turn.Code == receipt.TestsWeakened })
	if isWeakened || slices.ContainsFunc(found, func(turn model.Turn) bool { return !turn.IsProof() }) {
		track.Turns = slices.DeleteFunc(track.Turns, model.Turn.IsProof)
	}
}

// changedSince returns a failure's receipt, and the files that have changed since. The receipt is nil if either is lost.
func (c *checkRun) changedSince(ctx context.Context, failure model.RunRef) (failed *receipt.Receipt, changed []string) {
	if !failure.Pinned() {
		return nil, nil
	}
	failed, err := c.session.Store.Home(&failure).ReadReceipt(failure.ReceiptID, failure.SHA256)
	if err != nil || failed.Failure == nil || failed.Tests == nil {
		return nil, nil
	}
	drift, err := c.judge.Drift(ctx, failed)
	if err != nil || !drift.IsNamed() {
		return nil, nil
	}
	return failed, drift.Paths
}
