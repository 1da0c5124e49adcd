package view

import (
	"fmt"

	"example.com/devstate.git/state"
)

// Refusal is a refusal's cause and its way out, without a final line end.
func Refusal(r *state.Refusal, style Style) string {
	text := OneLine(r.Message)
	if r.Gate != nil {
		text += ":\n" + Unmet(r.Gate, style)
	}
	if r.Remedy != nil {
		text += "\n  Try: " + style.Command(r.Remedy...)
	}
	return text
}

// Unmet lists all that keeps a gate closed, each with its commands, without a final line end.
func Unmet(g *state.Gate, style Style) string {
	var lines []string
	for _, p := range g.Problems {
		switch p.Code {
		case "NO_CHECK":
			lines = append(lines, "  "+OneLine(p.Summary),
				"    To add one: "+style.Command("verify", "--item", "ID", "--", "CMD")+", then "+style.Command("done", "ID"))
		default:
			lines = append(lines, "  "+style.problemLine(p, unlimited))
		}
	}
	for _, c := range g.Checks {
		lines = append(lines, style.checkWithRemedies(c, g.At, "  "))
		switch {
		case c.Required || c.Running:
		case g.ItemID != "":
			lines = append(lines, "    If it no longer applies: "+style.Command("drop", "--check", c.ID, "--item", g.ItemID))
		default:
			lines = append(lines, "    If it no longer applies: "+style.Command("drop", "--check", c.ID))
		}
	}
	for _, it := range g.Items {
		what := "is not done"
		if it.Unverified != "" {
			what = "was done unverified (" + Clip(it.Unverified, plainText) + ")"
		}
		lines = append(lines, fmt.Sprintf("  %s %s: %s", it.ID, what, Clip(it.Summary, plainText)), "    To end it: "+style.Command("done", it.ID))
	}
	if g.ItemID != "" {
		lines = append(lines, "  To override, visibly: "+style.Command("done", g.ItemID, "--unverified", "WHY"))
	}
	return joined("\n", lines...)
}

// Gate is the answer of check.
func Gate(g *state.Gate, style Style) string {
	if !g.Open() {
		return "Unmet:\n" + Unmet(g, style) + "\n"
	}
	var p page
	p.line("Every check that counts holds:")
	for _, c := range g.Met {
		p.line("  %s", style.checkLine(c, g.At, unlimited/4))
	}
	return p.String()
}
