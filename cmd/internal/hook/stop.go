package hook

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/claim"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/run"
)

// stop sends the agent back if its final message claims what the receipts contradict or, with the gate, while a check
// that counts is unmet. It does so once in a turn, and once for the same cause. Otherwise it tells the person what holds.
func (c call) stop(ctx context.Context) (host.Answer, error) {
	if c.event.Subagent != "" || c.options.IsLenient && !c.records {
		return host.Answer{}, nil
	}
	c.agent.Program = programOffPath()
	_ = run.KeepFailedComparisons(ctx, c.session) // this chat's gate sees them anyway
	stop, err := judge.ReadAtStop(ctx, c.session, c.records)
	if err != nil {
		return host.Answer{}, err
	}
	maySendBack := chat.MaySendBack(c.session, c.event.AlreadyBlocked) && !c.event.IsPlanning && stop.Status != fault.StatusInvalid
	var refuted *judge.Refutation
	var isInDoubt bool
	if c.records {
		refuted, isInDoubt = stop.Refute(claim.Read(receipt.Mask(c.event.FinalMessage)))
	}
	if maySendBack {
		if reason, err := c.objection(ctx, stop, refuted); reason != "" || err != nil {
			return host.Answer{Text: reason}, err
		}
	}
	return host.Answer{Notice: c.notice(ctx, stop, refuted != nil || isInDoubt)}, nil
}

// objection returns why the agent must go on, or "".
func (c call) objection(ctx context.Context, stop *judge.Stop, refuted *judge.Refutation) (string, error) {
	var reason, key string
	switch {
	case refuted != nil && ctx.Err() == nil:
		reason, key = c.agent.Refutation(refuted, stop.Edits()), refuted.Kind+objectionKey(refuted.Gate)
		if refuted.Gate.Open() {
			key += fmt.Sprint(stop.Edits(), refuted.Narrowed != nil)
		}
	case !c.options.IsLenient && !stop.IsIdle():
		gate := stop.StrictGate()
		if ctx.Err() != nil { // running out of time is our fault, not the agent's
			gate.Checks = slices.DeleteFunc(gate.Checks, func(check judge.Check) bool { return check.Verdict == model.Unknown })
		}
		if !gate.Open() {
			reason, key = c.agent.Objection(gate), objectionKey(gate)
		}
	}
	if reason == "" {
		return "", nil
	}
	if isNew, err := chat.IsNewObjection(c.session, key); !isNew {
		return "", err
	}
	if err := chat.NoteSentBack(c.session); err != nil && c.event.AlreadyBlocked {
		return "", err
	}
	return reason, nil
}

// notice returns the person's line, or "" if the turn has brought nothing new.
func (c call) notice(ctx context.Context, stop *judge.Stop, hasUnsupportedClaim bool) string {
	if stop.Turn == nil || !stop.HasRun() && len(stop.Edits()) == 0 && !hasUnsupportedClaim {
		return ""
	}
	stop.RemarkOnLeftBehind(ctx)
	line := view.TurnLine(stop, hasUnsupportedClaim)
	news := line
	if stop.HasRun() { // a new run is news, even with the old result
		news += stop.Turn.StartedAt.String()
	}
	if line == "" || !chat.IsNews(c.session, news) {
		return ""
	}
	return line
}

// objectionKey identifies an objection. It leaves out the generation, so that a note or one more edit
// does not bring the same objection again.
func objectionKey(gate *judge.Gate) string {
	var key strings.Builder
	for _, check := range gate.Checks {
		fmt.Fprintln(&key, check.ID, check.Verdict, check.StartedAt.UnixNano(), check.ItemIDs)
	}
	for _, place := range gate.Elsewhere {
		fmt.Fprintln(&key, place.Project, objectionKey(&judge.Gate{Checks: place.Checks, Problems: place.Problems}))
	}
	for _, problem := range gate.Problems {
		fmt.Fprintln(&key, problem.Summary)
	}
	return key.String()
}
