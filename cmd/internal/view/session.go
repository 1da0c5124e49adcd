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

// A sessionView is an assessment with a style, and with its checks and finished items indexed by id.
type sessionView struct {
	*judge.Assessment
	Style
	checks map[string]judge.Check
	done   map[string]bool
}

func newSessionView(a *judge.Assessment, style Style) sessionView {
	v := sessionView{a, style, map[string]judge.Check{}, map[string]bool{}}
	for _, check := range a.Checks {
		v.checks[check.ID] = check
	}
	for _, it := range a.Items {
		v.done[it.ID] = it.Progress == model.Done
	}
	return v
}

func (v sessionView) active(it judge.Item) bool {
	return v.ActiveItemID != nil && *v.ActiveItemID == it.ID
}

// A VerdictTally counts the checks that have a verdict.
type VerdictTally struct {
	Verdict model.Verdict
	Count   int
}

// shownOrder lists the verdicts as they are shown, worst first.
func shownOrder() []model.Verdict { return slices.Insert(rules.Order(), 1, running) }

func counts(check judge.Check) bool { return check.Counts }

func (v sessionView) verdictTallies(keep func(judge.Check) bool) (tallies []VerdictTally) {
	found := map[model.Verdict]int{}
	for _, check := range v.Checks {
		if keep(check) {
			found[shownVerdict(check)]++
		}
	}
	for _, verdict := range shownOrder() {
		if found[verdict] > 0 {
			tallies = append(tallies, VerdictTally{verdict, found[verdict]})
		}
	}
	return tallies
}

// tally counts the checks that keep selects, worst first: "1 check FAILED, 2 STALE".
func (v sessionView) tally(keep func(judge.Check) bool) string {
	var parts []string
	for _, tally := range v.verdictTallies(keep) {
		count := strconv.Itoa(tally.Count)
		if parts == nil {
			count = plain.Plural(tally.Count, "check")
		}
		parts = append(parts, count+" "+v.verdict(tally.Verdict))
	}
	return strings.Join(parts, ", ")
}

// isDebugging reports whether a check is a debugging run: it does not count, has ended, and is not covered.
func isDebugging(c judge.Check) bool { return !c.Counts && !c.Running && c.CoveredBy == nil }

// headline is the session's verdict in a few words.
func (v sessionView) headline() string {
	var invalid, files string
	if v.Status == fault.StatusInvalid {
		invalid = v.paint(red, "INVALID")
	}
	changed := 0
	for _, f := range v.Files {
		if f.Verdict != model.Fresh {
			changed++
		}
	}
	if changed > 0 {
		files = plain.Plural(changed, "observed file") + " " + v.verdict(model.Stale)
	}
	none := "no evidence yet"
	if len(v.Elsewhere) > 0 {
		none = "no evidence here"
	}
	return plain.Joined(", ", invalid, cmp.Or(v.tally(counts), none), files, v.tallyElsewhere())
}

// evidence words what supports an item: "STALE c1", or "declared, no evidence".
func (v sessionView) evidence(it judge.Item, limit int) string {
	var parts []string
	checkIDs := slices.DeleteFunc(slices.Clone(it.CheckIDs), func(id string) bool {
		later := v.takenOverBy(it, v.checks[id])
		if later != "" {
			parts = append(parts, id+" is now with "+later)
		}
		return later != ""
	})
	for _, verdict := range shownOrder() {
		ids := slices.DeleteFunc(slices.Clone(checkIDs), func(id string) bool { return shownVerdict(v.checks[id]) != verdict })
		if len(ids) > 0 {
			parts = append(parts, v.verdict(verdict)+" "+plain.Cut(strings.Join(ids, " "), limit))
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

// takenOverBy returns the item in progress that has made a finished item's check fail, or "". Such a failure is
// expected while that item's code is unwritten, unless one of the failing tests is in HEAD already.
func (v sessionView) takenOverBy(finished judge.Item, check judge.Check) string {
	if finished.Progress != model.Done || check.Verdict != model.Failed || check.Receipt == nil {
		return ""
	}
	if failure := check.Receipt.Failure; failure != nil && slices.ContainsFunc(failure.Tests, func(test receipt.FailedTest) bool { return test.Committed }) {
		return ""
	}
	for _, it := range v.Items {
		if it.Progress == model.InProgress && slices.Contains(it.CheckIDs, check.ID) && check.StartedAt.After(it.StartedAt) {
			return it.ID
		}
	}
	return ""
}

// delegation says who has a delegated item, and since when.
func (v sessionView) delegation(it judge.Item, limit int) string {
	return fmt.Sprintf("to %s %s: collect it, do not redo it", plain.Clip(it.DelegatedTo, limit), plain.Ago(it.StartedAt, v.At))
}

func (v sessionView) waitingFor(it judge.Item) []string {
	return slices.DeleteFunc(slices.Clone(it.After), func(id string) bool { return v.done[id] })
}

// standing returns an item's progress as one word for people.
func (v sessionView) standing(it judge.Item) string {
	switch {
	case it.Progress == model.Done:
		return "done"
	case it.Progress == model.Blocked:
		return "blocked"
	case it.DelegatedTo != "":
		return "delegated"
	case v.active(it):
		return "active"
	case it.Progress == model.InProgress:
		return "started"
	case it.Ready:
		return "ready"
	}
	return "waiting"
}

func (v sessionView) notes(kinds ...model.NoteKind) []judge.Note {
	return slices.DeleteFunc(slices.Clone(v.Notes), func(n judge.Note) bool { return !slices.Contains(kinds, n.Kind) })
}

// worstFirst returns the checks sorted by verdict, and oldest first within a verdict.
func (v sessionView) worstFirst() []judge.Check {
	order := rules.Order()
	return slices.SortedStableFunc(slices.Values(v.Checks), func(a, b judge.Check) int {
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
