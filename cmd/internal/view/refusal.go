package view

import (
	"errors"
	"fmt"
	"slices"

	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// Refusal words an error's cause and remedy, without a final newline.
func Refusal(err error, style Style) string {
	r := fault.Of(err)
	text := plain.OneLine(r.Message)
	if gate := judge.GateOf(err); gate != nil {
		text += ":\n" + unmet(gate, style)
	}
	if r.Remedy != nil {
		text += "\n  Try: " + style.Command(r.Remedy...)
	}
	recent := ""
	if unknown, ok := errors.AsType[*ops.UnknownSession](err); ok {
		recent = recentSessions(unknown.Recent, style.Now)
	}
	switch {
	case recent == "":
	case r.Code == fault.SessionAmbiguous:
		text += ". Recent sessions: " + recent
	default:
		text += fmt.Sprintf("\n  Recent sessions: %s. Read one with --session ID, or continue it: %s", recent, style.Command("adopt", "ID"))
	}
	return text
}

// unmet lists all that keeps a gate closed, each with its remedies, without a final newline.
func unmet(g *judge.Gate, style Style) string {
	var lines []string
	for _, p := range g.Problems {
		if p.Code == fault.NoCheck {
			lines = append(lines, "  "+plain.OneLine(p.Summary),
				"    To add one: "+style.Command("verify", "--item", "ID", "--", "CMD")+", then "+style.Command("done", "ID"))
		} else {
			lines = append(lines, "  "+style.problemLine(p, unlimited))
		}
	}
	for _, c := range g.Checks {
		lines = append(lines, style.unmetCheck(g, c))
	}
	lines = append(lines, plain.Labelled("  ", style.renewAll(g.Renewal, g.Checks)))
	lines = append(lines, style.elsewhereLines(g.Elsewhere, false)...)
	for _, it := range g.Items {
		what := "is not done"
		if it.Unverified != "" {
			what = "was done unverified (" + plain.Clip(it.Unverified, plainText) + ")"
		}
		lines = append(lines, fmt.Sprintf("  %s %s: %s", it.ID, what, plain.Clip(it.Summary, plainText)), "    To end it: "+style.Command("done", it.ID))
	}
	if g.ItemID != "" {
		lines = append(lines, "  To override, visibly: "+style.Command("done", g.ItemID, "--unverified", "WHY"))
	}
	return plain.Joined("\n", lines...)
}

func (s Style) unmetCheck(g *judge.Gate, c judge.Check) string {
	text := s.checkWithRemedies(c, g.Renewal, g.At)
	drop := []string{"drop", "--check", c.ID}
	switch {
	case c.Required || c.Running || renewal(g.Renewal).spares(c.ID):
		return text
	case g.ItemID != "":
		drop = append(drop, "--item", g.ItemID)
	}
	return text + "\n    If it no longer applies: " + s.Command(drop...)
}

// ClosedGate says why devstate check fails, without a final newline.
func ClosedGate(g *judge.Gate, style Style) string { return "Unmet:\n" + unmet(g, style) }

// Checked is the answer of devstate check.
func Checked(a *judge.Assessment, style Style) string {
	var p plain.Page
	if a.Gate.Open() {
		p.Line("Every check that counts holds%s:", restsOn(a.Gate.Met))
		for _, c := range a.Gate.Met {
			p.Line("  %s", style.checkLine(c, a.At, unlimited/4))
		}
		for _, line := range style.elsewhereLines(a.Elsewhere, true) {
			p.Line("%s", line)
		}
	} else {
		p.Line("%s", ClosedGate(a.Gate, style))
	}
	if a.PolicyChange != nil {
		p.Line("%s", plain.OneLine(a.PolicyChange.Summary))
	}
	return p.String()
}

// restsOn qualifies a green answer.
func restsOn(met []judge.Check) (text string) {
	has := func(code model.RemarkCode) bool {
		return slices.ContainsFunc(met, func(c judge.Check) bool { return c.HasRemark(code) })
	}
	if has(model.OnlyNarrowed) {
		text += ", but only narrowed tests have run"
	}
	if has(model.LeftUncommitted) {
		text += ", but not on what is committed"
	}
	return text
}
