package hook

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/work"
)

// stop keeps the agent from stopping while a check that counts is unmet. It never does so twice in a row,
// and objects to the same thing only once.
func (c call) stop(ctx context.Context) (host.Answer, error) {
	if c.records {
		look := state.NewLook(c.session.Store.Place, c.session.Files(c.session.Store.Place, false))
		chat.EndTurn(ctx, c.session, look)
		_ = work.EndTurn(ctx, c.session, look) // the gate matters more than this error
		work.ReadIndex(ctx, c.session.Project()).Save()
	}
	if c.options.IsLenient || c.event.AlreadyBlocked || c.event.Subagent != "" {
		return host.Answer{}, nil
	}
	a, err := judge.StopGate(ctx, c.session)
	if err != nil {
		return host.Answer{}, err
	}
	gate := a.Gate
	if ctx.Err() != nil { // running out of time is our fault, not the agent's
		gate.Checks = slices.DeleteFunc(gate.Checks, func(check judge.Check) bool { return check.Verdict == model.Unknown })
	}
	if a.Status == fault.StatusInvalid || gate.Open() {
		return host.Answer{}, nil
	}
	if isNew, err := chat.IsNewObjection(c.session, objectionKey(gate)); !isNew {
		return host.Answer{}, err
	}
	return host.Answer{Text: c.agent.Objection(gate)}, nil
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
