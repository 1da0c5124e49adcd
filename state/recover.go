package state

import "context"

// A Recovery is what Recover did.
type Recovery struct {
	Outcome
	// Damage is what was wrong; Lost is what could not be brought back.
	Damage, Lost []string
	// KeptIn is the folder that holds the damaged files.
	KeptIn string
}

// Recover repairs a damaged session and leaves a healthy one alone. If currentSHA256 is
// given, current.json must have that hash.
func (s *Session) Recover(ctx context.Context, currentSHA256 string) (_ *Recovery, err error) {
	repair, err := s.store.Repair(ctx, currentSHA256, s.address.ExpectedGeneration)
	if err != nil {
		return nil, err
	}
	outcome := Outcome{Generation: repair.Generation, Changed: len(repair.Damage) > 0, Event: repair.Event}
	if !outcome.Changed {
		outcome.Event.Summary = "the session is healthy"
	}
	return &Recovery{Outcome: outcome, Damage: orEmpty(repair.Damage), Lost: orEmpty(repair.Lost), KeptIn: repair.KeptIn}, nil
}
