// Package ops finds the session that a caller means, and turns what an operation returns into the Result that
// programs get as JSON. The command line, the hooks and the MCP server share it.
package ops

import (
	"cmp"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/run"
)

// A Result is what an operation tells a program. Its data is a struct that depends on the operation.
// The caller knows by which name it was called, so it fills in Operation and SessionID.
type Result fault.Result[any]

// Refused returns the result for an error. text is its wording, and renew is the shell line that
// renews the checks of a closed gate.
func Refused(err error, text, renew string) Result {
	cause := fault.Of(err)
	result := Result{Status: cause.Status(), Diagnostics: []fault.Diagnostic{fault.Problem(cause.Code, "%s", text)}}
	if gate := judge.GateOf(err); gate != nil {
		result.Data = gateData{Gate: gate, Renew: renew}
	}
	return result
}

// gateData is the data of check, and of a refused done.
type gateData struct {
	*judge.Gate
	// Renew is one shell line that renews every unmet check. It is empty if there is none.
	Renew string `json:"renew"`
}

// Checked returns the result of devstate check. text and renew are as for Refused. A closed gate is no error.
func Checked(a *judge.Assessment, text, renew string) Result {
	result := Result{Generation: &a.Generation, Data: gateData{Gate: a.Gate, Renew: renew}}
	if !a.Gate.Open() {
		result.Status = fault.StatusFailed
		result.Diagnostics = []fault.Diagnostic{fault.Problem(fault.GateUnmet, "%s", text)}
		if a.Status == fault.StatusInvalid || a.Status == fault.StatusStale && len(a.Gate.Checks) > 0 {
			result.Status = a.Status
		}
	}
	return result.WithPolicyChange(a)
}

// Assessed returns the result of an operation that has judged the session.
func Assessed(a *judge.Assessment, data any) Result {
	return Result{Status: a.Status, Generation: &a.Generation, Diagnostics: a.Findings, Data: data}
}

// WithPolicyChange adds a changed config as the last diagnostic. That is no finding, and leaves the status as it is.
func (r Result) WithPolicyChange(a *judge.Assessment) Result {
	if a.PolicyChange != nil {
		r.Diagnostics = append(slices.Clone(r.Diagnostics), *a.PolicyChange)
	}
	return r
}

// writeData is the data of a plain write.
type writeData struct {
	Generation int    `json:"generation,omitempty"`
	NoteID     string `json:"note_id,omitempty"`
	CheckID    string `json:"check_id,omitempty"`
	ReceiptID  string `json:"receipt_id,omitempty"`
}

// Wrote returns the result of a write.
func Wrote(o *state.Outcome) Result {
	data := writeData{Generation: o.Generation, NoteID: o.NoteID, CheckID: o.Event.CheckID, ReceiptID: o.Event.ReceiptID}
	result := Result{Changed: o.Changed, Diagnostics: o.Remarks, Data: data}
	if o.Generation > 0 { // a write to the project has no generation
		result.Generation = &o.Generation
	}
	return result
}

// runData is the data of verify and once.
type runData struct {
	Generation int            `json:"generation"`
	ReceiptID  string         `json:"receipt_id"`
	Result     receipt.Result `json:"result"`
	ExitCode   *int           `json:"exit_code"`
	Source     run.Source     `json:"source,omitempty"`
	Check      *judge.Check   `json:"check,omitempty"`
}

// Ran returns the result of verify or once. A legacy caller gets only the data that DEV_STATE 1.1 had.
func Ran(e *run.Execution, isLegacy bool) Result {
	r := e.Receipt
	data := runData{Generation: e.Generation, ReceiptID: r.ID, Result: r.Result, ExitCode: r.ExitCode}
	if !isLegacy {
		data.Source = e.Source
		data.Check = e.Check
	}
	result := Wrote(&e.Outcome)
	result.Data = data

	finding := fault.Diagnostic{Code: fault.RunPrefix + string(r.Result), Summary: cmp.Or(r.Cause, "the command failed")}
	if c := e.Check; c != nil {
		finding = fault.Diagnostic{Code: fault.CheckPrefix + string(c.Verdict), Summary: c.Reason, CheckID: c.ID}
	}
	switch {
	case r.Result != receipt.Pass, e.Check != nil && e.Check.Verdict == model.Failed:
		result.Status = fault.StatusFailed
		finding.Severity = fault.SeverityError
	case e.Check != nil && e.Check.Verdict != model.Fresh:
		result.Status = fault.StatusStale
		finding.Severity = fault.SeverityWarning
	default:
		return result
	}
	result.Diagnostics = append(result.Diagnostics, finding)
	return result
}
