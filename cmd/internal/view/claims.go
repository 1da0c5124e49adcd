package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// claims is an assessment with a style, and with its checks and finished items indexed by id.
type claims struct {
	*judge.Assessment
	Style
	checks map[string]judge.Check
	done   map[string]bool
}

func newClaims(a *judge.Assessment, style Style) claims {
	c := claims{a, style, map[string]judge.Check{}, map[string]bool{}}
	for _, check := range a.Checks {
		c.checks[check.ID] = check
	}
	for _, it := range a.Items {
		c.done[it.ID] = it.Progress == model.Done
	}
	return c
}

func (c claims) active(it judge.Item) bool { return c.ActiveItemID != nil && *c.ActiveItemID == it.ID }

// tally counts the checks that keep selects, worst first: "1 check FAILED, 2 STALE".
func (c claims) tally(keep func(judge.Check) bool) string {
	var parts []string
	for _, tally := range c.verdictTallies(keep) {
		count := strconv.Itoa(tally.Count)
		if parts == nil {
			count = plain.Plural(tally.Count, "check")
		}
		parts = append(parts, count+" "+c.verdict(tally.Verdict))
	}
	return strings.Join(parts, ", ")
}

// isDebugging reports whether a check is a debugging run: it does not count, has ended, and is not covered.
func isDebugging(c judge.Check) bool { return !c.Counts && !c.Running && c.CoveredBy == nil }

// headline is the session's verdict in a few words.
func (c claims) headline() string {
	var invalid, files string
	if c.Status == fault.StatusInvalid {
		invalid = c.paint(red, "INVALID")
	}
	changed := 0
	for _, f := range c.Files {
		if f.Verdict != model.Fresh {
			changed++
		}
	}
	if changed > 0 {
		files = plain.Plural(changed, "observed file") + " " + c.verdict(model.Stale)
	}
	none := "no evidence yet"
	if len(c.Elsewhere) > 0 {
		none = "no evidence here"
	}
	return plain.Joined(", ", invalid, cmp.Or(c.tally(func(check judge.Check) bool { return check.Counts }), none), files, c.tallyElsewhere())
}

// evidence words what supports an item: "STALE c1", or "declared, no evidence".
func (c claims) evidence(it judge.Item, limit int) string {
	var parts []string
	checkIDs := slices.DeleteFunc(slices.Clone(it.CheckIDs), func(id string) bool {
		atHand := c.stepAtHand(it, c.checks[id])
		if atHand != "" {
			parts = append(parts, id+" is now with "+atHand)
		}
		return atHand != ""
	})
	for _, verdict := range slices.Insert(rules.Order(), 1, running) {
		ids := slices.DeleteFunc(slices.Clone(checkIDs), func(id string) bool { return shownVerdict(c.checks[id]) != verdict })
		if len(ids) > 0 {
			parts = append(parts, c.verdict(verdict)+" "+plain.Cut(strings.Join(ids, " "), limit))
		}
	}
	switch {
	case len(parts) > 0:
	case it.EffectiveBasis == model.MachineObserved:
		parts = append(parts, "files observed, no check")
	case it.Progress == model.Done:
		parts = append(parts, "declared, no evidence")
	}
	var dropped []string
	for _, d := range it.DroppedChecks {
		dropped = append(dropped, fmt.Sprintf("%s %s while %s", d.ID, commandOf(d.Argv, d.Cwd, limit/2), d.Verdict))
	}
	return plain.Joined("; ", strings.Join(parts, ", "),
		plain.Labelled("unverified: ", plain.Clip(it.Unverified, limit)), plain.Labelled("dropped ", plain.Cut(strings.Join(dropped, ", "), limit)))
}

// stepAtHand returns the unfinished item to which a finished item's failing check now belongs, or "". That is the
// item under which it has failed, in tests that HEAD does not have.
func (c claims) stepAtHand(finished judge.Item, check judge.Check) string {
	if finished.Progress != model.Done || check.Verdict != model.Failed || check.Receipt == nil {
		return ""
	}
	if failure := check.Receipt.Failure; failure != nil && slices.ContainsFunc(failure.Tests, func(test receipt.FailedTest) bool { return test.Committed }) {
		return ""
	}
	for _, it := range c.Items {
		if it.Progress == model.InProgress && slices.Contains(it.CheckIDs, check.ID) && check.StartedAt.After(it.StartedAt) {
			return it.ID
		}
	}
	return ""
}

func (c claims) waitingFor(it judge.Item) []string {
	return slices.DeleteFunc(slices.Clone(it.After), func(id string) bool { return c.done[id] })
}

// standing returns an item's progress as one word for people.
func (c claims) standing(it judge.Item) string {
	switch {
	case it.Progress == model.Done:
		return "done"
	case it.Progress == model.Blocked:
		return "blocked"
	case it.DelegatedTo != "":
		return "delegated"
	case c.active(it):
		return "active"
	case it.Progress == model.InProgress:
		return "started"
	case it.Ready:
		return "ready"
	}
	return "waiting"
}

func (c claims) notes(kinds ...model.NoteKind) []judge.Note {
	return slices.DeleteFunc(slices.Clone(c.Notes), func(n judge.Note) bool { return !slices.Contains(kinds, n.Kind) })
}

// worstFirst returns the checks sorted by verdict, and oldest first within a verdict.
func (c claims) worstFirst() []judge.Check {
	order := rules.Order()
	return slices.SortedStableFunc(slices.Values(c.Checks), func(a, b judge.Check) int {
		return slices.Index(order, a.Verdict) - slices.Index(order, b.Verdict)
	})
}

func (s Style) problemLine(p fault.Diagnostic, limit int) string {
	switch p.Code {
	case fault.ConfigInvalid:
		return "Problem: " + plain.Clip(p.Summary, limit)
	case fault.RunUnrecorded:
		return "Not recorded, so run it again: " + plain.Clip(p.Summary, limit)
	}
	return "INVALID: " + plain.Clip(p.Summary, limit) + ". To repair: " + s.Command("recover")
}
