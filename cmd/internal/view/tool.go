package view

import (
	"slices"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/review"
)

// These functions word the answers of MCP tools. They are short, since an answer enters the agent's context whole.

// ToolRefusal is Refusal for a caller that may have no shell.
func ToolRefusal(err error, style Style) string {
	switch {
	case fault.Has(err, fault.StateAbsent):
		return plain.OneLine(fault.Of(err).Message) + ". To begin it, call update with a goal, or add, or note."
	case judge.GateOf(err) != nil:
		return Refusal(err, style) + "\nThese commands are for your own shell, at the top of the project. No tool runs one."
	}
	return Refusal(err, style)
}

// FewNotes is Notes for the newest 30 notes. Long notes are cut, except rules.
func FewNotes(found []review.FoundNote, problems []fault.Diagnostic, style Style) string {
	const notesShown, textBytes, problemsShown = 30, 1000, 5
	shown := slices.Clone(model.First(found, notesShown))
	for i, n := range shown {
		if n.Kind != model.Rule { // half a rule may say the opposite
			shown[i].Text = plain.Cut(n.Text, textBytes)
		}
	}
	text := Notes(shown, model.First(problems, problemsShown), style)
	if more := len(found) - len(shown); more > 0 {
		text += plain.Plural(more, "older note") + " left out: give more words.\n"
	}
	return text
}

// EndOfRun is Run with the last lines of each stream.
func EndOfRun(run review.Run, style Style) string {
	whole := run.Stdout + run.Stderr
	run.Stdout = string(Tail([]byte(run.Stdout)))
	run.Stderr = string(Tail([]byte(run.Stderr)))
	if run.Stdout+run.Stderr == whole {
		return Run(&run, style)
	}
	return Run(&run, style) + "All of it: " + style.Command("show", run.Receipt.ID) + "\n"
}
