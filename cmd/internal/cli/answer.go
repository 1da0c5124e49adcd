package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
)

// The exit codes. verify and once have their own, in run.go.
const (
	exitOK         = 0
	exitUnmet      = 1 // also absent or damaged
	exitUsage      = 2
	exitConflict   = 3
	exitWriteFault = 4
)

// A reply is a command's answer, in both forms.
type reply struct {
	text        string // for stdout, without --json
	status      state.Status
	generation  *int
	changed     bool
	diagnostics []state.Diagnostic
	data        any // a struct
	exitCode    int
}

// legacy reports whether the caller speaks DEV_STATE 1.1's command line.
func (a *app) legacy() bool { return a.root != "" }

func (a *app) wantsJSON() bool { return a.json || a.legacy() }

func (a *app) result(r reply) view.Result {
	result := view.Result{
		Operation: a.command.Name(), Status: cmp.Or(r.status, state.StatusOK), SessionID: view.Clip(cmp.Or(a.taskID, a.session), 80),
		Generation: r.generation, Changed: r.changed, Diagnostics: r.diagnostics, Data: r.data,
	}
	if a.opened != nil {
		result.SessionID = a.opened.ID()
	}
	return result
}

func (a *app) answer(r reply) {
	a.answered, a.exitCode = true, r.exitCode
	if a.legacy() && r.exitCode == exitOK && cmp.Or(r.status, state.StatusOK) != state.StatusOK {
		a.exitCode = exitUnmet
	}
	output := []byte(r.text)
	if a.wantsJSON() {
		output = a.result(r).JSON()
	}
	if len(output) == 0 {
		return
	}
	// A report that was cut short must not look like a success; a write has happened regardless.
	if _, err := a.stdout.Write(output); err != nil && a.exitCode == exitOK && !r.changed && !a.runsCommand() {
		fmt.Fprintf(a.stderr, "devstate: cannot print the answer: %v\n", err)
		a.exitCode = exitWriteFault
	}
}

// generationData is the data of a plain write.
type generationData struct {
	Generation int    `json:"generation"`
	NoteID     string `json:"note_id,omitempty"`
	CheckID    string `json:"check_id,omitempty"`
	ReceiptID  string `json:"receipt_id,omitempty"`
}

// wrote answers for a write, unless that failed.
func (a *app) wrote(o *state.Outcome, err error) error {
	if err == nil {
		a.answer(writeReply(o, generationData{Generation: o.Generation, CheckID: o.Event.CheckID, ReceiptID: o.Event.ReceiptID}))
	}
	return err
}

func writeReply(o *state.Outcome, data any) reply {
	return reply{
		text:       view.Outcome(o) + view.Diagnostics(o.Remarks),
		generation: &o.Generation, changed: o.Changed, diagnostics: o.Remarks, data: data,
	}
}

func usageError(format string, args ...any) error {
	return &state.Refusal{Class: state.BadRequest, Code: "USAGE", Message: fmt.Sprintf(format, args...)}
}

// refuse answers for an error. One that is no refusal comes from parsing the command line.
func (a *app) refuse(err error) {
	refusal, ok := errors.AsType[*state.Refusal](err)
	if !ok {
		refusal = &state.Refusal{Class: state.BadRequest, Code: "USAGE", Message: strings.Join(strings.Fields(err.Error()), " ")}
	}
	// A refusal may quote the command line, which may hold a secret.
	refusal.Message = receipt.Mask(refusal.Message)
	text := view.Refusal(refusal, a.style(a.stderr))
	switch refusal.Code {
	case "USAGE":
		text += fmt.Sprintf("\n  Usage: %s; see %s --help", a.command.UseLine(), a.command.CommandPath())
	case "STATE_ABSENT":
		text += a.otherSessions()
	}
	r := reply{status: refusal.Status(), exitCode: a.refusalCode(refusal)}
	if refusal.Gate != nil {
		r.data = refusal.Gate
	}
	if a.wantsJSON() {
		r.diagnostics = []state.Diagnostic{{Code: refusal.Code, Severity: "ERROR", Summary: text}}
	} else {
		fmt.Fprintf(a.stderr, "devstate: %s\n", text)
	}
	a.answer(r)
}

func (a *app) refusalCode(r *state.Refusal) int {
	switch {
	case a.command.Name() == "hook":
		return exitOK // a host reads 2 as a block
	case a.runsCommand() && !a.legacy():
		return a.runRefusalCode(r)
	case r.Class == state.BadRequest:
		return exitUsage
	case r.Class == state.Conflict || r.Class == state.Busy:
		return exitConflict
	case r.Class == state.WriteFault:
		return exitWriteFault
	}
	return exitUnmet
}
