package ops

import (
	"context"
	"encoding/json"

	"example.com/devstate.git/cmd/internal/code"
	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state"
)

// An Assessed is the answer of an operation that judges the session.
type Assessed = Answer[*state.Assessment]

func assessmentResult(a *state.Assessment, data any) Result {
	return Result{Status: a.Status, Generation: &a.Generation, Diagnostics: a.Findings, Data: data}
}

// Status judges every claim. With full, its data holds the stored state too.
func Status(ctx context.Context, s *state.Session, full bool) (Assessed, error) {
	a, err := s.Assess(ctx)
	if err != nil {
		return Assessed{}, RefusalOf(err)
	}
	if !full {
		a.State = nil
	}
	return answer(a, assessmentResult(a, a)), nil
}

// Check is the gate for scripts. A closed one is no refusal, and its status says why.
func Check(ctx context.Context, s *state.Session, strict bool) (Answer[*state.Gate], error) {
	a, gate, err := s.Check(ctx, strict)
	if err != nil {
		return Answer[*state.Gate]{}, RefusalOf(err)
	}
	result := Result{Generation: &a.Generation, Data: GateData{Gate: gate}}
	switch {
	case gate.Open():
		return answer(gate, result), nil
	case a.Status == state.StatusInvalid, a.Status == state.StatusStale && len(gate.Checks) > 0:
		result.Status = a.Status
	default:
		result.Status = state.StatusFailed
	}
	result.Diagnostics = []state.Diagnostic{{Code: code.GateUnmet, Severity: code.Error, Summary: "the gate is closed"}}
	return answer(gate, result), nil
}

// Show returns a run with its output.
func Show(s *state.Session, id string) (Answer[*state.Run], error) {
	run, err := s.Show(id)
	if err != nil {
		return Answer[*state.Run]{}, RefusalOf(err)
	}
	return answer(run, Result{Generation: &run.Generation, Data: run}), nil
}

// Log lists what happened.
func Log(s *state.Session, filter state.HistoryFilter) (Answer[*state.History], error) {
	if filter.Last < 0 {
		return Answer[*state.History]{}, Usage("--last takes a positive number")
	}
	history, err := s.History(filter)
	if err != nil {
		return Answer[*state.History]{}, RefusalOf(err)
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
		return Answer[string]{}, RefusalOf(err)
	}
	document := request.Render(report)
	return answer(document, assessmentResult(report.Assessment, reportData{Format: request.Format, Document: document, Report: report})), nil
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
		return Answer[string]{}, RefusalOf(err)
	}
	return answer(string(source), Result{Data: schemaData{source}}), nil
}
