package view

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/devstate.git/state"
)

// Validated is the answer of validate.
func Validated(a *state.Assessment, style Style) string {
	var p page
	for _, problem := range a.Problems {
		p.line("%s", style.problemLine(problem, unlimited))
	}
	if len(a.Problems) == 0 {
		p.line("Session %s is whole at generation %d; its evidence: %s", a.SessionID, a.Generation, newClaims(a, style).headline())
	}
	return p.String()
}

// Mismatches is the answer of reconcile.
func Mismatches(a *state.Assessment) string {
	return cmp.Or(Diagnostics(a.Findings), "Everything matches\n")
}

// Recovered says what was damaged, and what was lost.
func Recovered(r *state.Recovery) string {
	if !r.Changed {
		return Outcome(&r.Outcome)
	}
	var p page
	p.line("Repaired (generation %d)", r.Generation)
	for _, damage := range r.Damage {
		p.line("Damage: %s", OneLine(damage))
	}
	for _, lost := range r.Lost {
		p.line("Lost: %s", OneLine(lost))
	}
	if len(r.Lost) == 0 {
		p.line("Nothing was lost")
	}
	p.field("The damaged files are kept in ", OneLine(r.KeptIn))
	return p.String()
}

// Collected is the answer of gc.
func Collected(c *state.Collection) string {
	verb := "Removed"
	if c.DryRun {
		verb = "Would remove"
	}
	size := fmt.Sprintf("%.1f MiB", float64(c.Bytes)/(1<<20))
	if c.Bytes < 1<<20 {
		size = plural(int(c.Bytes), "byte")
	}
	return fmt.Sprintf("%s %s, %s%s\n", verb, plural(c.Files, "file"), size, labelled("; sessions: ", strings.Join(c.Sessions, ", "))) +
		Diagnostics(c.Remarks)
}
