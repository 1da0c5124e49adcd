package state

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Gate is everything that stands in the way of done or check.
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

func newGate() *Gate {
	return &Gate{At: time.Now(), Met: []Check{}, Checks: []Check{}, Items: []Item{}, Problems: []Diagnostic{}}
}

func (g *Gate) count(c Check) {
	if c.Verdict == Fresh {
		g.Met = append(g.Met, c)
	} else {
		g.Checks = append(g.Checks, c)
	}
}

// Check is the gate for scripts. Strict reads every byte, and also wants every item done
// and none of them unverified.
func (s *Session) Check(ctx context.Context, strict bool) (*Assessment, *Gate, error) {
	a, err := s.assess(ctx, strict)
	if err != nil {
		return nil, nil, err
	}
	g := newGate()
	g.Problems = append(g.Problems, a.Problems...)
	claimed := map[string]bool{}
	for _, it := range a.Items {
		if claimed[it.ID] = it.Progress == Done && it.Unverified == ""; strict && !claimed[it.ID] {
			g.Items = append(g.Items, it)
		}
	}
	for _, c := range a.Checks {
		if c.Required || c.Counts && len(c.ItemIDs) == 0 || slices.ContainsFunc(c.ItemIDs, func(id string) bool { return claimed[id] }) {
			g.count(c)
		}
	}
	if len(g.Met)+len(g.Checks) == 0 {
		reason := "no check has been run or declared"
		if len(a.Checks) > 0 {
			reason = "the checks belong to items that are not done, or were done unverified"
		}
		g.Problems = append(g.Problems, fault("NO_CHECK", "no check counts: %s", reason))
	}
	return a, g, nil
}

// Done ends an item, if its own and the required checks are FRESH and the items before it
// are done. A reason in unverified overrides that, and stays visible.
func (s *Session) Done(ctx context.Context, id string, unverified, next *string) (*Outcome, error) {
	var texts textCleaner
	override := ""
	if next = texts.ifGiven("next action", next); unverified != nil {
		override = texts.required("reason for --unverified", *unverified)
	}
	if texts.err != nil {
		return nil, texts.err
	}
	j, err := s.warmJudge(ctx, func(j *judge, d *document) []string { return j.gating(d, find(d.Items, id)) })
	if err != nil {
		return nil, err
	}
	var g *Gate
	outcome, err := s.editItem(ctx, "done", id, texts, func(t *transaction, it *item) error {
		g = j.doneGate(ctx, t.document, it)
		switch {
		case override != "":
			t.did(fmt.Sprintf("done %s, unverified: %s%s", id, brief(override), g.overridden()), id)
		case !g.Open():
			return &Refusal{Class: Unmet, Code: "GATE_UNMET", Message: id + " cannot be marked done yet", Gate: g}
		case len(it.CheckIDs) == 0:
			t.did("done "+id+": declared, no evidence", id)
		default:
			t.did(fmt.Sprintf("done %s, on the evidence of %s", id, strings.Join(it.CheckIDs, ", ")), id)
		}
		t.finish(it, override, next)
		if ready := t.ready(); len(ready) > 0 {
			t.remarks = append(t.remarks, info("READY", "ready: %s", nameSome(ready, len(ready))))
		}
		return nil
	})
	if err == nil {
		outcome.Evidence = g.Met
		j.files.SaveCache()
	}
	return outcome, err
}

// gating returns the ids of the session's checks that an item's end depends on.
func (j *judge) gating(d *document, it *item) []string {
	var ids []string
	for _, c := range d.Checks {
		if it != nil && (slices.Contains(it.CheckIDs, c.ID) || j.config.requirement(c.command) != nil) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

func (j *judge) doneGate(ctx context.Context, d *document, it *item) *Gate {
	g := newGate()
	g.ItemID = it.ID
	for _, id := range j.gating(d, it) {
		judged := j.check(ctx, find(d.Checks, id))
		judged.ItemIDs, judged.Counts = orEmpty(d.itemsOf(id)), true
		g.count(judged)
	}
	for _, c := range j.neverRun(d) {
		g.count(j.check(ctx, &c))
	}
	for _, id := range d.unfinishedBefore(it) {
		before := find(d.Items, id)
		g.Items = append(g.Items, Item{ID: id, Summary: before.Summary, Progress: before.Progress, CheckIDs: orEmpty(before.CheckIDs), After: orEmpty(before.After)})
	}
	if j.configErr != nil {
		g.Problems = append(g.Problems, fault("CONFIG_INVALID", "%v", j.configErr))
	}
	return g
}

func (d *document) unfinishedBefore(it *item) []string {
	index := positions(d.Items)
	return slices.DeleteFunc(slices.Clone(it.After), func(id string) bool { return d.Items[index[id]].Progress == Done })
}

// overridden names what an override set aside, for the history.
func (g *Gate) overridden() string {
	var unmet []string
	for _, c := range g.Checks {
		unmet = append(unmet, string(c.Verdict)+" "+c.ID)
	}
	for _, it := range g.Items {
		unmet = append(unmet, it.ID+" not done")
	}
	for _, p := range g.Problems {
		unmet = append(unmet, p.Code)
	}
	if len(unmet) == 0 {
		return ""
	}
	return " (overriding " + brief(strings.Join(unmet, ", ")) + ")"
}
