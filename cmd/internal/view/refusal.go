package view

import (
	"errors"
	"fmt"

	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
)

// Refusal is a refusal's cause and its way out, without a final line end.
func Refusal(err error, style Style) string {
	r := fault.Of(err)
	text := plain.OneLine(r.Message)
	if gate := state.GateOf(err); gate != nil {
		text += ":\n" + Unmet(gate, style)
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

// Unmet lists all that keeps a gate closed, each with its commands, without a final line end.
func Unmet(g *state.Gate, style Style) string {
	var lines []string
	for _, p := range g.Problems {
		switch p.Code {
		case fault.NoCheck:
			lines = append(lines, "  "+plain.OneLine(p.Summary),
				"    To add one: "+style.Command("verify", "--item", "ID", "--", "CMD")+", then "+style.Command("done", "ID"))
		default:
			lines = append(lines, "  "+style.problemLine(p, unlimited))
		}
	}
	for _, c := range g.Checks {
		lines = append(lines, style.unmetCheck(g, c))
	}
	lines = append(lines, plain.Labelled("  ", style.renewAll(g.Renewal, g.Checks)))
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

func (s Style) unmetCheck(g *state.Gate, c state.Check) string {
	text := s.checkWithRemedies(c, g.Renewal, g.At, "  ")
	drop := []string{"drop", "--check", c.ID}
	switch {
	case c.Required || c.Running || renewal(g.Renewal).spares(c.ID):
		return text
	case g.ItemID != "":
		drop = append(drop, "--item", g.ItemID)
	}
	return text + "\n    If it no longer applies: " + s.Command(drop...)
}

// Gate is the answer of check. The result of a closed gate gets the text as its diagnostic's.
func Gate(gate ops.Answer[*state.Gate], style Style) (ops.Result, string) {
	g := gate.Value
	if !g.Open() {
		text := "Unmet:\n" + Unmet(g, style)
		gate.Diagnostics[0].Summary = text
		gate.Data = ops.GateData{Gate: g, Renew: style.RenewalLine(g.Renewal)}
		return gate.Result, text + "\n" + Diagnostics(gate.Diagnostics[1:])
	}
	var p plain.Page
	p.Line("Every check that counts holds:")
	for _, c := range g.Met {
		p.Line("  %s", style.checkLine(c, g.At, unlimited/4))
	}
	return gate.Result, p.String() + Diagnostics(gate.Diagnostics)
}
