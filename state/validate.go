package state

import (
	"context"
	"slices"

	"example.com/devstate.git/state/internal/store"
)

// Validate is Assess, and also checks the stored files against their schemas and each other.
// With full it reads every log, every earlier receipt and every file of the project afresh.
func (s *Session) Validate(ctx context.Context, full bool) (_ *Assessment, err error) {
	for tries := 1; ; tries++ {
		a, loaded, err := s.assess(ctx, reading{everyByte: full})
		if err != nil {
			return nil, err
		}
		problems := s.store.Inspect(loaded, full).Problems
		// What looks like damage may be the work of a writer, or of gc, since the load.
		if len(problems) > 0 && tries < maxReloads && s.hasMovedOn(loaded) {
			continue
		}
		for _, problem := range problems {
			if !slices.Contains(a.Problems, problem) {
				a.Problems = append(a.Problems, problem)
			}
		}
		a.summarize(loaded)
		if full && !s.store.Place.Native() { // DEV_STATE 1.1's callers expect these, which change no status
			a.Findings = append(a.Findings, s.store.Orphans(loaded.Document)...)
		}
		return a, nil
	}
}

func (s *Session) hasMovedOn(loaded *store.State) bool {
	newer, err := s.store.Load()
	return err == nil && newer.Revision != loaded.Revision
}
