package judge

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// A Gate is everything that stands in the way of done, check or an agent's stop.
type Gate struct {
	At time.Time `json:"-"`
	// ItemID is the item that was to be marked done, if any.
	ItemID string `json:"item_id,omitempty"`
	// Met are the gate's checks that are FRESH, and Checks are those that are not.
	Met    []Check `json:"-"`
	Checks []Check `json:"-"`
	// Items are not done, or were done without verification.
	Items    []Item             `json:"-"`
	Problems []fault.Diagnostic `json:"problems"`
	// Elsewhere are the chat's other projects that keep the gate closed.
	Elsewhere []Elsewhere `json:"elsewhere,omitempty"`
	// Renewal makes all of Checks FRESH, provided that the code is healthy.
	Renewal []rules.Step `json:"-"`
}

// Open reports whether nothing is unmet.
func (g *Gate) Open() bool { return len(g.Checks)+len(g.Items)+len(g.Problems)+len(g.Elsewhere) == 0 }

// newGate sorts the checks that a gate wants into met and unmet.
func newGate(at time.Time, evidence rules.Evidence, checks []Check, wants rules.Gate) *Gate {
	gate := &Gate{At: at, Met: []Check{}, Checks: []Check{}, Items: []Item{}, Problems: []fault.Diagnostic{}}
	for _, check := range checks {
		switch {
		case !wants(check.Ruling):
		case check.Verdict == model.Fresh:
			gate.Met = append(gate.Met, check)
		default:
			gate.Checks = append(gate.Checks, check)
		}
	}
	if len(gate.Checks) > 0 {
		gate.Renewal = evidence.Renewal(wants)
	}
	return gate
}

// A GateRequest says how much devstate check asks for.
type GateRequest struct {
	// Strict reads every byte, and also wants every item done, and none of them unverified.
	Strict bool
	// Policy, if set, names the commit whose config applies in place of the work tree's.
	Policy string
}

// CheckGate judges a session for a script. The assessment's Gate has the answer.
func CheckGate(ctx context.Context, s *state.Session, request GateRequest) (*Assessment, error) {
	options := Options{EveryByte: request.Strict}
	if request.Policy != "" {
		policy, err := config.At(ctx, s.Project().Place, request.Policy)
		if err != nil {
			return nil, err
		}
		options.Policy = &policy
	}
	r, err := ReadWhole(ctx, s, options)
	if err != nil {
		return nil, err
	}
	r.RemarkOnLeftBehind(ctx)
	r.Gate = r.CheckGate(request.Strict)
	return r.Assessment, nil
}

// CheckGate returns the gate of devstate check.
func (r *Reading) CheckGate(wantsAllDone bool) *Gate {
	gate := newGate(r.At, r.Evidence, r.Checks, rules.ForCheck)
	gate.Problems = append(gate.Problems, r.Problems...)
	for _, it := range r.Items {
		if wantsAllDone && (it.Progress != model.Done || it.Unverified != "") {
			gate.Items = append(gate.Items, it)
		}
	}
	gate.Elsewhere = closingElsewhere(r.Elsewhere, func(c Check) bool { return r.standsAbove || stillFails(c) })
	switch {
	case r.standsAbove && slices.ContainsFunc(r.Elsewhere, func(place Elsewhere) bool { return place.Met+len(place.Checks) > 0 }):
	case len(r.Checks) == 0:
		gate.Problems = append(gate.Problems, fault.Problem(fault.NoCheck, "no check counts: no check has been run or declared"))
	case len(gate.Met)+len(gate.Checks) == 0:
		gate.Problems = append(gate.Problems, fault.Problem(fault.NoCheck, "no check counts: the checks belong to items that are not done, or were done unverified"))
	}
	return gate
}

// DoneGate returns what stands in the way of marking an item done.
func (j *Judge) DoneGate(ctx context.Context, evidence rules.Evidence, d *model.Document, it *model.Item) *Gate {
	gate := newGate(j.store.Now(), evidence, j.describeAll(evidence), rules.ForItem(it.ID))
	gate.ItemID = it.ID
	for _, id := range d.UnfinishedBefore(it) {
		before := d.Items.Find(id)
		gate.Items = append(gate.Items, Item{
			ID: id, Summary: before.Summary, Progress: before.Progress, CheckIDs: model.OrEmpty(before.CheckIDs), After: model.OrEmpty(before.After),
		})
	}
	if j.ConfigErr != nil {
		gate.Problems = append(gate.Problems, fault.Problem(fault.ConfigInvalid, "%v", j.ConfigErr))
	}
	failed, _ := j.describeUnrecorded(ctx, d)
	gate.Problems = append(gate.Problems, failed...)
	return gate
}

// A closedGate is the error of an operation that a gate has refused. It wraps a *fault.Error.
type closedGate struct {
	error
	gate *Gate
}

func (c closedGate) Unwrap() error { return c.error }

// Refusal returns the error for an operation that this gate has refused.
func (g *Gate) Refusal(message string) error {
	return closedGate{error: fault.New(fault.Unmet, fault.GateUnmet, "%s", message), gate: g}
}

// GateOf returns the gate that caused an error, or nil.
func GateOf(err error) *Gate {
	closed, _ := errors.AsType[closedGate](err)
	return closed.gate
}
