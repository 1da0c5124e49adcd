package ops

import (
	"context"
	"encoding/json"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
)

func board(ctx context.Context, w Workplace, withReports bool) *state.Board {
	request := state.BoardRequest{WithReports: withReports}
	if w.Session != nil {
		request.Current = w.Session.ID()
	}
	return w.Project.Board(ctx, request)
}

// Board judges the sessions of every worktree.
func Board(ctx context.Context, w Workplace) Answer[*state.Board] {
	judged := board(ctx, w, false)
	return answer(judged, Result{Diagnostics: judged.Problems, Data: judged})
}

// A BoardReportRequest names a format, and the function that writes it.
type BoardReportRequest struct {
	Format string
	Render func(*state.Board) string
	// OpensSessions means that the format holds each session's own report.
	OpensSessions bool
}

type boardReportData struct {
	Format   string `json:"format"`
	Document string `json:"document"`
	*state.Board
}

// BoardReport returns the board as a document. That is for others, so it has nobody's prompt.
func BoardReport(ctx context.Context, w Workplace, request BoardReportRequest) Answer[string] {
	judged := board(ctx, w, request.OpensSessions)
	for i := range judged.Sessions {
		if entry := &judged.Sessions[i]; entry.GoalIsPrompt {
			entry.Goal = ""
			entry.GoalIsPrompt = false
		}
	}
	document := request.Render(judged)
	return answer(document, Result{Diagnostics: judged.Problems, Data: boardReportData{Format: request.Format, Document: document, Board: judged}})
}

// Attest returns the statement, which is also its data.
func Attest(ctx context.Context, s *state.Session) (Answer[string], error) {
	statement, err := s.Attest(ctx)
	if err != nil {
		return Answer[string]{}, err
	}
	return answer(string(statement), Result{Data: json.RawMessage(statement)}), nil
}

// CheckAttestation is the gate for a clone. A closed one is no refusal, and its diagnostics say why.
func CheckAttestation(ctx context.Context, w Workplace, request state.AttestationRequest) (Answer[*state.Attestation], error) {
	judged, err := w.Project.CheckAttestation(ctx, request)
	if err != nil {
		return Answer[*state.Attestation]{}, err
	}
	result := Result{Diagnostics: judged.Problems, Data: judged}
	if len(judged.Problems) > 0 {
		result.Status = fault.StatusFailed
	}
	return answer(judged, result), nil
}
