package state

import (
	"context"
	"fmt"
	"strings"

	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// Reconcile is Assess. With commit it also notes in the history what no longer matches, which
// changes no claim and no verdict.
func (s *Session) Reconcile(ctx context.Context, commit bool) (_ *Assessment, _ *Outcome, err error) {
	a, err := s.Assess(ctx)
	if err != nil {
		return nil, nil, err
	}
	if !commit {
		return a, &Outcome{Generation: a.Generation}, nil
	}
	outcome, err := s.write(ctx, "reconcile", func(t *store.Transaction) error {
		if len(a.Findings) == 0 {
			t.Did("everything matches")
			return nil
		}
		var summaries, itemIDs []string
		for _, finding := range a.Findings {
			summaries = append(summaries, finding.Summary)
			itemIDs = append(itemIDs, finding.ItemID)
		}
		t.AlwaysRecorded = true
		t.Did(fmt.Sprintf("noted what no longer matched at generation %d: %.8000s", a.Generation, strings.Join(summaries, "; ")), model.Distinct(itemIDs)...)
		return nil
	})
	return a, outcome, err
}
