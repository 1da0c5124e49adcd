package state

import (
	"context"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
)

// noteTurns says how a FRESH pass came about. It is worked out now, since only now are the files as the pass saw them.
func (s settlement) noteTurns(ctx context.Context, r *receipt.Receipt) {
	track := s.track
	if len(track.Failures)+len(track.Turns) == 0 {
		return
	}
	output, _ := s.output(r)
	pass := s.files.Passing(r, output)
	if pass == nil {
		return
	}
	var lapsed []model.RunRef
	track.Turns = slices.DeleteFunc(slices.Clone(track.Turns), func(turn model.Turn) bool {
		failed, changed := s.since(ctx, turn.Failure)
		if failed == nil {
			return turn.IsProof() // what cannot be looked at again proves nothing, and clears nothing
		}
		holds := pass.StillHolds(turn.Turn, failed, changed)
		if !holds && !turn.IsProof() {
			lapsed = append(lapsed, turn.Failure) // now the fix may be proven
		}
		return !holds
	})
	var found []model.Turn
	for _, failure := range slices.Concat(lapsed, track.Failures) {
		if failed, changed := s.since(ctx, failure); failed != nil {
			turn := pass.TurnFrom(failed, changed)
			if turn != nil && (turn.Code == receipt.FixProven || slices.Contains(track.Failures, failure)) {
				found = append(found, model.Turn{Turn: *turn, Failure: failure})
			}
		}
	}
	track.Failures = nil
	addWorstFirst(track, found)
}

// addWorstFirst keeps no proof beside a test that was weakened, or that was changed on the way to this pass.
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

// since returns a failure's receipt, and the files that have changed since. It is nil if either is lost.
func (j *judge) since(ctx context.Context, failure model.RunRef) (failed *receipt.Receipt, changed []string) {
	if !failure.Pinned() {
		return nil, nil
	}
	failed, err := j.store.ReadReceipt(failure.ReceiptID, failure.SHA256)
	if err != nil || failed.Failure == nil || failed.Tests == nil {
		return nil, nil
	}
	drift, err := j.drift(ctx, failed)
	if err != nil || isUnnamed(drift) {
		return nil, nil
	}
	return failed, drift.Paths
}
