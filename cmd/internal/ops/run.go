package ops

import (
	"cmp"
	"context"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
)

// A Ran is the answer of verify and once. A command that failed is no refusal.
type Ran = Answer[*state.Execution]

// runData is the data of verify and once.
type runData struct {
	Generation int            `json:"generation"`
	ReceiptID  string         `json:"receipt_id"`
	Result     receipt.Result `json:"result"`
	ExitCode   *int           `json:"exit_code"`
	Source     state.Source   `json:"source,omitempty"`
	Check      *state.Check   `json:"check,omitempty"`
}

// Verify runs a check.
func Verify(ctx context.Context, s *state.Session, request state.VerifyRequest) (Ran, error) {
	return ran(s.Verify(ctx, request))
}

// Once runs a command at most once.
func Once(ctx context.Context, s *state.Session, request state.OnceRequest) (Ran, error) {
	return ran(s.Once(ctx, request))
}

func ran(e *state.Execution, err error) (Ran, error) {
	if err != nil {
		return Ran{}, err
	}
	r := e.Receipt
	result := writeResult(&e.Outcome, runData{
		Generation: e.Generation, ReceiptID: r.ID, Result: r.Result, ExitCode: r.ExitCode, Source: e.Source, Check: e.Check,
	})
	finding := fault.Diagnostic{Code: fault.RunPrefix + string(r.Result), Summary: cmp.Or(r.Cause, "the command failed")}
	if c := e.Check; c != nil {
		finding = fault.Diagnostic{Code: fault.CheckPrefix + string(c.Verdict), Summary: c.Reason, CheckID: c.ID}
	}
	switch {
	case r.Result != receipt.Pass, e.Check != nil && e.Check.Verdict == state.Failed:
		result.Status = fault.StatusFailed
		finding.Severity = fault.SeverityError
	case e.Check != nil && e.Check.Verdict != state.Fresh:
		result.Status = fault.StatusStale
		finding.Severity = fault.SeverityWarning
	default:
		return answer(e, result), nil
	}
	result.Diagnostics = append(result.Diagnostics, finding)
	return answer(e, result), nil
}

// ForLegacyCaller leaves out the data that DEV_STATE 1.1 did not have. Its callers may read no more.
func ForLegacyCaller(r Ran) Result {
	data := r.Data.(runData)
	data.Source = ""
	data.Check = nil
	r.Data = data
	return r.Result
}
