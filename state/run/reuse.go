package run

import (
	"context"
	"fmt"
	"os"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// takeExisting returns the check's last result if that serves as well as a new run. Otherwise it returns nil.
// awaited is the run of another process that this call has waited for, if any.
func (v *verification) takeExisting(ctx context.Context, write store.Write, awaited string) (*Execution, error) {
	loaded, err := chat.Load(v.session)
	if err != nil {
		return nil, err
	}
	if err := v.resolve(loaded.Document, loaded.Place); err != nil {
		return nil, err
	}
	v.judge = judge.New(v.session, v.where, v.session.Files(v.where, false))
	check, tracks := v.find(loaded.Document)
	if len(tracks) != 1 || v.wanted.Redefines || !tracks[0].Run.Pinned() {
		return nil, nil
	}
	track := tracks[0]
	facts := v.judge.Facts(ctx, check, track)
	execution := &Execution{Receipt: facts.Receipt}
	isAwaited := awaited != "" && model.ReceiptNumber(track.Run.ReceiptID) >= model.ReceiptNumber(awaited)
	switch {
	case facts.Receipt == nil || facts.Receipt.EnvironmentSHA256 != receipt.Variables(os.Environ()).SHA256() || !v.judge.Files.WouldStartSame(facts.Receipt):
		return nil, nil
	case isAwaited && facts.OnPresentBytes() && v.wouldEndAlike(facts.Receipt):
		execution.Source = Joined
		execution.Output, _ = v.session.Store.ReadOutput(facts.Receipt)
	case v.request.Reuse && facts.IsFresh():
		execution.Source = Reused
	default:
		return nil, nil
	}
	outcome, err := v.take(ctx, write, track.Run)
	if outcome == nil {
		return nil, err
	}
	v.judge.Files.SaveCache()
	execution.Outcome = *outcome
	v.addVerdict(ctx, execution)
	return execution, nil
}

// wouldEndAlike reports whether another process's run had the same input as this call and, if it timed out, the same timeout.
func (v *verification) wouldEndAlike(r *receipt.Receipt) bool {
	sameLimit := r.Result != receipt.Timeout || r.TimeoutMS == v.request.Timeout.Milliseconds()
	return sameLimit && !r.ReadInput && !v.request.hasInput()
}

// take attaches the check and lets it cover others, as a new run would. It returns nil if the check has run again meanwhile.
func (v *verification) take(ctx context.Context, write store.Write, taken *model.RunRef) (*state.Outcome, error) {
	t, err := v.session.Store.Begin(ctx, write)
	if err != nil {
		return nil, err
	}
	defer t.End()
	if err := v.resolve(t.Document, t.Base.Place); err != nil {
		return nil, err
	}
	check, tracks := v.find(t.Document)
	if len(tracks) != 1 || v.wanted.Redefines || tracks[0].Run.SHA256 != taken.SHA256 {
		return nil, nil
	}
	check.Revive(tracks[0])
	v.attach(t, check)
	v.settle(ctx, t.Document, check, tracks[0], true)
	t.Did(fmt.Sprintf("took the result %s of %s%s", taken.ReceiptID, check.Label(), describeCovered(v.covered)), t.ItemsOf(check.ID)...)
	t.Event.CheckID = check.ID
	v.committed = t.Document
	return state.Commit(t)
}
