package state

import "slices"

// summarize derives the overall status and the findings from the verdicts.
func (s *Session) summarize(d *document, a *Assessment) {
	a.Summary = Summary{
		Phase: d.Phase, NextAction: d.NextAction, UnresolvedCount: len(d.Questions), AuthorityPaths: []string{},
		Counts: map[Progress]int{NotStarted: 0, InProgress: 0, Blocked: 0, Done: 0}, Findings: orEmpty(slices.Clone(a.Problems)),
	}
	for i := range a.Items {
		it := &a.Items[i]
		a.Counts[it.Progress]++
		if it.ID == d.ActiveItem {
			a.ActiveItemID, a.Progress, a.PersistedBasis, a.EffectiveBasis = &it.ID, &it.Progress, &d.Items[i].Basis, &it.EffectiveBasis
		}
	}
	var recheck []string
	for _, verdict := range []Verdict{Failed, Stale, Unknown} {
		for _, c := range a.Checks {
			if c.Counts && c.Verdict == verdict {
				a.Findings, recheck = append(a.Findings, c.finding()), append(recheck, c.ChangedPaths...)
			}
		}
	}
	for _, f := range a.Files {
		if f.ItemID == "" {
			a.AuthorityPaths = append(a.AuthorityPaths, s.reportedPath(f.Path))
		}
		if f.Verdict != Fresh {
			a.Findings, recheck = append(a.Findings, f.finding()), append(recheck, f.Path)
		}
	}
	a.PathsToRecheck = orEmpty(sortedSet(recheck))
	for i, path := range a.PathsToRecheck {
		a.PathsToRecheck[i] = s.reportedPath(path)
	}
	switch {
	case slices.ContainsFunc(a.Problems, func(p Diagnostic) bool { return p.Severity == "ERROR" }):
		a.Status, a.Reconciliation = StatusInvalid, "INVALID"
	case slices.ContainsFunc(a.Checks, func(c Check) bool { return c.Counts && c.Verdict == Failed }):
		a.Status, a.Reconciliation = StatusFailed, "STALE"
	case len(a.Findings) > 0:
		a.Status, a.Reconciliation = StatusStale, "STALE"
	default:
		a.Status, a.Reconciliation = StatusOK, "HASH_MATCH"
	}
}

// reportedPath is absolute for a caller of DEV_STATE 1.1, as it was there.
func (s *Session) reportedPath(stored string) string {
	if s.rooted() {
		return resolve(s.project, stored)
	}
	return stored
}

func (c Check) finding() Diagnostic {
	finding := warning("CHECK_"+string(c.Verdict), "%s (%s) is %s: %s", c.ID, command{Argv: c.Argv}.text(), c.Verdict, c.Reason)
	if finding.CheckID = c.ID; len(c.ItemIDs) > 0 {
		finding.ItemID = c.ItemIDs[0]
	}
	if c.Verdict == Failed {
		finding.Severity = "ERROR"
	}
	return finding
}

func (f File) finding() Diagnostic {
	code := "ARTIFACT_STALE"
	if f.ItemID == "" {
		if code = "AUTHORITY_STALE"; f.Verdict == Pending {
			code = "AUTHORITY_UNOBSERVED"
		}
	}
	finding := warning(code, "%s: %s", f.Path, f.Reason)
	finding.ItemID = f.ItemID
	return finding
}
