package ops

import (
	"context"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
)

// Adopt continues another session's work in this one.
func Adopt(ctx context.Context, s *state.Session, source string) (Written, error) {
	return written(s.Adopt(ctx, source))
}

// reconciliationData is what validate and reconcile share with DEV_STATE 1.1.
type reconciliationData struct {
	Reconciliation string   `json:"reconciliation"`
	Paths          []string `json:"paths_requiring_recheck"`
	Full           *bool    `json:"full,omitempty"`
	CommitRequired *bool    `json:"commit_required,omitempty"`
	Generation     int      `json:"generation,omitempty"`
}

// Validate checks the session's files.
func Validate(ctx context.Context, s *state.Session, full bool) (Assessed, error) {
	a, err := s.Validate(ctx, full)
	if err != nil {
		return Assessed{}, err
	}
	return answer(a, assessmentResult(a, reconciliationData{Reconciliation: a.Reconciliation, Paths: a.PathsToRecheck, Full: &full})), nil
}

// Reconcile lists what no longer matches the files.
func Reconcile(ctx context.Context, s *state.Session) (Assessed, error) {
	a, _, err := s.Reconcile(ctx, false)
	if err != nil {
		return Assessed{}, err
	}
	data := reconciliationData{Reconciliation: a.Reconciliation, Paths: a.PathsToRecheck, CommitRequired: new(len(a.Findings) > 0)}
	return answer(a, assessmentResult(a, data)), nil
}

// CommitReconciliation notes in the history what no longer matches the files.
func CommitReconciliation(ctx context.Context, s *state.Session) (Written, error) {
	a, o, err := s.Reconcile(ctx, true)
	if err != nil {
		return Written{}, err
	}
	result := writeResult(o, reconciliationData{Reconciliation: a.Reconciliation, Paths: a.PathsToRecheck, Generation: o.Generation})
	result.Diagnostics = a.Findings
	return answer(o, result), nil
}

type recoveryData struct {
	Generation int      `json:"generation"`
	KeptIn     string   `json:"staging"`
	Damage     []string `json:"damage"`
	Lost       []string `json:"lost"`
}

// Recover repairs a damaged session.
func Recover(ctx context.Context, s *state.Session, currentSHA256 string) (Answer[*state.Recovery], error) {
	r, err := s.Recover(ctx, currentSHA256)
	if err != nil {
		return Answer[*state.Recovery]{}, err
	}
	result := writeResult(&r.Outcome, recoveryData{Generation: r.Generation, KeptIn: r.KeptIn, Damage: r.Damage, Lost: r.Lost})
	for _, lost := range r.Lost {
		result.Diagnostics = append(result.Diagnostics, fault.Diagnostic{Code: fault.Lost, Severity: fault.SeverityWarning, Summary: "lost: " + lost})
	}
	return answer(r, result), nil
}

// GC prunes the project's sessions.
func GC(ctx context.Context, w Workplace, request state.GCRequest) (Answer[*state.Collection], error) {
	collect := w.Project.GC
	if w.Session != nil {
		collect = w.Session.GC
	}
	c, err := collect(ctx, request)
	if err != nil {
		return Answer[*state.Collection]{}, err
	}
	return answer(c, Result{Changed: !request.DryRun && c.Files > 0, Diagnostics: c.Remarks, Data: c}), nil
}
