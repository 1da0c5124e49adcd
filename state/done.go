package state

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/state/internal/code"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/model"
	"example.com/devstate.git/state/internal/store"
)

// Done ends an item, if its own and the required checks are FRESH and the items before it
// are done. A reason in unverified overrides that, and stays visible.
func (s *Session) Done(ctx context.Context, id string, unverified, next *string) (_ *Outcome, err error) {
	defer asRefusal(&err)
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
		gate = j.doneGate(ctx, t.Document, it)
		switch {
		case override != "":
			t.Did(fmt.Sprintf("done %s, unverified: %s%s", id, model.Brief(override), gate.overridden()), id)
		case !gate.Open():
			return &Refusal{Class: Unmet, Code: code.GateUnmet, Message: id + " cannot be marked done yet", Gate: gate}
		case len(it.CheckIDs) == 0:
			t.Did("done "+id+": declared, no evidence", id)
		default:
			t.Did(fmt.Sprintf("done %s, on the evidence of %s", id, strings.Join(it.CheckIDs, ", ")), id)
		}
		t.Finish(it, override, next)
		if ready := t.Ready(); len(ready) > 0 {
			t.Remarks = append(t.Remarks, model.Info(code.Ready, "ready: %s", model.NameSome(ready, len(ready))))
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

func (j *judge) doneGate(ctx context.Context, d *model.Document, it *model.Item) *Gate {
	gate := newGate(j.store.Now())
	gate.ItemID = it.ID
	for _, check := range j.checks(ctx, d) {
		if check.duty.Required || slices.Contains(check.duty.ItemIDs, it.ID) {
			gate.add(check)
		}
	}
	for _, id := range d.UnfinishedBefore(it) {
		before := d.Items.Find(id)
		gate.Items = append(gate.Items, Item{
			ID: id, Summary: before.Summary, Progress: before.Progress, CheckIDs: orEmpty(before.CheckIDs), After: orEmpty(before.After),
		})
	}
	if j.configErr != nil {
		gate.Problems = append(gate.Problems, model.Error(code.ConfigInvalid, "%v", j.configErr))
	}
	return gate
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
