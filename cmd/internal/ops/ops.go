// Package ops has one function for each of devstate's operations. The command line, the hooks
// and the MCP server call it, so no rule is written twice.
//
// Each function takes a request and returns an Answer: the Result that programs get as JSON, and
// the value from which package view words it. Its error is a *Refusal, with any secret masked.
// Nothing here knows of flags, exit codes or this process's streams.
package ops

import (
	"errors"
	"strings"

	"example.com/devstate.git/cmd/internal/code"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
)

// A Result is what an operation tells a program; schemas/result.schema.json describes it.
type Result struct {
	Version     string             `json:"result_schema_version"`
	Operation   string             `json:"operation"`
	Status      state.Status       `json:"status"`
	SessionID   string             `json:"task_id"`
	Generation  *int               `json:"generation"`
	Changed     bool               `json:"changed"`
	Diagnostics []state.Diagnostic `json:"diagnostics"`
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
		result.Status = state.StatusOK
	}
	return Answer[T]{Result: result, Value: value}
}

// A Refusal is an operation that did not happen.
type Refusal struct {
	state.Refusal
	// Recent are sessions that the caller may have meant.
	Recent []state.Listing
}

// Usage returns the refusal of a request that makes no sense.
func Usage(format string, args ...any) *Refusal {
	return Refuse(state.BadRequest, code.Usage, format, args...)
}

// Refuse returns a new refusal.
func Refuse(class state.Class, code, format string, args ...any) *Refusal {
	return RefusalOf(&state.Refusal{Class: class, Code: code, Message: receipt.Maskf(format, args...)})
}

// RefusalOf returns any error as a Refusal. One that was none is taken for a mistake in usage.
func RefusalOf(err error) *Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	refusal := &Refusal{Refusal: state.Refusal{Class: state.BadRequest, Code: code.Usage, Message: strings.Join(strings.Fields(err.Error()), " ")}}
	if fromState, ok := errors.AsType[*state.Refusal](err); ok {
		refusal.Refusal = *fromState
	}
	// A refusal may quote the request, which may hold a secret.
	refusal.Message = receipt.Mask(refusal.Message)
	return refusal
}

// Result returns the refusal as a result. text is its wording, with the way past it, and renew is the
// shell line for its gate, if it has one.
func (r *Refusal) Result(text, renew string) Result {
	result := Result{Status: r.Status(), Diagnostics: []state.Diagnostic{{Code: r.Code, Severity: code.Error, Summary: text}}}
	if r.Gate != nil {
		result.Data = GateData{Gate: r.Gate, Renew: renew}
	}
	return result
}

// GateData is the data of check, and of a refused done.
type GateData struct {
	*state.Gate
	// Renew is one shell line that renews every unmet check. It is empty if there is none.
	Renew string `json:"renew"`
}

// IsAbsent reports whether an error says that there is no such session.
func IsAbsent(err error) bool { return err != nil && RefusalOf(err).Class == state.Absent }
