package view

import "example.com/devstate.git/state"

// Outcome is how a write answers: one line, and the evidence that it rested on.
func Outcome(o *state.Outcome) string {
	var p page
	if o.Changed {
		p.line("%s (generation %d)", Clip(o.Event.Summary, 2*plainText), o.Generation)
	} else {
		p.line("No change: %s (generation %d)", Clip(o.Event.Summary, plainText), o.Generation)
	}
	for _, c := range o.Evidence {
		p.line("  %s", Style{}.checkLine(c, o.Event.At, plainText))
	}
	return p.String()
}
