package view

import (
	"fmt"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/judge"
)

// Outcome is the answer of a write: one line, the checks that the write relied on, and its remarks.
func Outcome(o *state.Outcome, evidence ...judge.Check) string {
	var p plain.Page
	generation := fmt.Sprintf(" (generation %d)", o.Generation)
	if o.Generation == 0 { // a write to the project has no generation
		generation = ""
	}
	if o.Changed {
		p.Line("%s%s", plain.Clip(o.Event.Summary, 2*plainText), generation)
	} else {
		p.Line("No change: %s%s", plain.Clip(o.Event.Summary, plainText), generation)
	}
	for _, c := range evidence {
		p.Line("  %s", Style{}.checkLine(c, o.Event.At, plainText))
	}
	return p.String() + Diagnostics(o.Remarks)
}

// Created is the answer of init.
func Created(o *state.Outcome, project string) string {
	return Outcome(o) + "project: " + plain.OneLine(project) + "\n"
}

// Adopted is the answer of adopt.
func Adopted(o *state.Outcome, style Style) string {
	return Outcome(o) + "To see what holds here: " + style.Command("status", "--compact") + "\n"
}
