package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
)

// A handover is a report in words, for Markdown and HTML to lay out. Its texts are free of
// terminal escapes, but not yet escaped for either format.
type handover struct {
	SessionID, Headline, AsOf, Origin string
	Generation                        int
	Goal, Phase, Next                 string
	Problems                          []string
	Tallies                           []verdictTally
	Rules                             []string
	Done                              int
	Items                             []reportItem
	Checks, Debugging                 []*reportCheck
	Lists                             []reportList
	History                           []reportEvent
	EventCount, Unreadable            int
	Status, Adopt                     string // the commands with which to go on
}

type verdictTally struct {
	Verdict state.Verdict
	Count   int
}

type reportItem struct {
	ID, Summary, Standing string
	// Evidence is the worst verdict of Checks. Basis says what the claim rests on if there are none.
	Evidence state.Verdict
	Basis    string
	Checks   []*reportCheck
	After    []prerequisite
	Caveats  []string
}

type prerequisite struct {
	ID   string
	Done bool
}

type reportCheck struct {
	ID, Command, Outcome, Remarks, Commit string
	Verdict                               state.Verdict
	ItemIDs                               []string
	Remedies                              []reportRemedy
	Runs                                  []reportRun // oldest first
	RunSummary                            string
}

type reportRemedy struct{ Label, Command string }

type reportRun struct {
	ID, When, Ending string
	Kind             string // pass, fail, doubt, live or lost
	Output, Show     string
}

// A reportList is a section of plain entries.
type reportList struct {
	Title   string
	Entries []string
}

type reportEvent struct {
	Generation int
	When, What string
}

func newHandover(r *state.Report, style Style) handover {
	// Whoever reads a report is at the top of the project, and not at a terminal.
	c := newClaims(r.Assessment, Style{Flags: style.Flags})
	h := handover{
		SessionID: OneLine(r.SessionID), Headline: c.headline(), AsOf: timestamp(r.At), Generation: r.Generation,
		Goal: block(r.Goal, ""), Phase: OneLine(r.Phase), Next: block(r.NextAction, ""),
		Rules: c.noteTexts(state.Rule), Done: r.Counts[state.Done], Tallies: c.verdictTallies(), Lists: c.reportLists(r),
		EventCount: r.EventCount, Unreadable: r.Unreadable,
		Status: c.Command("status"), Adopt: Style{}.Command("adopt", r.SessionID),
	}
	if o := r.Origin; o != nil {
		h.Origin = fmt.Sprintf("Adopted from session %s on %s.", OneLine(o.SessionID), timestamp(o.AdoptedAt))
	}
	for _, problem := range r.Problems {
		h.Problems = append(h.Problems, c.problemLine(problem, unlimited))
	}
	checks := map[string]*reportCheck{}
	for _, check := range c.worstFirst() {
		checks[check.ID] = c.reportCheck(check, r.Timelines[check.ID])
		if check.Counts || check.Running {
			h.Checks = append(h.Checks, checks[check.ID])
		} else {
			h.Debugging = append(h.Debugging, checks[check.ID])
		}
	}
	for _, it := range r.Items {
		h.Items = append(h.Items, c.reportItem(it, checks))
	}
	for _, e := range slices.Backward(r.Events) {
		h.History = append(h.History, reportEvent{e.Generation, timestamp(e.At), eventText(e)})
	}
	return h
}

func eventText(e state.Event) string {
	return joined("; ", OneLine(e.Summary), OneLine(e.ReceiptID), labelled("in session ", OneLine(e.From)))
}

func (c claims) verdictTallies() (tallies []verdictTally) {
	counts := map[state.Verdict]int{}
	for _, check := range c.Checks {
		if check.Counts {
			counts[shownVerdict(check)]++
		}
	}
	for _, verdict := range slices.Insert(state.Verdicts(), 1, running) {
		if counts[verdict] > 0 {
			tallies = append(tallies, verdictTally{verdict, counts[verdict]})
		}
	}
	return tallies
}

func (c claims) noteTexts(kind state.NoteKind) (texts []string) {
	for _, n := range c.notes(kind) {
		texts = append(texts, block(n.Text, ""))
	}
	return texts
}

func (c claims) reportItem(it state.Item, checks map[string]*reportCheck) reportItem {
	out := reportItem{ID: it.ID, Summary: block(it.Summary, ""), Standing: c.standing(it), Evidence: it.Evidence}
	for _, id := range it.CheckIDs {
		out.Checks = append(out.Checks, checks[id])
	}
	if len(it.CheckIDs) == 0 {
		out.Basis = c.evidence(state.Item{Progress: it.Progress, EffectiveBasis: it.EffectiveBasis}, unlimited)
	}
	for _, id := range it.After {
		out.After = append(out.After, prerequisite{id, c.done[id]})
	}
	if it.Unverified != "" {
		out.Caveats = append(out.Caveats, "Marked done unverified: "+block(it.Unverified, ""))
	}
	for _, d := range it.DroppedChecks {
		out.Caveats = append(out.Caveats, fmt.Sprintf("Check %s was dropped while %s: %s", d.ID, d.Verdict, commandOf(d.Argv, d.Cwd, plainText)))
	}
	return out
}

func (c claims) reportCheck(check state.Check, t *state.Timeline) *reportCheck {
	out := &reportCheck{
		ID: check.ID, Command: commandOf(check.Argv, check.Cwd, unlimited), Verdict: shownVerdict(check), ItemIDs: check.ItemIDs,
		Outcome: outcome(check, c.At, unlimited/4), Remarks: remarks(check),
	}
	if check.Receipt != nil {
		out.Commit = fmt.Sprintf("%.12s", OneLine(check.Receipt.GitHead))
	}
	for _, r := range c.remedies(check) {
		out.Remedies = append(out.Remedies, reportRemedy{r.label, r.command})
	}
	for i, past := range t.Runs {
		out.Runs = append(out.Runs, c.reportRun(past, check.Running && i == len(t.Runs)-1))
	}
	if t.RunCount > 0 {
		out.RunSummary = plural(t.RunCount, "run")
	}
	if t.FailedCount > 0 {
		out.RunSummary += fmt.Sprintf(", %d failed", t.FailedCount)
	}
	return out
}

func (s Style) reportRun(past state.PastRun, live bool) reportRun {
	run := reportRun{ID: OneLine(past.ReceiptID), When: timestamp(past.StartedAt), Kind: "lost", Ending: cmp.Or(OneLine(past.Remark), OneLine(string(past.Result)))}
	switch {
	case live:
		run.Kind, run.Ending = "live", "still running"
	case past.Result == "":
		run.Ending = "interrupted"
	case past.Result.Failed():
		run.Kind = "fail"
	case past.Result != receipt.Pass || past.Receipt == nil:
	case past.Remark != "":
		run.Kind = "doubt"
	default:
		run.Kind, run.Ending = "pass", joined(", ", "passed", testCounts(past.Receipt.Tests))
	}
	if past.Receipt != nil {
		run.When += ", took " + duration(past.Receipt)
	}
	run.Ending = joined("; ", run.Ending, OneLine(past.OutputProblem))
	run.Output, run.Show = joined("\n", plainOutput(past.Stdout), plainOutput(past.Stderr)), s.Command("show", past.ReceiptID)
	return run
}

func (c claims) reportLists(r *state.Report) []reportList {
	var questions, live, effects, files, drops []string
	for _, q := range c.Questions {
		questions = append(questions, joined("\n", block(q.Summary, ""), labelled("Until: ", block(q.Until, "")), labelled("Affects: ", strings.Join(q.ItemIDs, ", "))))
	}
	for _, check := range c.Checks {
		if check.Running {
			live = append(live, c.checkLine(check, c.At, plainText))
		}
	}
	for _, it := range c.Items {
		if it.DelegatedTo != "" && it.Progress == state.InProgress {
			live = append(live, fmt.Sprintf("%s was delegated to %s %s: collect it, do not redo it", it.ID, OneLine(it.DelegatedTo), ago(it.StartedAt, c.At)))
		}
	}
	for _, agent := range c.Subagents {
		live = append(live, subagentLine(agent, c.At))
	}
	for _, e := range c.Effects {
		effects = append(effects, strings.TrimPrefix(effectLine(e, c.At, unlimited), "Once: "))
	}
	for _, f := range c.Files {
		line, remedy := c.fileLine(f, unlimited)
		files = append(files, joined("\n", line, remedy))
	}
	if earlier := r.DropCount - len(r.Drops); earlier > 0 {
		drops = append(drops, plural(earlier, "earlier drop")+": "+c.Command("log"))
	}
	for _, e := range r.Drops {
		drops = append(drops, eventText(e))
	}
	return slices.DeleteFunc([]reportList{
		{"Open questions", questions}, {"Live work", live},
		{"Decisions", c.noteTexts(state.Decision)}, {"Dead ends", c.noteTexts(state.DeadEnd)}, {"Notes", c.noteTexts(state.Plain)},
		{"Run once", effects}, {"Observed files", files}, {"Dropped", drops},
	}, func(list reportList) bool { return len(list.Entries) == 0 })
}
