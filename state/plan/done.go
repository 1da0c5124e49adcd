package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// Done ends an item, if its own checks and the required ones are FRESH and the items before it are done.
// It returns those checks. A reason in unverified overrides the gate, and stays visible.
func Done(ctx context.Context, s *state.Session, id string, unverified, next *string) (_ *state.Outcome, met []judge.Check, err error) {
	var texts input.Texts
	next = texts.IfGiven("next action", next)
	override := ""
	if unverified != nil {
		override = texts.Required("reason for --unverified", *unverified)
	}
	if texts.Err != nil {
		return nil, nil, texts.Err
	}
	j, err := judge.Warm(ctx, s)
	if err != nil {
		return nil, nil, err
	}
	failuresElsewhere := judge.FailuresElsewhere(ctx, s)
	outcome, err := writeItem(ctx, s, "done", id, func(t *store.Transaction, it *model.Item) error {
		evidence := j.Evidence(ctx, t.Document)
		gate := j.DoneGate(ctx, evidence, t.Document, it)
		gate.Elsewhere = failuresElsewhere
		met = gate.Met
		var waived []string
		switch {
		case override != "":
			waived = failuresOf(id, evidence)
			t.Did(fmt.Sprintf("done %s, unverified: %s%s", id, model.Brief(override), describeOverridden(gate)), id)
		case !gate.Open():
			return gate.Refusal(id + " cannot be marked done yet")
		case len(it.CheckIDs) == 0:
			t.Did("done "+id+": declared, no evidence", id)
		default:
			t.Did(fmt.Sprintf("done %s, on the evidence of %s", id, strings.Join(judge.ChecksOfItems(t.Document, evidence)[id], ", ")), id)
		}
		t.Finish(it, override, waived, next)
		if ready := t.Ready(); len(ready) > 0 {
			t.Remarks = append(t.Remarks, fault.Info(fault.Ready, "ready: %s", model.NameSome(ready, len(ready))))
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	j.Files.SaveCache()
	return outcome, met, nil
}

// failuresOf returns the receipts of the failures that an item's own checks have had.
func failuresOf(itemID string, evidence rules.Evidence) (receiptIDs []string) {
	for _, check := range evidence.Checks {
		if slices.Contains(check.Duty.ItemIDs, itemID) {
			receiptIDs = append(receiptIDs, check.Duty.Failures...)
		}
	}
	return receiptIDs
}

// describeOverridden names, for the history, what an override has set aside.
func describeOverridden(g *judge.Gate) string {
	var unmet []string
	for _, check := range g.Checks {
		unmet = append(unmet, string(check.Verdict)+" "+check.ID)
	}
	for _, it := range g.Items {
		unmet = append(unmet, it.ID+" not done")
	}
	for _, problem := range g.Problems {
		unmet = append(unmet, problem.Code)
	}
	if len(unmet) == 0 {
		return ""
	}
	return " (overriding " + model.Brief(strings.Join(unmet, ", ")) + ")"
}
