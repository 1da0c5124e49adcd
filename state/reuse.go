package state

import (
	"context"
	"fmt"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// takeExisting returns the check's last result if that serves as well as a new run, and else nil.
// awaited is the run of another process that this call has waited for, if there was one.
func (v *verification) takeExisting(ctx context.Context, awaited string) (*Execution, error) {
	loaded, err := v.session.store.Load()
	if err != nil {
		return nil, err
	}
	if err := v.resolve(loaded.Document, loaded.Place); err != nil {
		return nil, err
	}
	j := v.session.newJudge(v.where, v.session.look(v.where, false))
	check, tracks := v.find(j, loaded.Document)
	if len(tracks) != 1 || v.wanted.redefines || !tracks[0].Run.Pinned() {
		return nil, nil
	}
	track := tracks[0]
	facts := j.facts(ctx, check, track)
	found, _ := rules.Decide(facts)
	execution := &Execution{Receipt: facts.Receipt}
	isAwaited := awaited != "" && model.ReceiptNumber(track.Run.ReceiptID) >= model.ReceiptNumber(awaited)
	switch {
	case facts.Receipt == nil || facts.Receipt.EnvironmentSHA256 != receipt.EnvironmentSHA256() || !j.files.WouldStartSame(facts.Receipt):
		return nil, nil
	case isAwaited && facts.OnPresentBytes() && v.wouldEndAlike(facts.Receipt):
		execution.Source = Joined
		execution.Output, _ = v.session.store.ReadOutput(facts.Receipt)
	case v.request.Reuse && found == Fresh:
		execution.Source = Reused
	default:
		return nil, nil
	}
	return v.take(ctx, j, execution, track.Run)
}

// wouldEndAlike reports whether another process's run had this call's input and, if it mattered, its timeout.
func (v *verification) wouldEndAlike(r *receipt.Receipt) bool {
	sameLimit := r.Result != receipt.Timeout || r.TimeoutMS == v.request.Timeout.Milliseconds()
	return sameLimit && !r.ReadInput && !v.request.hasInput()
}

// take attaches the check as a new run would have. It returns nil if the check has moved on.
func (v *verification) take(ctx context.Context, j *judge, execution *Execution, taken *model.RunRef) (*Execution, error) {
	t, err := v.session.store.Begin(ctx, v.write)
	if err != nil {
		return nil, err
	}
	defer t.End()
	if err := v.resolve(t.Document, t.Base.Place); err != nil {
		return nil, err
	}
	check, tracks := v.find(j, t.Document)
	if len(tracks) != 1 || v.wanted.redefines || tracks[0].Run.SHA256 != taken.SHA256 {
		return nil, nil
	}
	track := tracks[0]
	check.Revive(track)
	v.attach(j, t, check)
	v.covered = settlement{judge: j, document: t.Document, check: check, track: track, reused: true}.settle(ctx)
	t.Did(fmt.Sprintf("took the result %s of %s%s", taken.ReceiptID, check.Label(), describeCovered(v.covered)), t.ItemsOf(check.ID)...)
	t.Event.CheckID = check.ID
	outcome, err := commit(t)
	if err != nil {
		return nil, err
	}
	t.End()
	j.files.SaveCache()
	execution.Outcome = *outcome
	v.addVerdict(ctx, execution, j, t.Document)
	return execution, nil
}
