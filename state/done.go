package state

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// Done ends an item, if its own and the required checks are FRESH and the items before it
// are done. A reason in unverified overrides that, and stays visible.
func (s *Session) Done(ctx context.Context, id string, unverified, next *string) (_ *Outcome, err error) {
	var texts input.Texts
	next = texts.IfGiven("next action", next)
	override := ""
	if unverified != nil {
		override = texts.Required("reason for --unverified", *unverified)
	}
	if texts.Err != nil {
		return nil, texts.Err
	}
	j, err := s.warmJudge(ctx)
	if err != nil {
		return nil, err
	}
	var gate *Gate
	outcome, err := s.writeItem(ctx, "done", id, func(t *store.Transaction, it *model.Item) error {
		checks := j.checks(ctx, t.Document)
		gate = j.doneGate(checks, t.Document, it)
		var waived []string
		switch {
		case override != "":
			waived = gate.failuresOf(id)
			t.Did(fmt.Sprintf("done %s, unverified: %s%s", id, model.Brief(override), gate.overridden()), id)
		case !gate.Open():
			return gate.refuse(id + " cannot be marked done yet")
		case len(it.CheckIDs) == 0:
			t.Did("done "+id+": declared, no evidence", id)
		default:
			t.Did(fmt.Sprintf("done %s, on the evidence of %s", id, strings.Join(evidenceOfItems(t.Document, checks)[id], ", ")), id)
		}
		t.Finish(it, override, waived, next)
		if ready := t.Ready(); len(ready) > 0 {
			t.Remarks = append(t.Remarks, fault.Info(fault.Ready, "ready: %s", model.NameSome(ready, len(ready))))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	j.files.SaveCache()
	outcome.Evidence = gate.Met
	return outcome, nil
}

func (j *judge) doneGate(checks []Check, d *model.Document, it *model.Item) *Gate {
	gate := renewer{j, checks}.gate(j.store.Now(), func(c Check) bool { return c.Required || slices.Contains(c.ItemIDs, it.ID) })
	gate.ItemID = it.ID
	for _, id := range d.UnfinishedBefore(it) {
		before := d.Items.Find(id)
		gate.Items = append(gate.Items, Item{
			ID: id, Summary: before.Summary, Progress: before.Progress, CheckIDs: orEmpty(before.CheckIDs), After: orEmpty(before.After),
		})
	}
	if j.configErr != nil {
		gate.Problems = append(gate.Problems, fault.Problem(fault.ConfigInvalid, "%v", j.configErr))
	}
	return gate
}

// failuresOf returns the receipts of the failures that an item's own checks answer for.
func (g *Gate) failuresOf(itemID string) (receiptIDs []string) {
	for _, check := range slices.Concat(g.Met, g.Checks) {
		if slices.Contains(check.ItemIDs, itemID) {
			receiptIDs = append(receiptIDs, check.duty.Failures...)
		}
	}
	return receiptIDs
}

// overridden names what an override set aside, for the history.
func (g *Gate) overridden() string {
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
