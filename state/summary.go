package state

import (
	"slices"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/compat"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// summarize derives the overall status and the findings from the verdicts.
func (a *Assessment) summarize(loaded *store.State) {
	evidence := compat.Evidence{Findings: slices.Clone(a.Problems)}
	for _, verdict := range []Verdict{Failed, Stale, Unknown} {
		for _, check := range a.Checks {
			if !check.Counts || check.Verdict != verdict {
				continue
			}
			evidence.Findings = append(evidence.Findings, check.finding())
			if verdict == Stale { // a failure needs more than another look at what has changed
				evidence.ChangedPaths = append(evidence.ChangedPaths, check.ChangedPaths...)
			}
		}
	}
	for _, file := range a.Files {
		if file.Verdict != Fresh {
			evidence.Findings = append(evidence.Findings, file.finding())
			evidence.ChangedPaths = append(evidence.ChangedPaths, file.Path)
		}
	}
	for _, it := range a.Items {
		if it.ID == loaded.ActiveItem {
			evidence.ActiveBasis = it.EffectiveBasis
		}
	}
	a.Status, evidence.Reconciliation = overallStatus(a.Problems, evidence.Findings)
	a.Summary = compat.Summarize(loaded.Document, loaded.Place, evidence)
}

func overallStatus(problems, findings []fault.Diagnostic) (status fault.Status, reconciliation string) {
	isError := func(d fault.Diagnostic) bool { return d.Severity == fault.SeverityError }
	switch {
	case slices.ContainsFunc(problems, isError):
		return fault.StatusInvalid, compat.Invalid
	case slices.ContainsFunc(findings, isError):
		return fault.StatusFailed, compat.Stale
	case len(findings) > 0:
		return fault.StatusStale, compat.Stale
	}
	return fault.StatusOK, compat.HashMatch
}

func (c Check) finding() fault.Diagnostic {
	finding := fault.Warning(fault.CheckPrefix+string(c.Verdict), "%s (%s) is %s: %s", c.ID, model.Command{Argv: c.Argv}.Text(), c.Verdict, c.Reason)
	finding.CheckID = c.ID
	if len(c.ItemIDs) > 0 {
		finding.ItemID = c.ItemIDs[0]
	}
	if c.Verdict == Failed {
		finding.Severity = fault.SeverityError
	}
	return finding
}

func (f File) finding() fault.Diagnostic {
	findingCode := fault.AuthorityStale
	switch {
	case f.ItemID != "":
		findingCode = fault.ArtifactStale
	case f.Verdict == Pending:
		findingCode = fault.AuthorityUnobserved
	}
	finding := fault.Warning(findingCode, "%s: %s", f.Path, f.Reason)
	finding.ItemID = f.ItemID
	return finding
}
