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
	c := newClaims(a, style)
	// The user's words are sure of their share, and then get what the rest leaves over.
	reserved := len(style.quotes(a.Words, min(wordsShare, limit/2)))
	// Try long texts first, and shorten them if any entry would be left out.
	opening, rest, whole := c.compact(limit-reserved, 400)
	if !whole {
		opening, rest, _ = c.compact(limit-reserved, 120)
	}
	text := opening + style.quotes(a.Words, min(wordsCeiling, max(reserved, limit-len(opening+rest)))) + rest
	if len(text) > limit {
		text = plain.Cut(text, limit-1) + "\n"
	}
	return text
}

// compact renders the status, clipping each text to a multiple of unit bytes. The opening ends with the failures.
// whole is false if an entry is left out, or the first failure starts too late.
func (c claims) compact(limit, unit int) (opening, rest string, whole bool) {
	var head plain.Page
	head.Line("devstate session %s, generation %d: %s. A record of progress, not permission to act.", c.SessionID, c.Generation, c.headline())
	head.Field("Goal: ", plain.Enclosed("", plain.Clip(c.goal(), 3*unit), c.goalMark()))
	head.Field("Phase: ", plain.Clip(c.Phase, unit/2))
	head.Field("Next: ", plain.Enclosed("", plain.Clip(c.NextAction, 3*unit), c.nextMark()))
	for _, it := range c.Items {
		if c.active(it) && it.Progress != model.Done {
			head.Line("Now: %s", c.itemText(it, unit))
		}
	}

	rules, failures, doubtful := c.rules(), c.failures(unit), c.doubtful(unit)
	c.addElsewhere(failures, doubtful, unit)
	if len(failures.entries) > 0 {
		rules.ceiling = max(failureOffset-head.Len(), 1)
	}
	sections := slices.Concat([]*section{
		rules, failures, oneLine(300, policyLine(c.Guidance, 2*unit)), c.liveWork(unit), doubtful, c.wayBack(),
		projectRules(c.Guidance), oneLine(600, changesLine(c.Changes, unit)), c.earlierWork(unit),
	}, c.planSections(unit), c.plansElsewhere(unit))
	body, leftOut := fit(sections, limit-head.Len(), c.Command("status", "--full"))
	first := rules.String() + failures.String()
	return head.String() + first, body[len(first):], !leftOut && (len(failures.entries) == 0 || head.Len() < failureOffset)
}

func (c claims) itemText(it judge.Item, unit int) string {
	text := plain.Joined(", ", it.ID, plain.Clip(it.Summary, unit))
	return text + plain.Enclosed(" (", c.evidence(it, unit/2), ")")
}

// doneText names a finished item by its id. A todo also gets its summary, since its id is generated.
func (c claims) doneText(it judge.Item, unit int) string {
	name := it.ID
	if it.IsTodo {
		name += " " + plain.Clip(it.Summary, unit/2)
	}
	return fmt.Sprintf("%s (%s)", name, c.evidence(it, unit))
}

// rules lists the session's rules. They are never clipped, since half a rule may say the opposite.
func (c claims) rules() *section {
	s := &section{share: 800}
	for _, n := range c.notes(model.Rule) {
		s.add("rule", "Rule: "+plain.OneLine(n.Text)+aboutMark(n, plainText/4))
	}
	return s
}

func (c claims) checkEntry(check judge.Check, unit int) string {
	text := c.checkLine(withoutVariables(forTheAgent(check), c.sharedVariables()), c.At, unit)
	for _, r := range model.First(c.remediesBeside(c.Renewal, check), 2) {
		text += c.remedyLine(r.Label+": "+r.Command, unit)
	}
	return text
}

// sharedVariables returns the steering variables that every check has had, if there are several checks.
func (c claims) sharedVariables() (shared []string) {
	ran := slices.DeleteFunc(slices.Clone(c.Checks), func(check judge.Check) bool { return !check.Counts || check.Receipt == nil })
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
func (c claims) remedyLine(text string, unit int) string {
	if len(text) > 3*unit {
		text = "The command is in: " + c.Command("status", "--full")
	}
	return plain.Labelled("\n  ", text)
}

func (c claims) failures(unit int) *section {
	s := &section{share: 700}
	for _, p := range c.Problems {
		s.add("problem", c.problemLine(p, 2*unit))
	}
	for _, check := range c.Checks {
		if check.Counts && check.Verdict == model.Failed {
			s.add("check", c.checkEntry(check, unit))
		}
	}
	return s
}

func (c claims) liveWork(unit int) *section {
	s := &section{share: 400}
	for _, check := range c.Checks {
		if check.Running {
			s.add("check", c.checkEntry(check, unit))
		}
	}
	for _, it := range c.Items {
		if c.standing(it) == "delegated" && !c.active(it) {
			s.add("item", fmt.Sprintf("Delegated: %s, to %s %s: collect it, do not redo it", c.itemText(it, unit), plain.Clip(it.DelegatedTo, unit/2), plain.Ago(it.StartedAt, c.At)))
		}
	}
	for _, agent := range c.Subagents {
		s.add("sub-agent", subagentLine(agent, c.At))
	}
	for _, run := range c.harmlessUnrecorded() {
		s.add("run", c.problemLine(run, 2*unit))
	}
	for _, e := range slices.Backward(c.Effects) {
		s.add("once key", effectLine(e, c.At, unit))
	}
	return s
}

func (c claims) doubtful(unit int) *section {
	s := &section{share: 600}
	for _, f := range c.Files {
		if f.Verdict != model.Fresh {
			line, remedy := c.fileLine(f, unit)
			s.add("file", line+c.remedyLine(remedy, unit))
		}
	}
	files := s.entries
	s.entries = nil
	for _, check := range c.worstFirst() {
		if check.Counts && !check.Running && (check.Verdict == model.Stale || check.Verdict == model.Unknown || isQualifiedPass(check)) {
			s.add("check", c.checkEntry(check, unit))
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

// wayBack returns the line that renews every check, or a pointer to it if the line would crowd out the plan.
func (c claims) wayBack() *section {
	s := &section{share: 400}
	line := c.renewAll(c.Renewal, c.Checks)
	if len(line) > 2*s.share {
		line = "The line that renews all is in: " + c.Command("status")
	}
	s.addLine(line)
	return s
}

func (c claims) planSections(unit int) []*section {
	blockers, ready, later := &section{share: 300}, &section{share: 400}, &section{share: 100}
	lessons, other := &section{share: 400}, &section{share: 250}
	done := &section{share: 300, label: "Done: "}
	asked := c.addBlockers(blockers, unit)
	var soundlyDone []entry
	for _, it := range c.Items {
		switch standing := c.standing(it); {
		case standing == "done" && it.Unverified == "" && len(it.DroppedChecks) == 0 && (it.Evidence == model.Fresh || it.Evidence == model.NoEvidence):
			soundlyDone = append(soundlyDone, entry{noun: "item", text: c.doneText(it, unit)})
		case standing == "done":
			done.add("item", c.doneText(it, unit))
		case c.active(it) || asked[it.ID]:
		case standing == "blocked":
			blockers.add("item", "Blocked: "+c.itemText(it, unit))
		case standing == "started":
			ready.entries = slices.Insert(ready.entries, 0, entry{noun: "item", text: "Started: " + c.itemText(it, unit)})
		case standing == "ready":
			ready.add("item", "Ready: "+c.itemText(it, unit))
		case standing == "waiting":
			later.add("item", fmt.Sprintf("Later: %s, after %s", c.itemText(it, unit), plain.Cut(strings.Join(c.waitingFor(it), ", "), unit)))
		}
	}
	done.entries = append(done.entries, soundlyDone...)
	for _, n := range slices.Concat(c.notes(model.Plain), c.notes(model.Decision, model.DeadEnd)) {
		lessons.add("note", noteLabels[n.Kind]+": "+plain.Clip(n.Text, 2*unit)+aboutMark(n, unit/2))
	}
	slices.Reverse(lessons.entries)
	other.addLine(c.otherNotesLine(c.Guidance))
	other.addLine(plain.Labelled("All checks ran with ", plain.Cut(shellword.Join(c.sharedVariables()), unit)))
	for _, check := range c.worstFirst() {
		if check.Counts && (check.Verdict == model.Pending || check.Verdict == model.Fresh && !isQualifiedPass(check)) {
			other.add("check", c.checkEntry(check, unit))
		}
	}
	return []*section{blockers, ready, later, lessons, other, done}
}

// addBlockers adds the open questions to s. It returns the blocked items that it has shown with their question.
func (c claims) addBlockers(s *section, unit int) map[string]bool {
	blocked, asked := map[string]bool{}, map[string]bool{}
	for _, it := range c.Items {
		blocked[it.ID] = c.standing(it) == "blocked" && !c.active(it)
	}
	for _, q := range c.Questions {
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
