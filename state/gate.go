package state

import (
	"context"
	"errors"
	"time"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/rules"
)

// A Gate is everything that stands in the way of done, check or an agent's stop.
type Gate struct {
	At time.Time `json:"-"`
	// ItemID is the item that was to be marked done, if any.
	ItemID string `json:"item_id,omitempty"`
	// Met are the checks that count and are FRESH; Checks are those that are not.
	Met    []Check `json:"met_checks"`
	Checks []Check `json:"unmet_checks"`
	// Items are not done, or done without verification.
	Items    []Item             `json:"unmet_items"`
	Problems []fault.Diagnostic `json:"problems"`
	// Renewal makes all of Checks FRESH, if the code is healthy.
	Renewal []Step `json:"-"`
}

// Open reports whether nothing is unmet.
func (g *Gate) Open() bool { return len(g.Checks)+len(g.Items)+len(g.Problems) == 0 }

// gate returns the gate that rests on the wanted checks.
func (r renewer) gate(at time.Time, wanted func(Check) bool) *Gate {
	gate := &Gate{At: at, Met: []Check{}, Checks: []Check{}, Items: []Item{}, Problems: []fault.Diagnostic{}}
	for _, check := range r.checks {
		switch {
		case !wanted(check):
		case check.Verdict == Fresh:
			gate.Met = append(gate.Met, check)
		default:
			gate.Checks = append(gate.Checks, check)
		}
	}
	if len(gate.Checks) > 0 {
		gate.Renewal = r.steps(wanted)
	}
	return gate
}

// Check is the gate for scripts. Strict reads every byte, and also wants every item done
// and none of them unverified.
func (s *Session) Check(ctx context.Context, strict bool) (_ *Assessment, _ *Gate, err error) {
	return s.checkBy(ctx, nil, strict)
}

// CheckByPolicy is Check with the config of the commit that ref names, in place of the work tree's.
func (s *Session) CheckByPolicy(ctx context.Context, ref string, strict bool) (_ *Assessment, _ *Gate, err error) {
	policy, err := config.At(ctx, s.locate(), ref)
	if err != nil {
		return nil, nil, err
	}
	return s.checkBy(ctx, &policy, strict)
}

func (s *Session) checkBy(ctx context.Context, policy *config.Config, strict bool) (*Assessment, *Gate, error) {
	a, _, err := s.assess(ctx, reading{everyByte: strict, policy: policy})
	if err != nil {
		return nil, nil, err
	}
	return a, a.checkGate(strict), nil
}

func (a *Assessment) checkGate(strict bool) *Gate {
	gate := a.renewer().gate(a.At, func(c Check) bool { return c.duty.Binds })
	gate.Problems = append(gate.Problems, a.Problems...)
	for _, it := range a.Items {
		if strict && (it.Progress != Done || it.Unverified != "") {
			gate.Items = append(gate.Items, it)
		}
	}
	switch {
	case len(a.Checks) == 0:
		gate.Problems = append(gate.Problems, fault.Problem(fault.NoCheck, "no check counts: no check has been run or declared"))
	case len(gate.Met)+len(gate.Checks) == 0:
		gate.Problems = append(gate.Problems, fault.Problem(fault.NoCheck, "no check counts: the checks belong to items that are not done, or were done unverified"))
	}
	return gate
}

// StopGate is what an agent should see to before it stops: the gate of Check, without what is still
// running or was failing before the agent began. Each unmet check in it names only those of its items that are marked done.
func (a *Assessment) StopGate() *Gate {
	gate := a.renewer().gate(a.At, func(c Check) bool { return c.duty.Binds && !c.Running && !c.Preexisting })
	for i, check := range gate.Checks {
		gate.Checks[i].ItemIDs = orEmpty(check.duty.ClaimedBy)
	}
	for _, problem := range a.Problems {
		if problem.Code == fault.RunUnrecorded {
			gate.Problems = append(gate.Problems, problem)
		}
	}
	return gate
}

// Renewal makes every check that counts FRESH, if the code is healthy. It leaves out those that are
// running, and those of unfinished items that have yet to run.
func (a *Assessment) Renewal() []Step {
	return a.renewer().steps(func(c Check) bool {
		return !c.Running && (c.duty.Binds || c.duty.Counts && c.Cause != rules.NeverRun)
	})
}

func (a *Assessment) renewer() renewer { return renewer{a.judge, a.Checks} }

// A ClosedGate is the error of an operation that a gate has refused.
type ClosedGate struct {
	error
	Gate *Gate
}

func (c *ClosedGate) Unwrap() error { return c.error }

func (g *Gate) refuse(message string) error {
	return &ClosedGate{error: fault.New(fault.Unmet, fault.GateUnmet, "%s", message), Gate: g}
}

// GateOf returns the gate that caused an error, or nil.
func GateOf(err error) *Gate {
	if closed, ok := errors.AsType[*ClosedGate](err); ok {
		return closed.Gate
	}
	return nil
}
