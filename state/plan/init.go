package plan

import (
	"context"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/compat"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// Init creates the session. Asking again for what is already there changes nothing. If the session
// was created unasked, Init takes it up as it is, and applies the request.
func Init(ctx context.Context, s *state.Session, request Settings) (*state.Outcome, error) {
	var batch model.Batch
	var givenRoots []string
	var err error
	if request.Spec != nil {
		batch, givenRoots, err = compat.ReadInit(request.Spec)
		if err != nil {
			return nil, err
		}
	}
	where, outerRoots, err := s.Store.Place.WithRoots(givenRoots)
	if err != nil {
		return nil, err
	}
	if err := rehearseInit(s, where, request.over(batch)); err != nil {
		return nil, err
	}
	opening := chat.OpeningFor(ctx, s)
	t, err := s.Store.At(where).BeginOrCreate(ctx, s.WriteOf("init"))
	if err != nil {
		return nil, err
	}
	return s.Apply(ctx, t, func(t *store.Transaction) error {
		description, err := applyBatch(t.Document, t.Base.Place, request.over(batch), t.Event.At)
		if err != nil {
			return err
		}
		if description != "" {
			description = "; " + description
		}
		t.Roots = model.SortedSet(append(t.Roots, outerRoots...))
		inAnotherProject := len(givenRoots) > 0 && t.Base.Place.Project().Root != where.Project().Root
		switch {
		case t.IsNew():
			t.Identity = model.Identity{SessionID: s.ID(), CreatedAt: t.Event.At, Owner: where.Owner(), Roots: t.Roots}
			t.Opening = opening
			t.Did("created session "+s.ID()+description, batch.ItemIDs()...)
		case t.Opening != nil && t.Opening.Unasked:
			t.Opening.Unasked = false
			t.Did("took up session "+s.ID()+description, batch.ItemIDs()...)
		case t.Differs() || inAnotherProject:
			return fault.New(fault.Mismatch, fault.StateAlreadyExists,
				"session %s already exists, with other contents; change it with update, or give another --session", s.ID()).Try("status")
		default:
			t.Did("session " + s.ID() + " already exists")
		}
		return nil
	})
}

// rehearseInit tries the request on an empty document first, so that a refused init leaves no folder behind.
func rehearseInit(s *state.Session, where place.Place, batch model.Batch) error {
	if err := where.ValidateNew(); err != nil {
		return err
	}
	if _, err := s.Store.Load(); !fault.Has(err, fault.StateAbsent) {
		return nil
	}
	blank := &model.Document{}
	if err := store.ExpectGeneration(blank, s.Address.ExpectedGeneration); err != nil {
		return err
	}
	if _, err := applyBatch(blank, where, batch, s.Store.Now()); err != nil {
		return err
	}
	return blank.ValidateLimits()
}
