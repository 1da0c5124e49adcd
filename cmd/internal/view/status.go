package view

import (
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// Limits of the status without --full: items, notes, and bytes of a text.
const (
	plainItems = 40
	plainNotes = 10
	plainText  = 300
)

// A statusPage is the status for a person.
type statusPage struct {
	sessionView
	plain.Page
	full    bool
	leftOut []string
}

// Status is the assessment for a person. Unless full is set, long lists and texts are cut.
func Status(a *judge.Assessment, style Style, full bool) string {
	p := statusPage{sessionView: newSessionView(a, style), full: full}
	p.Line("%s, generation %d: %s", p.paint(bold, "Session "+a.SessionID), a.Generation, p.headline())
	for _, problem := range a.Problems {
		p.Line("%s", p.problemLine(problem, unlimited))
	}
	p.Field("", policyLine(a.Guidance, unlimited))
	p.Field("Goal:  ", plain.Enclosed("", p.text(p.goal(), "       "), p.goalMark()))
	p.Field("Phase: ", p.text(a.Phase, "       "))
	p.Field("Next:  ", plain.Enclosed("", p.text(a.NextAction, "       "), p.nextMark()))
	if a.Origin != nil {
		p.Line("From:  session %s, adopted %s", plain.OneLine(a.Origin.SessionID), plain.Ago(a.Origin.AdoptedAt, a.At))
	}
	p.Field("", changesLine(a.Changes, plainText))
	p.Field("\n", strings.TrimSuffix(p.quotes(a.Words, wordsCeiling), "\n"))
	p.list("Rules", p.noteLines(p.notes(model.Rule)))
	p.list(projectRulesTitle, p.projectRuleLines())
	p.list(fmt.Sprintf("Plan, %d of %d done", a.Counts[model.Done], len(a.Items)), p.itemLines())
	p.list("Checks", p.checkLines())
	p.list("This chat in other projects", p.elsewhereLines(a.Elsewhere, true))
	var earlier []string
	for _, chat := range a.Earlier {
		earlier = append(earlier, "  "+strings.ReplaceAll(p.earlierChat(chat, plainText), "\n", "\n  "))
	}
	p.list("Other chats of this work", earlier)
	p.list("Files", p.fileLines())
	p.list("Open questions", p.questionLines())
	p.list("Other work", p.workLines())
	notes := p.notes(model.Decision, model.DeadEnd, model.Plain)
	if !full && len(notes) > plainNotes {
		p.leftOut, notes = append(p.leftOut, plain.Plural(len(notes)-plainNotes, "older note")), notes[len(notes)-plainNotes:]
	}
	p.list("Notes", p.noteLines(notes))
	p.Field("\n", p.otherNotesLine(a.Guidance))
	if len(p.leftOut) > 0 {
		p.Line("\n%s: %s", strings.Join(p.leftOut, ", "), p.Command("status", "--full"))
	}
	return p.String()
}

// text formats a user's text. Lines after the first start with "|", so that they cannot pass for devstate's.
func (p *statusPage) text(text, margin string) string {
	if !p.full {
		text = plain.Cut(text, plainText)
	}
	return plain.Block(text, margin+"| ")
}

func (p *statusPage) list(title string, lines []string) {
	if len(lines) > 0 {
		p.Line("\n%s\n%s", p.paint(bold, title), strings.Join(lines, "\n"))
	}
}

func (p *statusPage) itemLines() (lines []string) {
	items := p.Items
	if !p.full && len(items) > plainItems {
		// Keep the urgent items and the first unfinished others, in plan order.
		urgent := func(it judge.Item) bool {
			return it.Progress == model.InProgress || it.Progress == model.Blocked ||
				it.Progress == model.Done && it.Evidence != model.Fresh && it.Evidence != model.NoEvidence
		}
		room := plainItems / 2
		items = slices.DeleteFunc(slices.Clone(items), func(it judge.Item) bool {
			if !urgent(it) && it.Progress != model.Done {
				room--
				return room < 0
			}
			return !urgent(it)
		})
		if more := len(p.Items) - len(items); more > 0 {
			p.leftOut = append(p.leftOut, plain.Plural(more, "more item"))
		}
	}
	width := 0
	for _, it := range items {
		width = max(width, min(len(it.ID), 20))
	}
	colors := map[string]string{"active": bold, "blocked": yellow, "delegated": cyan, "waiting": faint}
	for _, it := range items {
		standing := p.paint(colors[p.standing(it)], fmt.Sprintf("%-9s", p.standing(it)))
		line := fmt.Sprintf("  %s %-*s  %s", standing, width, it.ID, p.text(it.Summary, "    "))
		lines = append(lines, line+plain.Enclosed("  (", p.itemDetail(it), ")"))
	}
	return lines
}

func (v sessionView) itemDetail(it judge.Item) string {
	delegated := ""
	if it.DelegatedTo != "" {
		delegated = v.delegation(it, unlimited)
	}
	return plain.Joined("; ", v.evidence(it, unlimited), delegated, plain.Labelled("after ", strings.Join(v.waitingFor(it), ", ")))
}

func (p *statusPage) checkLines() (lines []string) {
	for _, check := range p.worstFirst() {
		if check.Counts || check.Running {
			lines = append(lines, p.checkWithRemedies(check, p.Renewal, p.At))
		}
		if p.full && check.Counts && check.ChangedCount > 1 {
			lines = append(lines, "    Changed: "+plain.OneLine(strings.Join(check.ChangedPaths, ", ")))
		}
	}
	if all := p.renewAll(p.Renewal, p.Checks); all != "" {
		lines = append(lines, "  "+all)
	}
	isCovered := func(c judge.Check) bool { return c.CoveredBy != nil }
	return slices.Concat(lines, p.asideLines("Covered by a later pass", isCovered), p.asideLines("Debugging runs, which do not count", isDebugging))
}

// asideLines tallies the checks that keep selects, and lists them if they are few or --full is given.
func (p *statusPage) asideLines(title string, keep func(judge.Check) bool) (lines []string) {
	const few = 5
	for _, check := range p.worstFirst() {
		if keep(check) {
			lines = append(lines, "    "+p.checkLine(check, p.At, unlimited/4))
		}
	}
	if len(lines) == 0 {
		return nil
	}
	if !p.full && len(lines) > few {
		lines = nil
	}
	return slices.Insert(lines, 0, "  "+title+": "+p.tally(keep))
}

func (p *statusPage) fileLines() (lines []string) {
	for _, f := range p.Files {
		line, remedy := p.fileLine(f, unlimited)
		lines = append(lines, "  "+line+plain.Labelled("\n    ", remedy))
	}
	return lines
}

func (p *statusPage) questionLines() (lines []string) {
	for _, q := range p.Questions {
		lines = append(lines, "  "+plain.Joined("  ", q.ID, p.text(q.Summary, "    "), plain.Labelled("Until: ", p.text(q.Until, "    ")),
			plain.Labelled("Affects: ", strings.Join(q.ItemIDs, ", "))))
	}
	return lines
}

func (v sessionView) workLines() (lines []string) {
	for _, agent := range v.Subagents {
		lines = append(lines, "  "+subagentLine(agent, v.At))
	}
	for _, run := range v.harmlessUnrecorded() {
		lines = append(lines, "  "+v.problemLine(run, unlimited))
	}
	for _, e := range v.Effects {
		lines = append(lines, "  "+effectLine(e, v.At, unlimited))
	}
	return lines
}

func (p *statusPage) projectRuleLines() []string {
	rules := p.ProjectRules
	if !p.full && len(rules) > plainNotes {
		p.leftOut = append(p.leftOut, plain.Plural(len(rules)-plainNotes, "more project rule"))
		rules = rules[:plainNotes]
	}
	return p.noteLines(rules)
}

func (p *statusPage) noteLines(notes []judge.Note) (lines []string) {
	for _, n := range notes {
		text := noteLabels[n.Kind] + ": " + p.text(n.Text, "    ")
		if n.Kind == model.Rule {
			text = plain.Block(n.Text, "    | ")
		}
		lines = append(lines, fmt.Sprintf("  %s  %s", p.paint(faint, plain.OneLine(n.ID)), text+aboutMark(n, plainText)))
	}
	return lines
}

// Line is the status in one short line, for a prompt or a status bar.
func Line(a *judge.Assessment, style Style) string {
	if a == nil {
		return ""
	}
	v := newSessionView(a, style)
	narrowed := ""
	if slices.ContainsFunc(a.Checks, func(check judge.Check) bool { return check.HasRemark(model.OnlyNarrowed) }) {
		narrowed = "only some tests"
	}
	return "devstate: " + plain.Joined(", ", v.headline(), narrowed) + "\n"
}
