package cli

import (
	"cmp"
	"fmt"

	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
)

// The exit codes. verify and once have their own, in run.go.
const (
	exitOK         = 0
	exitUnmet      = 1 // also absent or damaged
	exitUsage      = 2
	exitConflict   = 3
	exitWriteFault = 4
)

// unmetIf is the exit code of a command that did its work, and may have found something wrong.
func unmetIf(wrong bool) int {
	if wrong {
		return exitUnmet
	}
	return exitOK
}

// legacy reports whether the caller speaks DEV_STATE 1.1's command line.
func (a *app) legacy() bool { return a.root != "" }

func (a *app) wantsJSON() bool { return a.json || a.legacy() }

// labelled fills in a result's operation, session id and default status.
func (a *app) labelled(result ops.Result) ops.Result {
	result.Operation = a.command.Name()
	if parent := a.command.Parent(); parent != nil && parent.Name() == "config" {
		result.Operation = parent.Name()
	}
	result.Status = cmp.Or(result.Status, fault.StatusOK)
	result.SessionID = plain.Clip(cmp.Or(a.taskID, a.session), 80)
	if a.opened != nil {
		result.SessionID = a.opened.ID()
	}
	return result
}

// answer prints the result as JSON, or else the text.
func (a *app) answer(result ops.Result, text string, exitCode int) {
	result = a.labelled(result)
	a.answered = true
	a.exitCode = exitCode
	if a.legacy() && exitCode == exitOK && result.Status != fault.StatusOK {
		a.exitCode = exitUnmet
	}
	output := []byte(text)
	if a.wantsJSON() {
		output = view.JSON(result)
	}
	if len(output) == 0 {
		return
	}
	_, err := a.stdout.Write(output)
	// Output that was cut short must not exit 0, unless the command has already written or run something.
	if err != nil && a.exitCode == exitOK && !result.Changed && !a.runsCommand() {
		fmt.Fprintf(a.stderr, "devstate: cannot print the answer: %v\n", err)
		a.exitCode = exitWriteFault
	}
}

// wrote prints the outcome of a write, or returns its error.
func (a *app) wrote(outcome *state.Outcome, err error) error {
	if err != nil {
		return err
	}
	a.answer(ops.Wrote(outcome), view.Outcome(outcome), exitOK)
	return nil
}

// refuse prints an error with its remedy, and sets the exit code.
func (a *app) refuse(err error) {
	refusal := fault.Of(err)
	if refusal.Code == fault.StateAbsent && a.opened != nil && !a.legacy() {
		err = ops.WithOtherSessions(err, a.opened)
	}
	style := a.style(a.stderr)
	text := view.Refusal(err, style)
	renew := ""
	if gate := judge.GateOf(err); gate != nil {
		renew = style.RenewalLine(gate.Renewal)
	}
	if refusal.Code == fault.Usage {
		text += fmt.Sprintf("\n  Usage: %s; see %s --help", a.command.UseLine(), a.command.CommandPath())
	}
	if !a.wantsJSON() {
		fmt.Fprintf(a.stderr, "devstate: %s\n", text)
	}
	a.answer(ops.Refused(err, text, renew), "", a.refusalCode(refusal))
}

func (a *app) refusalCode(r *fault.Error) int {
	isRun := a.runsCommand() && !a.legacy()
	switch {
	case isRun && a.exitCode > exitSignal:
		return a.exitCode
	case isRun && r.Code == fault.StillRunning:
		return exitTimeout
	case isRun:
		return exitRefused
	case a.legacy() && r.Code == fault.JSONInvalid:
		return exitUnmet // DEV_STATE 1.1 blames the file, not the request
	case r.Class == fault.BadRequest:
		return exitUsage
	case r.Class == fault.Conflict || r.Class == fault.Busy:
		return exitConflict
	case r.Class == fault.WriteFault:
		return exitWriteFault
	}
	return exitUnmet
}
