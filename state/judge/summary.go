package judge

import (
	"slices"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
)

// A Summary has the keys of DEV_STATE 1.1's status. Progress and the two bases are those of the active item.
type Summary struct {
	Reconciliation  string                 `json:"reconciliation"`
	Phase           string                 `json:"phase"`
	ActiveItemID    *string                `json:"active_item_id"`
	Progress        *model.Progress        `json:"progress"`
	PersistedBasis  *model.Basis           `json:"persisted_basis"`
	EffectiveBasis  *model.Basis           `json:"effective_basis"`
	NextAction      string                 `json:"next_action"`
	Counts          map[model.Progress]int `json:"counts"`
	UnresolvedCount int                    `json:"unresolved_count"`
	AuthorityPaths  []string               `json:"authority_paths"`
	PathsToRecheck  []string               `json:"paths_requiring_recheck"`
	Findings        []fault.Diagnostic     `json:"findings"`
	Truncated       bool                   `json:"truncated"`
	OmittedCount    int                    `json:"omitted_count"`
}

// Summarize derives the overall status and the summary from the verdicts and the problems.
func (r *Reading) Summarize() {
	d := r.Loaded
	r.Summary = Summary{
		Phase: d.Phase, NextAction: d.NextAction, UnresolvedCount: len(d.Questions), AuthorityPaths: []string{}, PathsToRecheck: []string{},
		Counts: map[model.Progress]int{model.NotStarted: 0, model.InProgress: 0, model.Blocked: 0, model.Done: 0},
	}
	for i, it := range r.Items {
		r.Counts[it.Progress]++
		if it.ID == d.ActiveItem {
			r.ActiveItemID = new(it.ID)
			r.Progress = new(it.Progress)
			r.PersistedBasis = new(d.Items[i].Basis)
			r.EffectiveBasis = new(it.EffectiveBasis)
		}
	}
	for _, authority := range d.Authorities {
		r.AuthorityPaths = append(r.AuthorityPaths, d.Place.ReportedPath(authority.Path))
	}
	var changedPaths []string
	r.Findings, changedPaths = r.findings()
	for _, path := range model.SortedSet(changedPaths) {
		r.PathsToRecheck = append(r.PathsToRecheck, d.Place.ReportedPath(path))
	}
	r.Status, r.Reconciliation = overallStatus(r.Problems, r.Findings)
}

// findings lists all that is wrong, worst first, and the files that have changed under a pass or an observation.
func (a *Assessment) findings() (findings []fault.Diagnostic, changedPaths []string) {
	findings = append([]fault.Diagnostic{}, a.Problems...)
	for _, verdict := range []model.Verdict{model.Failed, model.Stale, model.Unknown} {
		for _, check := range a.Checks {
			if !check.Counts || check.Verdict != verdict {
				continue
			}
			findings = append(findings, check.finding())
			if verdict == model.Stale { // a failure needs a fix, not just another look at the changed files
				changedPaths = append(changedPaths, check.ChangedPaths...)
			}
		}
	}
	for _, file := range a.Files {
		if file.Verdict != model.Fresh {
			findings = append(findings, file.finding())
			changedPaths = append(changedPaths, file.Path)
		}
	}
	return findings, changedPaths
}

func overallStatus(problems, findings []fault.Diagnostic) (status fault.Status, reconciliation string) {
	isError := func(d fault.Diagnostic) bool { return d.Severity == fault.SeverityError }
	switch {
	case slices.ContainsFunc(problems, isError):
		return fault.StatusInvalid, "INVALID"
	case slices.ContainsFunc(findings, isError):
		return fault.StatusFailed, "STALE"
	case len(findings) > 0:
		return fault.StatusStale, "STALE"
	}
	return fault.StatusOK, "HASH_MATCH"
}

func (c Check) finding() fault.Diagnostic {
	finding := fault.Warning(fault.CheckPrefix+string(c.Verdict), "%s is %s: %s", c.Ruling.Label(), c.Verdict, c.Reason)
	finding.CheckID = c.ID
	if len(c.ItemIDs) > 0 {
		finding.ItemID = c.ItemIDs[0]
	}
	if c.Verdict == model.Failed {
		finding.Severity = fault.SeverityError
	}
	return finding
}

func (f File) finding() fault.Diagnostic {
	code := fault.AuthorityStale
	switch {
	case f.ItemID != "":
		code = fault.ArtifactStale
	case f.Verdict == model.Pending:
		code = fault.AuthorityUnobserved
	}
	finding := fault.Warning(code, "%s: %s", f.Path, f.Reason)
	finding.ItemID = f.ItemID
	return finding
}
