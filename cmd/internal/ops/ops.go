// Package ops has one function for each of devstate's operations. The command line, the hooks
// and the MCP server call it, so no rule is written twice.
//
// Each function takes a request and returns an Answer: the Result that programs get as JSON, and
// the value from which package view words it. Its error is a *Refusal, with any secret masked.
// Nothing here knows of flags, exit codes or this process's streams.
package ops

import (
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
)

// A Result is what an operation tells a program; schemas/result.schema.json describes it.
type Result struct {
	Version     string             `json:"result_schema_version"`
	Operation   string             `json:"operation"`
	Status      fault.Status       `json:"status"`
	SessionID   string             `json:"task_id"`
	Generation  *int               `json:"generation"`
	Changed     bool               `json:"changed"`
	Diagnostics []fault.Diagnostic `json:"diagnostics"`
	// Data is a struct that depends on the operation.
	Data any `json:"data"`
}

// An Answer is a Result with the value that it was made from. The caller, who knows by what name
// it was called, fills in the operation and the session's id.
type Answer[T any] struct {
	Result
	Value T
}

func answer[T any](value T, result Result) Answer[T] {
	if result.Status == "" {
		result.Status = fault.StatusOK
	}
	return Answer[T]{Result: result, Value: value}
}

// Refused returns the result for an error. text is its wording, and renew is the shell line that
// renews the checks of a closed gate.
func Refused(err error, text, renew string) Result {
	cause := fault.Of(err)
	result := Result{Status: cause.Status(), Diagnostics: []fault.Diagnostic{fault.Problem(cause.Code, "%s", text)}}
	if gate := state.GateOf(err); gate != nil {
		result.Data = GateData{Gate: gate, Renew: renew}
	}
	return result
}

// GateData is the data of check, and of a refused done.
type GateData struct {
	*state.Gate
	// Renew is one shell line that renews every unmet check. It is empty if there is none.
	Renew string `json:"renew"`
}
