package state

import (
	"context"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/compat"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// Init creates the session. Asking again for what is already there changes nothing. A session
// that capture or a hook has created is taken up as it is.
func (s *Session) Init(ctx context.Context, request Settings) (_ *Outcome, err error) {
	var batch model.Batch
	var givenRoots []string
	if request.Spec != nil {
		batch, givenRoots, err = compat.ReadInit(request.Spec)
		if err != nil {
			return nil, err
		}
	}
	where, outerRoots, err := s.store.Place.WithRoots(givenRoots)
	if err != nil {
		return nil, err
	}
	if err := s.rehearseInit(where, request.over(batch)); err != nil {
		return nil, err
	}
	opening := s.openingIfNew(ctx, s.newJudge(where, s.look(where, false)))
	t, err := s.store.At(where).BeginOrCreate(ctx, s.writeOf("init"))
	if err != nil {
		return nil, err
	}
	defer t.End()
	description, err := applyBatch(t.Document, t.Base.Place, request.over(batch), t.Event.At)
	if err != nil {
		return nil, err
	}
	if description != "" {
		description = "; " + description
	}
	t.Roots = model.SortedSet(append(t.Roots, outerRoots...))
	inAnotherProject := len(givenRoots) > 0 && t.Base.Place.Project() != where.Project()
	switch {
	case t.IsNew():
		t.Identity = model.Identity{SessionID: s.ID(), CreatedAt: t.Event.At, Owner: where.Owner(), Roots: t.Roots}
		t.Opening = opening
		t.Did("created session "+s.ID()+description, batch.ItemIDs()...)
	case t.Opening != nil && t.Opening.Unasked:
		t.Opening.Unasked = false
		t.Did("took up session "+s.ID()+description, batch.ItemIDs()...)
	case t.Differs() || inAnotherProject:
		return nil, fault.New(fault.Mismatch, fault.StateAlreadyExists,
			"session %s already exists, with other contents; change it with update, or give another --session", s.ID()).Try("status")
	default:
		t.Did("session " + s.ID() + " already exists")
	}
	recordCommits(ctx, t)
	return commit(t)
}

// rehearseInit makes sure that a request that would be refused leaves no folder behind.
func (s *Session) rehearseInit(where place.Place, batch model.Batch) error {
	if err := where.ValidateNew(); err != nil {
		return err
	}
	if _, err := s.store.Load(); !fault.Has(err, fault.StateAbsent) {
		return nil
	}
	blank := &model.Document{}
	if err := store.ExpectGeneration(blank, s.address.ExpectedGeneration); err != nil {
		return err
	}
	if _, err := applyBatch(blank, where, batch, s.store.Now()); err != nil {
		return err
	}
	return blank.ValidateLimits()
}
