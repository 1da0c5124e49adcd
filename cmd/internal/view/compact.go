package view

import (
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/shellword"
	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// CompactLimit is the size, in bytes, of the compact status.
const CompactLimit = 4096

// failureOffset is the latest byte at which the first failure may start, since some hosts show only 2 KB.
const failureOffset = 1600

// Compact is the status for an agent that remembers nothing, in at most limit bytes. A limit
// far below CompactLimit leaves room for little but the first lines.
func Compact(a *judge.Assessment, style Style, limit int) string {
	style.Color = false
	v := newSessionView(a, style)
	// Reserve a share for the user's words. They also get whatever room the rest leaves unused.
	reserved := len(style.quotes(a.Words, min(wordsShare, limit/2)))
	// Try long texts first, and shorten them if any entry would be left out.
	opening, rest, whole := v.compact(limit-reserved, 400)
	if !whole {
		opening, rest, _ = v.compact(limit-reserved, 120)
	}
	text := opening + style.quotes(a.Words, min(wordsCeiling, max(reserved, limit-len(opening+rest)))) + rest
	if len(text) > limit {
		text = plain.Cut(text, limit-1) + "\n"
	}
	return text
}

// compact renders the status, clipping each text to a multiple of unit bytes. The opening ends with the failures.
// whole is false if an entry is left out, or the first failure starts too late.
func (v sessionView) compact(limit, unit int) (opening, rest string, whole bool) {
	var head plain.Page
	head.Line("devstate session %s, generation %d: %s. A record of progress, not permission to act.", v.SessionID, v.Generation, v.headline())
	head.Field("Goal: ", plain.Enclosed("", plain.Clip(v.goal(), 3*unit), v.goalMark()))
	head.Field("Phase: ", plain.Clip(v.Phase, unit/2))
	head.Field("Next: ", plain.Enclosed("", plain.Clip(v.NextAction, 3*unit), v.nextMark()))
	for _, it := range v.Items {
		if v.active(it) && it.Progress != model.Done {
			head.Line("Now: %s", v.itemText(it, unit))
		}
	}

	rules, failures, doubtful := v.rules(), v.failures(unit), v.doubtful(unit)
	v.addElsewhere(failures, doubtful, unit)
	if len(failures.entries) > 0 {
		rules.ceiling = max(failureOffset-head.Len(), 1)
	}
	sections := slices.Concat([]*section{
		rules, failures, oneLine(300, policyLine(v.Guidance, 2*unit)), v.liveWork(unit), doubtful, v.rerunLine(),
		projectRules(v.Guidance), oneLine(600, changesLine(v.Changes, unit)), v.earlierWork(unit),
	}, v.planSections(unit), v.plansElsewhere(unit))
	body, leftOut := fit(sections, limit-head.Len(), v.Command("status", "--full"))
	first := rules.String() + failures.String()
	return head.String() + first, body[len(first):], !leftOut && (len(failures.entries) == 0 || head.Len() < failureOffset)
}

func (v sessionView) itemText(it judge.Item, unit int) string {
	text := plain.Joined(", ", it.ID, plain.Clip(it.Summary, unit))
	return text + plain.Enclosed(" (", v.evidence(it, unit/2), ")")
}

// doneText names a finished item by its id. A todo also gets its summary, since its id is generated.
func (v sessionView) doneText(it judge.Item, unit int) string {
	name := it.ID
	if it.IsTodo {
		name += " " + plain.Clip(it.Summary, unit/2)
	}
	return fmt.Sprintf("%s (%s)", name, v.evidence(it, unit))
}

// rules lists the session's rules. They are never clipped, since half a rule may say the opposite.
func (v sessionView) rules() *section {
	s := &section{share: 800}
	for _, n := range v.notes(model.Rule) {
		s.add("rule", "Rule: "+plain.OneLine(n.Text)+aboutMark(n, plainText/4))
	}
	return s
}

func (v sessionView) checkEntry(check judge.Check, unit int) string {
	text := v.checkLine(withoutVariables(forTheAgent(check), v.sharedVariables()), v.At, unit)
	for _, r := range model.First(v.remediesBeside(v.Renewal, check), 2) {
		text += v.remedyLine(r.Label+": "+r.Command, unit)
	}
	return text
}

// sharedVariables returns the steering variables that every check has had, if there are several checks.
func (v sessionView) sharedVariables() (shared []string) {
	ran := slices.DeleteFunc(slices.Clone(v.Checks), func(check judge.Check) bool { return !check.Counts || check.Receipt == nil })
	if len(ran) < 2 {
		return nil
	}
	for _, variable := range ran[0].Receipt.Environment {
		if !slices.ContainsFunc(ran, func(check judge.Check) bool { return !slices.Contains(check.Receipt.Environment, variable) }) {
			shared = append(shared, variable)
		}
	}
	return shared
}

// withoutVariables keeps some variables from being shown beside a check.
func withoutVariables(check judge.Check, variables []string) judge.Check {
	if check.Receipt != nil && variables != nil {
		check.Receipt = new(*check.Receipt)
		check.Receipt.Environment = slices.DeleteFunc(slices.Clone(check.Receipt.Environment), func(v string) bool { return slices.Contains(variables, v) })
	}
	return check
}

// remedyLine indents a remedy. It points to status --full for a long command, since half a command could still be pasted.
func (v sessionView) remedyLine(text string, unit int) string {
	if len(text) > 3*unit {
		text = "The command is in: " + v.Command("status", "--full")
	}
	return plain.Labelled("\n  ", text)
}

func (v sessionView) failures(unit int) *section {
	s := &section{share: 700}
	for _, p := range v.Problems {
		s.add("problem", v.problemLine(p, 2*unit))
	}
	for _, check := range v.Checks {
		if check.Counts && check.Verdict == model.Failed {
			s.add("check", v.checkEntry(check, unit))
		}
	}
	return s
}

func (v sessionView) liveWork(unit int) *section {
	s := &section{share: 400}
	for _, check := range v.Checks {
		if check.Running {
			s.add("check", v.checkEntry(check, unit))
		}
	}
	for _, it := range v.Items {
		if v.standing(it) == "delegated" && !v.active(it) {
			s.add("item", "Delegated: "+v.itemText(it, unit)+", "+v.delegation(it, unit/2))
		}
	}
	for _, agent := range v.Subagents {
		s.add("sub-agent", subagentLine(agent, v.At))
	}
	for _, run := range v.harmlessUnrecorded() {
		s.add("run", v.problemLine(run, 2*unit))
	}
	for _, e := range slices.Backward(v.Effects) {
		s.add("once key", effectLine(e, v.At, unit))
	}
	return s
}

func (v sessionView) doubtful(unit int) *section {
	s := &section{share: 600}
	for _, f := range v.Files {
		if f.Verdict != model.Fresh {
			line, remedy := v.fileLine(f, unit)
			s.add("file", line+v.remedyLine(remedy, unit))
		}
	}
	files := s.entries
	s.entries = nil
	for _, check := range v.worstFirst() {
		if check.Counts && !check.Running && (check.Verdict == model.Stale || check.Verdict == model.Unknown || isQualifiedPass(check)) {
			s.add("check", v.checkEntry(check, unit))
		}
	}
	// A changed authority may void the plan itself, so the first file comes before the checks.
	s.entries = slices.Concat(files[:min(len(files), 1)], s.entries, files[min(len(files), 1):])
	return s
}

// isQualifiedPass reports whether a FRESH check has a warning, and so is listed with the doubtful checks.
func isQualifiedPass(c judge.Check) bool {
	return c.Verdict == model.Fresh && c.HasRemark(model.TestsWeakened, model.ToolchainChanged)
}

// rerunLine returns the line that renews every check, or a pointer to it if the line would crowd out the plan.
func (v sessionView) rerunLine() *section {
	s := &section{share: 400}
	line := v.renewAll(v.Renewal, v.Checks)
	if len(line) > 2*s.share {
		line = "The line that renews all is in: " + v.Command("status")
	}
	s.addLine(line)
	return s
}

func (v sessionView) planSections(unit int) []*section {
	blockers, ready, later := &section{share: 300}, &section{share: 400}, &section{share: 100}
	lessons, other := &section{share: 400}, &section{share: 250}
	done := &section{share: 300, label: "Done: "}
	asked := v.addBlockers(blockers, unit)
	var soundlyDone []entry
	for _, it := range v.Items {
		switch standing := v.standing(it); {
		case standing == "done" && it.Unverified == "" && len(it.DroppedChecks) == 0 && (it.Evidence == model.Fresh || it.Evidence == model.NoEvidence):
			soundlyDone = append(soundlyDone, entry{noun: "item", text: v.doneText(it, unit)})
		case standing == "done":
			done.add("item", v.doneText(it, unit))
		case v.active(it) || asked[it.ID]:
		case standing == "blocked":
			blockers.add("item", "Blocked: "+v.itemText(it, unit))
		case standing == "started":
			ready.entries = slices.Insert(ready.entries, 0, entry{noun: "item", text: "Started: " + v.itemText(it, unit)})
		case standing == "ready":
			ready.add("item", "Ready: "+v.itemText(it, unit))
		case standing == "waiting":
			later.add("item", fmt.Sprintf("Later: %s, after %s", v.itemText(it, unit), plain.Cut(strings.Join(v.waitingFor(it), ", "), unit)))
		}
	}
	done.entries = append(done.entries, soundlyDone...)
	for _, n := range slices.Concat(v.notes(model.Plain), v.notes(model.Decision, model.DeadEnd)) {
		lessons.add("note", noteLabels[n.Kind]+": "+plain.Clip(n.Text, 2*unit)+aboutMark(n, unit/2))
	}
	slices.Reverse(lessons.entries)
	other.addLine(v.otherNotesLine(v.Guidance))
	other.addLine(plain.Labelled("All checks ran with ", plain.Cut(shellword.Join(v.sharedVariables()), unit)))
	for _, check := range v.worstFirst() {
		if check.Counts && (check.Verdict == model.Pending || check.Verdict == model.Fresh && !isQualifiedPass(check)) {
			other.add("check", v.checkEntry(check, unit))
		}
	}
	return []*section{blockers, ready, later, lessons, other, done}
}

// addBlockers adds the open questions to s. It returns the blocked items that it has shown with their question.
func (v sessionView) addBlockers(s *section, unit int) map[string]bool {
	blocked, asked := map[string]bool{}, map[string]bool{}
	for _, it := range v.Items {
		blocked[it.ID] = v.standing(it) == "blocked" && !v.active(it)
	}
	for _, q := range v.Questions {
		text := plain.Joined(" ", plain.Clip(q.Summary, 3*unit/2), plain.Labelled("Until: ", plain.Clip(q.Until, unit)))
		if len(q.ItemIDs) == 1 && blocked[q.ItemIDs[0]] && !asked[q.ItemIDs[0]] {
			asked[q.ItemIDs[0]] = true
			s.add("item", fmt.Sprintf("Blocked: %s, %s", q.ItemIDs[0], text))
		} else {
			s.add("question", "Open question: "+text)
		}
	}
	return asked
}
