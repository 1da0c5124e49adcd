package chat

import (
	"context"
	"time"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// refuseToCreate is the one rule for creating a session without init. It returns nil if a write may do so.
// Nobody runs init in a hands-free project, and MCP has no such tool, so there the first write creates the session.
func refuseToCreate(s *state.Session) error {
	if !OptedIn(s) && !s.Address.ByTool {
		return s.Store.Place.Absent()
	}
	return nil
}

// Load reads a session ahead of a write. If that write would create the session, the state is empty.
func Load(s *state.Session) (*store.State, error) {
	loaded, err := s.Store.Load()
	if !fault.Has(err, fault.StateAbsent) {
		return loaded, err
	}
	if err := refuseToCreate(s); err != nil {
		return nil, err
	}
	return s.Store.LoadOrBlank()
}

// Begin begins a write to a session. If there is no session and the rule allows, the write's commit creates it.
func Begin(ctx context.Context, s *state.Session, w store.Write) (*store.Transaction, error) {
	notePlace(s)
	t, err := s.Store.Begin(ctx, w)
	if !fault.Has(err, fault.StateAbsent) {
		return t, err
	}
	if OptedIn(s) && s.Store.HasKeptCopy() {
		if err := bringBack(ctx, s); err != nil {
			return nil, err
		}
		return s.Store.Begin(ctx, w)
	}
	if err := refuseToCreate(s); err != nil {
		return nil, err
	}
	opening := OpeningFor(ctx, s)
	// The look at the files may have used up a hook's time. The write must still happen.
	t, err = s.Store.BeginOrCreate(context.WithoutCancel(ctx), w)
	if err != nil || !t.IsNew() {
		return t, err
	}
	t.Identity = model.Identity{SessionID: s.ID(), CreatedAt: t.Event.At, Owner: s.Store.Place.Owner()}
	t.Opening = opening
	if opening != nil {
		opening.Unasked = true
	}
	return t, nil
}

// Write is Session.Write for a write that may have to create the session.
func Write(ctx context.Context, s *state.Session, w store.Write, edit state.Edit) (*state.Outcome, error) {
	t, err := Begin(ctx, s, w)
	if err != nil {
		return nil, err
	}
	return s.Apply(ctx, t, edit)
}

// HookWrite describes a write by a hook, which has little time to wait for the lock.
func HookWrite() store.Write { return store.Write{Operation: "hook", Wait: time.Second} }
