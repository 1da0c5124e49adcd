// Package upkeep hands sessions over and keeps them in order: adopt, gc, validate, reconcile and recover.
package upkeep

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// Validate judges a session, and also checks its stored files against their schemas and each other.
// With full it reads every log, every earlier receipt and every file of the project afresh.
func Validate(ctx context.Context, s *state.Session, full bool) (*judge.Assessment, error) {
	for tries := 1; ; tries++ {
		r, err := judge.Read(ctx, s, judge.Options{EveryByte: full})
		if err != nil {
			return nil, err
		}
		problems := s.Store.Inspect(r.Loaded, full).Problems
		// What looks like damage may be the work of a writer, or of gc, since the load.
		if len(problems) > 0 && tries < judge.MaxReloads && hasChangedSince(s, r.Loaded) {
			continue
		}
		for _, problem := range problems {
			if !slices.Contains(r.Problems, problem) {
				r.Problems = append(r.Problems, problem)
			}
		}
		r.Summarize()
		if full && s.Rules.Orphans { // these come after the summary, because they change no status
			r.Findings = append(r.Findings, s.Store.Orphans(r.Loaded.Document)...)
		}
		return r.Assessment, nil
	}
}

func hasChangedSince(s *state.Session, loaded *store.State) bool {
	newer, err := s.Store.Load()
	return err == nil && newer.Revision != loaded.Revision
}

// Reconcile notes in the history what an assessment has found to no longer match. No claim or verdict changes.
func Reconcile(ctx context.Context, s *state.Session, a *judge.Assessment) (*state.Outcome, error) {
	return s.Write(ctx, "reconcile", func(t *store.Transaction) error {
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
}

// A Recovery is what Recover did.
type Recovery struct {
	state.Outcome
	// Damage is what was wrong, and Lost is what could not be brought back.
	Damage, Lost []string
	// KeptIn is the folder that holds the damaged files.
	KeptIn string
}

// Recover repairs a damaged session, and leaves a healthy one alone. If currentSHA256 is
// given, current.json must have that hash.
func Recover(ctx context.Context, s *state.Session, currentSHA256 string) (*Recovery, error) {
	if !s.Exists() && !place.Exists(s.Dir()) && s.Store.HasKeptCopy() {
		return restore(ctx, s)
	}
	repair, err := s.Store.Repair(ctx, currentSHA256, s.Address.ExpectedGeneration)
	if err != nil {
		return nil, err
	}
	outcome := state.Outcome{Generation: repair.Generation, Changed: len(repair.Damage) > 0, Event: repair.Event}
	if !outcome.Changed {
		outcome.Event.Summary = "the session is healthy"
	}
	return &Recovery{Outcome: outcome, Damage: repair.Damage, Lost: model.OrEmpty(repair.Lost), KeptIn: repair.KeptIn}, nil
}

// restore brings back a session whose folder was deleted. It returns to the work tree, unless it would keep
// git stash pop from working there.
func restore(ctx context.Context, s *state.Session) (*Recovery, error) {
	where := s.Store.Place
	if git.IsStashed(ctx, s.Project().Dir(), place.StoreName) {
		where = where.At(place.AtHome)
	}
	t, err := s.Store.At(where).Restore(ctx, s.WriteOf("recover"))
	if err != nil {
		return nil, err
	}
	if t == nil { // another process was quicker
		return Recover(ctx, s, "")
	}
	return &Recovery{
		Outcome: state.Outcome{Generation: t.Generation, Changed: true, Event: t.Event},
		Damage:  []string{"the session's folder was deleted"},
		Lost:    []string{"the history, and the evidence of every pass; run those checks again"},
	}, nil
}
