package ops

import (
	"context"
	"encoding/json"
	"slices"

	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
)

// An Assessed is the answer of an operation that judges the session.
type Assessed = Answer[*state.Assessment]

func assessmentResult(a *state.Assessment, data any) Result {
	return Result{Status: a.Status, Generation: &a.Generation, Diagnostics: a.Findings, Data: data}
}

// withPolicyChange adds that as the last diagnostic. It is no finding, and leaves the status as it is.
func withPolicyChange(result Result, a *state.Assessment) Result {
	if a.PolicyChange != nil {
		result.Diagnostics = append(slices.Clone(result.Diagnostics), *a.PolicyChange)
	}
	return result
}

// Status judges every claim. With full, its data holds the stored state too.
func Status(ctx context.Context, s *state.Session, full bool) (Assessed, error) {
	a, err := s.Assess(ctx)
	if err != nil {
		return Assessed{}, err
	}
	if !full {
		a.State = nil
	}
	return answer(a, withPolicyChange(assessmentResult(a, a), a)), nil
}

// A CheckRequest says how much the gate asks. Policy, if set, names the commit whose config applies.
type CheckRequest struct {
	Strict bool
	Policy string
}

func (r CheckRequest) judge(ctx context.Context, s *state.Session) (*state.Assessment, *state.Gate, error) {
	if r.Policy != "" {
		return s.CheckByPolicy(ctx, r.Policy, r.Strict)
	}
	return s.Check(ctx, r.Strict)
}

// Check is the gate for scripts. A closed one is no refusal, and its status says why.
func Check(ctx context.Context, s *state.Session, request CheckRequest) (Answer[*state.Gate], error) {
	a, gate, err := request.judge(ctx, s)
	if err != nil {
		return Answer[*state.Gate]{}, err
	}
	result := Result{Generation: &a.Generation, Data: GateData{Gate: gate}}
	switch {
	case gate.Open():
		return answer(gate, withPolicyChange(result, a)), nil
	case a.Status == fault.StatusInvalid, a.Status == fault.StatusStale && len(gate.Checks) > 0:
		result.Status = a.Status
	default:
		result.Status = fault.StatusFailed
	}
	result.Diagnostics = []fault.Diagnostic{{Code: fault.GateUnmet, Severity: fault.SeverityError, Summary: "the gate is closed"}}
	return answer(gate, withPolicyChange(result, a)), nil
}

// Show returns a run with its output.
func Show(s *state.Session, id string) (Answer[*state.Run], error) {
	run, err := s.Show(id)
	if err != nil {
		return Answer[*state.Run]{}, err
	}
	return answer(run, Result{Generation: &run.Generation, Data: run}), nil
}

// Log lists what happened.
func Log(s *state.Session, filter state.HistoryFilter) (Answer[*state.History], error) {
	if filter.Last < 0 {
		return Answer[*state.History]{}, fault.Misuse("--last takes a positive number")
	}
	history, err := s.History(filter)
	if err != nil {
		return Answer[*state.History]{}, err
	}
	return answer(history, Result{Generation: &history.Generation, Data: history}), nil
}

// A ReportRequest names a format, and the function that writes it.
type ReportRequest struct {
	Format string
	Render func(*state.Report) string
}

// reportData is the document, and what it was made from.
type reportData struct {
	Format   string `json:"format"`
	Document string `json:"document"`
	*state.Report
}

// Report returns the hand-over document.
func Report(ctx context.Context, s *state.Session, request ReportRequest) (Answer[string], error) {
	report, err := s.Report(ctx)
	if err != nil {
		return Answer[string]{}, err
	}
	document := request.Render(report)
	result := assessmentResult(report.Assessment, reportData{Format: request.Format, Document: document, Report: report})
	return answer(document, withPolicyChange(result, report.Assessment)), nil
}

type sessionsData struct {
	Sessions []state.Listing `json:"sessions"`
}

// Sessions lists the project's sessions, newest first.
func Sessions(w Workplace) (Answer[[]state.Listing], error) {
	list := w.Project.Sessions
	if w.Session != nil {
		list = w.Session.Sessions
	}
	listings := list(0)
	return answer(listings, Result{Data: sessionsData{listings}}), nil
}

type schemaData struct {
	Schema json.RawMessage `json:"schema"`
}

// Schema returns the text of a JSON Schema.
func Schema(name string) (Answer[string], error) {
	source, err := schemas.Source(name)
	if err != nil {
		return Answer[string]{}, err
	}
	return answer(string(source), Result{Data: schemaData{source}}), nil
}
