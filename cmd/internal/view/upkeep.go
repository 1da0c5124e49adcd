package view

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/upkeep"
)

// Validated is the answer of validate.
func Validated(a *judge.Assessment, style Style) string {
	var p plain.Page
	for _, problem := range a.Problems {
		p.Line("%s", style.problemLine(problem, unlimited))
	}
	if len(a.Problems) == 0 {
		p.Line("Session %s is whole at generation %d; its evidence: %s", a.SessionID, a.Generation, newSessionView(a, style).headline())
	}
	return p.String()
}

// Mismatches is the answer of reconcile.
func Mismatches(a *judge.Assessment) string {
	return cmp.Or(Diagnostics(a.Findings), "Everything matches\n")
}

// Recovered says what was damaged, and what was lost.
func Recovered(r *upkeep.Recovery) string {
	if !r.Changed {
		return Outcome(&r.Outcome)
	}
	var p plain.Page
	p.Line("Repaired (generation %d)", r.Generation)
	for _, damage := range r.Damage {
		p.Line("Damage: %s", plain.OneLine(damage))
	}
	for _, lost := range r.Lost {
		p.Line("Lost: %s", plain.OneLine(lost))
	}
	if len(r.Lost) == 0 {
		p.Line("Nothing was lost")
	}
	p.Field("The damaged files are kept in ", plain.OneLine(r.KeptIn))
	return p.String()
}

// Collected is the answer of gc.
func Collected(c *upkeep.Collection) string {
	verb := "Removed"
	if c.DryRun {
		verb = "Would remove"
	}
	size := fmt.Sprintf("%.1f MiB", float64(c.Bytes)/(1<<20))
	if c.Bytes < 1<<20 {
		size = plain.Plural(int(c.Bytes), "byte")
	}
	return fmt.Sprintf("%s %s, %s%s\n", verb, plain.Plural(c.Files, "file"), size, plain.Labelled("; sessions: ", strings.Join(c.Sessions, ", "))) +
		Diagnostics(c.Remarks)
}
