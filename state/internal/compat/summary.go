package compat

import (
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// The values of Summary.Reconciliation.
const (
	HashMatch = "HASH_MATCH"
	Stale     = "STALE"
	Invalid   = "INVALID"
)

// A Summary has the keys of DEV_STATE 1.1's status. Progress and the bases are the active item's.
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

// Evidence is what judging a document adds to its summary.
type Evidence struct {
	Reconciliation string
	// ActiveBasis is the effective basis of the active item.
	ActiveBasis  model.Basis
	ChangedPaths []string
	Findings     []fault.Diagnostic
}

// Summarize returns the whole summary. No list in it is nil.
func Summarize(d *model.Document, where place.Place, evidence Evidence) Summary {
	summary := Summary{
		Reconciliation: evidence.Reconciliation, Phase: d.Phase, NextAction: d.NextAction, UnresolvedCount: len(d.Questions),
		Counts:         map[model.Progress]int{model.NotStarted: 0, model.InProgress: 0, model.Blocked: 0, model.Done: 0},
		AuthorityPaths: []string{}, PathsToRecheck: []string{}, Findings: append([]fault.Diagnostic{}, evidence.Findings...),
	}
	for _, it := range d.Items {
		summary.Counts[it.Progress]++
	}
	if active := d.Items.Find(d.ActiveItem); active != nil {
		summary.ActiveItemID = &active.ID
		summary.Progress = &active.Progress
		summary.PersistedBasis = &active.Basis
		summary.EffectiveBasis = &evidence.ActiveBasis
	}
	for _, authority := range d.Authorities {
		summary.AuthorityPaths = append(summary.AuthorityPaths, where.ReportedPath(authority.Path))
	}
	for _, path := range model.SortedSet(evidence.ChangedPaths) {
		summary.PathsToRecheck = append(summary.PathsToRecheck, where.ReportedPath(path))
	}
	return summary
}
