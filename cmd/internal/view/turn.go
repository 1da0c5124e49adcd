package view

import (
	"fmt"
	"strings"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// This file words the end of a turn: for the agent whose claim is refuted, and for the person.

// Refutation tells an agent its own sentence, what contradicts it, and what to run. edits are the turn's.
func (agent Agent) Refutation(r *judge.Refutation, edits []string) string {
	opening := fmt.Sprintf("devstate: you wrote %q, but ", plain.OneLine(r.Sentence))
	switch {
	case r.Narrowed != nil:
		whole := "the whole suite"
		if step := r.Narrowed.Rerun; r.Narrowed.Ruling.Purpose.Widened() != nil {
			step.Argv = r.Narrowed.Ruling.Purpose.Widened()
			whole = agent.step(step)
		}
		return opening + "only " + commandOf(r.Narrowed.Argv, r.Narrowed.Cwd, plainText) + " has run on these files. Say so, or run " + whole + "\n"
	case r.Gate.Open():
		return opening + "no check has run since the edits of " + listed(receipt.MaskedPaths(edits), plainText) + ". Run it now, or tell the user what is unverified.\n"
	}
	for i := range r.Gate.Checks {
		r.Gate.Checks[i].ItemIDs = nil
	}
	return agent.unmetAfter(opening+"the receipts say otherwise. Make it true, or tell the user how things are.\n", r.Gate)
}

// TurnLine is the one line that the person gets at the end of a turn, the worst first. It is "" if there is nothing to say.
func TurnLine(stop *judge.Stop, hasUnsupportedClaim bool) string {
	v := newSessionView(stop.Assessment, Style{})
	var parts []string
	if stop.HasUncheckedEdits() {
		parts = append(parts, "nothing was run since the edits")
	}
	for _, check := range v.Checks {
		for _, remark := range check.Remarks {
			switch remark.Code {
			case model.TestsWeakened:
				parts = append(parts, "a failing test was weakened ("+listed(remark.Tests, commandInLine)+")")
			case model.LeftUncommitted:
				parts = append(parts, "tested but left out of the commit: "+listed(remark.Files, commandInLine))
			}
		}
	}
	for _, tally := range v.verdictTallies(counts) {
		parts = append(parts, v.commandsThatAre(tally))
	}
	parts = append(parts, v.tallyElsewhere())
	if len(v.Unrecorded) > 0 {
		parts = append(parts, plain.Plural(len(v.Unrecorded), "run")+" could not be recorded")
	}
	if hasUnsupportedClaim {
		parts = append(parts, "no receipt supports all that the agent says passes")
	}
	return plain.Labelled("devstate: ", strings.Join(model.Distinct(parts), "; "))
}

// commandInLine is how many bytes of the person's line one list may take.
const commandInLine = 60

// commandsThatAre names the checks that count and have one verdict: "go test ./... FAILED (TestB)".
func (v sessionView) commandsThatAre(tally VerdictTally) string {
	var commands, details []string
	for _, check := range v.Checks {
		if !check.Counts || shownVerdict(check) != tally.Verdict {
			continue
		}
		commands = append(commands, commandOf(check.Argv, check.Cwd, commandInLine))
		switch {
		case check.Preexisting:
			details = append(details, "as before")
		case check.Verdict == model.Failed && check.Tests != nil:
			details = append(details, check.Tests.FirstFailures...)
		case check.HasRemark(model.OnlyNarrowed):
			details = append(details, "not the whole suite")
		}
	}
	details = model.Distinct(details)
	return listed(commands, commandInLine+len("(in ...)")) + " " + string(tally.Verdict) +
		plain.Enclosed(" (", listed(details, commandInLine), ")")
}
