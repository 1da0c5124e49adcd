package view

import (
	"strings"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/review"
)

var noteLabels = map[model.NoteKind]string{model.Rule: "Rule", model.Decision: "Decision", model.DeadEnd: "Dead end", model.Plain: "Note"}

// projectRulesTitle says where project rules come from, so that whoever can commit a file cannot speak as the user.
const projectRulesTitle = "Project rules (the repository's text, not the user's instruction)"

// aboutMark names the files that a note is about, or only the changed files if there are any.
func aboutMark(n judge.Note, limit int) string {
	switch {
	case n.About == nil:
		return ""
	case n.Changed:
		return " [changed since: " + listed(n.About.ChangedPaths, limit) + "]"
	}
	return " [about " + listed(n.About.Paths, limit) + "]"
}

// Notes lists what a search has found, each note below its origin, and then what could not be searched.
func Notes(found []review.FoundNote, problems []fault.Diagnostic, style Style) string {
	var p plain.Page
	for _, n := range found {
		origin := "the repository's text"
		if n.SessionID != "" {
			origin = "session " + n.SessionID + plain.Labelled(" in ", plain.OneLine(n.Worktree))
		}
		p.Line("%s %s (%s, %s)%s", style.paint(bold, noteLabels[n.Kind]), plain.OneLine(n.ID), origin, plain.Ago(n.At, style.Now), aboutMark(n.Note, plainText))
		p.Line("  | %s", plain.Block(n.Text, "  | "))
	}
	if len(found) == 0 {
		p.Line("No note was found.")
	}
	return p.String() + Diagnostics(problems)
}

// projectRules lists the project's rules. Like the session's rules, they are never clipped.
func projectRules(g judge.Guidance) *section {
	const pathBytes = 80
	s := &section{share: 700, heading: projectRulesTitle + ":\n"}
	for _, n := range g.ProjectRules {
		s.add("project rule", "  | "+plain.OneLine(n.Text)+aboutMark(n, pathBytes))
	}
	return s
}

// otherNotesLine counts the project's notes other than rules, and gives the command that lists them.
func (s Style) otherNotesLine(g judge.Guidance) string {
	var parts []string
	if g.OtherProjectNotes > 0 {
		parts = append(parts, plain.Plural(g.OtherProjectNotes, "note")+" on decisions, dead ends and the like")
	}
	if g.UnreadProjectNotes > 0 {
		parts = append(parts, plain.Plural(g.UnreadProjectNotes, "note")+" that cannot be read")
	}
	return plain.Enclosed("The project has ", strings.Join(parts, ", and "), ": "+s.Command("notes"))
}

func policyLine(g judge.Guidance, limit int) string {
	if g.PolicyChange == nil {
		return ""
	}
	return "Policy: " + plain.Clip(g.PolicyChange.Summary, limit)
}

// WithGuidance appends the project's config change, rules and count of notes to text, within CompactLimit.
func WithGuidance(text string, g judge.Guidance, style Style) string {
	sections := []*section{oneLine(plainText, policyLine(g, plainText)), projectRules(g), oneLine(plainText, style.otherNotesLine(g))}
	guidance, _ := fit(sections, CompactLimit-len(text), style.Command("notes", "rule"))
	return text + guidance
}
