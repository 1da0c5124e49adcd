package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/review"
)

// A Handover is the wording of a review.Report, for Markdown and HTML to lay out. Its texts are
// free of terminal escapes, but not yet escaped for either format.
type Handover struct {
	SessionID, Headline, AsOf, Origin string
	Generation                        int
	Goal, Phase, Next                 string
	Problems                          []string
	// Warnings name the tested files and config changes that are not committed.
	Warnings []string
	// Commits are those of the whole work, and Unverified is what no run supports.
	Commits                []ProvenCommit
	Unverified             []string
	Tallies                []VerdictTally
	Rules                  []string
	Done                   int
	Items                  []HandoverItem
	Checks, Debugging      []*HandoverCheck
	Lists                  []HandoverList
	History                []HandoverEvent
	EventCount, Unreadable int
	Status, Adopt          string // the commands with which to go on
}

// A HandoverItem is a step of the plan.
type HandoverItem struct {
	ID, Summary, Standing string
	// Evidence is the worst verdict of Checks. Basis says what the claim rests on if there are none.
	Evidence model.Verdict
	Basis    string
	Checks   []*HandoverCheck
	After    []Prerequisite
	Commits  []HandoverCommit
	Proofs   []string
	Caveats  []string
}

// A HandoverCommit is a commit that was made while its item was active.
type HandoverCommit struct{ ID, Subject, Caveat string }

// A Prerequisite is an item that another comes after.
type Prerequisite struct {
	ID   string
	Done bool
}

// A HandoverCheck is a check with its latest runs.
type HandoverCheck struct {
	ID, Command, Outcome, Remarks, Commit string
	Verdict                               model.Verdict
	ItemIDs                               []string
	Remedies                              []Remedy
	Runs                                  []HandoverRun // oldest first
	RunSummary                            string
}

// A HandoverRun is one run of a check.
type HandoverRun struct {
	ID, When, Ending string
	Kind             string // pass, fail, doubt, live or lost
	Output, Show     string
}

// A HandoverList is a section of plain entries.
type HandoverList struct {
	Title   string
	Entries []string
}

// A HandoverEvent is an entry of the history.
type HandoverEvent struct {
	Generation int
	When, What string
}

// NewHandover words a report.
func NewHandover(r *review.Report, style Style) Handover {
	// Drop the folder and colour: a report is read at the top of the project, and not in a terminal.
	v := newSessionView(r.Assessment, Style{Flags: style.Flags})
	h := Handover{
		SessionID: plain.OneLine(r.SessionID), Headline: v.headline(), AsOf: timestamp(r.At), Generation: r.Generation,
		Goal: plain.Block(r.Goal, ""), Phase: plain.OneLine(r.Phase), Next: plain.Block(r.NextAction, ""),
		Rules: v.noteTexts(model.Rule), Done: r.Counts[model.Done], Tallies: v.verdictTallies(counts), Lists: v.reportLists(r),
		Warnings: uncommittedLines(r), EventCount: r.EventCount, Unreadable: r.Unreadable,
		Status: v.Command("status"), Adopt: Style{}.Command("adopt", r.SessionID),
	}
	h.Commits, h.Unverified = provenCommits(r), v.unverified(r)
	if len(r.OtherChats) > 0 {
		h.Origin = fmt.Sprintf("The work has %s.", plain.Plural(len(r.OtherChats)+1, "chat"))
	}
	if o := r.Origin; o != nil {
		h.Origin = plain.Joined(" ", h.Origin, fmt.Sprintf("Adopted from session %s on %s.", plain.OneLine(o.SessionID), timestamp(o.AdoptedAt)))
	}
	for _, problem := range r.Problems {
		h.Problems = append(h.Problems, v.problemLine(problem, unlimited))
	}
	checks := map[string]*HandoverCheck{}
	for _, check := range v.worstFirst() {
		checks[check.ID] = v.reportCheck(check, r.Timelines[check.ID])
		if check.Counts || check.Running {
			h.Checks = append(h.Checks, checks[check.ID])
		} else {
			h.Debugging = append(h.Debugging, checks[check.ID])
		}
	}
	for _, it := range r.Items {
		h.Items = append(h.Items, v.reportItem(it, checks, r))
	}
	for _, e := range slices.Backward(r.Events) {
		h.History = append(h.History, HandoverEvent{e.Generation, timestamp(e.At), eventText(e)})
	}
	return h
}

func uncommittedLines(r *review.Report) (lines []string) {
	const pathBytes = 2000
	if r.PolicyChange != nil {
		lines = append(lines, policyLine(r.Guidance, unlimited))
	}
	if r.UncommittedCount > 0 {
		lines = append(lines, "Tested, but not committed: "+someOf(r.Uncommitted, r.UncommittedCount, ", ", pathBytes))
	}
	if r.UncommittedProblem != "" {
		lines = append(lines, "The tested files cannot be compared with HEAD: "+plain.OneLine(r.UncommittedProblem))
	}
	return lines
}

func eventText(e model.Event) string {
	return plain.Joined("; ", plain.OneLine(e.Summary), plain.OneLine(e.ReceiptID), plain.Labelled("in session ", plain.OneLine(e.From)))
}

func (v sessionView) noteTexts(kind model.NoteKind) (texts []string) {
	for _, n := range v.notes(kind) {
		texts = append(texts, plain.Block(n.Text, "")+aboutMark(n, plainText))
	}
	return texts
}

func (v sessionView) reportItem(it judge.Item, checks map[string]*HandoverCheck, r *review.Report) HandoverItem {
	out := HandoverItem{ID: it.ID, Summary: plain.Block(it.Summary, ""), Standing: v.standing(it), Evidence: it.Evidence}
	for _, id := range it.CheckIDs {
		// A check serves many items, so each is shown with its own proofs in place of the check's.
		check, shown := v.checks[id], *checks[id]
		if len(r.Proofs) > 0 {
			check.Remarks = slices.DeleteFunc(slices.Clone(check.Remarks), func(remark model.Remark) bool { return remark.Code == model.FixProven })
			shown.Remarks = remarks(check)
		}
		if later := v.takenOverBy(it, check); later != "" {
			out.Basis = id + " is now with " + later
			out.Evidence = model.Unknown
		} else {
			out.Checks = append(out.Checks, &shown)
		}
	}
	for _, proof := range r.Proofs {
		if proof.ItemID == it.ID && proof.Code == receipt.FixProven {
			out.Proofs = append(out.Proofs, proofText(proof))
		}
	}
	if len(it.CheckIDs) == 0 {
		out.Basis = v.evidence(judge.Item{Progress: it.Progress, EffectiveBasis: it.EffectiveBasis}, unlimited)
	}
	for _, id := range it.After {
		out.After = append(out.After, Prerequisite{id, v.done[id]})
	}
	for _, commit := range r.Commits[it.ID] {
		shown := HandoverCommit{ID: fmt.Sprintf("%.7s", plain.OneLine(commit.ID)), Subject: plain.OneLine(commit.Subject)}
		if !commit.InHead {
			shown.Caveat = "since rewritten, or on another branch"
		}
		out.Commits = append(out.Commits, shown)
	}
	if it.Unverified != "" {
		out.Caveats = append(out.Caveats, "Marked done unverified: "+plain.Block(it.Unverified, ""))
	}
	for _, id := range it.CheckIDs {
		if v.checks[id].HasRemark(model.TestsWeakened) {
			out.Caveats = append(out.Caveats, fmt.Sprintf("Check %s has the remark %s", id, model.TestsWeakened))
		}
	}
	for _, d := range it.DroppedChecks {
		out.Caveats = append(out.Caveats, fmt.Sprintf("Check %s was dropped while %s: %s", d.ID, d.Verdict, commandOf(d.Argv, d.Cwd, plainText)))
	}
	return out
}

func (v sessionView) reportCheck(check judge.Check, t *review.Timeline) *HandoverCheck {
	out := &HandoverCheck{
		ID: check.ID, Command: commandOf(check.Argv, check.Cwd, unlimited), Verdict: shownVerdict(check), ItemIDs: check.ItemIDs,
		Outcome: finding(check, v.At, unlimited/4), Remarks: remarks(check),
	}
	if check.CoveredBy != nil {
		out.Outcome += "; covered by " + *check.CoveredBy
	}
	if check.Receipt != nil {
		out.Commit = fmt.Sprintf("%.12s", plain.OneLine(check.Receipt.GitHead))
	}
	out.Remedies = v.remedies(check)
	for i, past := range t.Runs {
		out.Runs = append(out.Runs, v.reportRun(past, check.Running && i == len(t.Runs)-1))
	}
	if t.RunCount > 0 {
		out.RunSummary = plain.Plural(t.RunCount, "run")
	}
	if t.FailedCount > 0 {
		out.RunSummary += fmt.Sprintf(", %d failed", t.FailedCount)
	}
	return out
}

func (s Style) reportRun(past review.PastRun, live bool) HandoverRun {
	run := HandoverRun{ID: plain.OneLine(past.ReceiptID), When: timestamp(past.StartedAt), Kind: "lost", Ending: cmp.Or(plain.OneLine(past.Remark), plain.OneLine(string(past.Result)))}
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
		run.Kind, run.Ending = "pass", plain.Joined(", ", "passed", testCounts(past.Receipt.Tests))
	}
	if past.Receipt != nil {
		run.When += ", took " + duration(past.Receipt)
	}
	run.Ending = plain.Joined("; ", run.Ending, plain.OneLine(past.OutputProblem))
	run.Output, run.Show = plain.Joined("\n", plainOutput(past.Stdout), plainOutput(past.Stderr)), s.inSession(past.Session).Command("show", past.ReceiptID)
	return run
}

func (v sessionView) reportLists(r *review.Report) []HandoverList {
	var questions, live, effects, files, drops []string
	for _, q := range v.Questions {
		questions = append(questions, plain.Joined("\n", plain.Block(q.Summary, ""), plain.Labelled("Until: ", plain.Block(q.Until, "")), plain.Labelled("Affects: ", strings.Join(q.ItemIDs, ", "))))
	}
	for _, check := range v.Checks {
		if check.Running {
			live = append(live, v.checkLine(check, v.At, plainText))
		}
	}
	for _, it := range v.Items {
		if it.DelegatedTo != "" && it.Progress == model.InProgress {
			live = append(live, it.ID+" was delegated "+v.delegation(it, unlimited))
		}
	}
	for _, agent := range v.Subagents {
		live = append(live, subagentLine(agent, v.At))
	}
	for _, e := range v.Effects {
		effects = append(effects, strings.TrimPrefix(effectLine(e, v.At, unlimited), "Once: "))
	}
	for _, f := range v.Files {
		line, remedy := v.fileLine(f, unlimited)
		files = append(files, plain.Joined("\n", line, remedy))
	}
	if earlier := r.DropCount - len(r.Drops); earlier > 0 {
		drops = append(drops, plain.Plural(earlier, "earlier drop")+": "+v.Command("log"))
	}
	for _, e := range r.Drops {
		drops = append(drops, eventText(e))
	}
	return slices.DeleteFunc([]HandoverList{
		{"Open questions", questions}, {"Live work", live},
		{"Weakened tests", weakenedTests(r)}, {"Decisions", v.notesOfWork(r, model.Decision)}, {"Dead ends", v.notesOfWork(r, model.DeadEnd)}, {"Notes", v.noteTexts(model.Plain)},
		{"Run once", effects}, {"Observed files", files}, {"Dropped", drops},
	}, func(list HandoverList) bool { return len(list.Entries) == 0 })
}

// Tone returns the CSS class that colours an item. Only a done item that its evidence supports is green.
func (it HandoverItem) Tone() string {
	switch {
	case it.Evidence == model.Failed:
		return string(model.Failed)
	case it.Standing != "done":
		return it.Standing
	case len(it.Caveats) > 0:
		return string(model.Unknown)
	}
	return string(it.Evidence)
}

// Outputs returns the runs that have output to show, newest first.
func (c HandoverCheck) Outputs() []HandoverRun {
	runs := slices.DeleteFunc(slices.Clone(c.Runs), func(run HandoverRun) bool { return run.Output == "" })
	slices.Reverse(runs)
	return runs
}
