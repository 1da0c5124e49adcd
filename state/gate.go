package state

import (
	"context"
	"time"

	"example.com/devstate.git/state/internal/code"
	"example.com/devstate.git/state/internal/model"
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
	Items    []Item       `json:"unmet_items"`
	Problems []Diagnostic `json:"problems"`
}

// Open reports whether nothing is unmet.
func (g *Gate) Open() bool { return len(g.Checks)+len(g.Items)+len(g.Problems) == 0 }

func newGate(at time.Time) *Gate {
	return &Gate{At: at, Met: []Check{}, Checks: []Check{}, Items: []Item{}, Problems: []Diagnostic{}}
}

func (g *Gate) add(check Check) {
	if check.Verdict == Fresh {
		g.Met = append(g.Met, check)
	} else {
		g.Checks = append(g.Checks, check)
	}
}

// Check is the gate for scripts. Strict reads every byte, and also wants every item done
// and none of them unverified.
func (s *Session) Check(ctx context.Context, strict bool) (_ *Assessment, _ *Gate, err error) {
	defer asRefusal(&err)
	a, _, err := s.assess(ctx, strict)
	if err != nil {
		return nil, nil, err
	}
	gate := newGate(a.At)
	gate.Problems = append(gate.Problems, a.Problems...)
	for _, it := range a.Items {
		if strict && (it.Progress != Done || it.Unverified != "") {
			gate.Items = append(gate.Items, it)
		}
	}
	for _, check := range a.Checks {
		if check.duty.BindsCheck {
			gate.add(check)
		}
	}
	switch {
	case len(a.Checks) == 0:
		gate.Problems = append(gate.Problems, model.Error(code.NoCheck, "no check counts: no check has been run or declared"))
	case len(gate.Met)+len(gate.Checks) == 0:
		gate.Problems = append(gate.Problems, model.Error(code.NoCheck, "no check counts: the checks belong to items that are not done, or were done unverified"))
	}
	return a, gate, nil
}

// StopGate is what an agent should see to before it stops. Each check in it names only those of
// its items that are marked done.
func (a *Assessment) StopGate() *Gate {
	gate := newGate(a.At)
	for _, check := range a.Checks {
		if check.duty.BindsStop {
			check.ItemIDs = check.duty.ClaimedBy
			gate.add(check)
		}
	}
	return gate
}
