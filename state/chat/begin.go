package chat

import (
	"context"
	"time"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// A Content says what a write brings to a session.
type Content int

// The kinds of content.
const (
	// A Claim is typed by the agent, such as a note. If it is refused, the agent can type it again.
	Claim Content = iota
	// A Record is a run or the host's todo list. If it is not stored now, it is lost.
	Record
)

// refuseToCreate is the one rule for creating a session without init. It returns nil if a write may do so.
//
// Nobody runs init in a hands-free project, and MCP has no such tool, so there the first write creates the
// session. But adopt fills only an empty session. So in a chat that has another to adopt, a claim is refused.
func refuseToCreate(s *state.Session, content Content) error {
	if !OptedIn(s) && !s.Address.ByTool {
		return s.Store.Place.Absent()
	}
	if before, _ := Predecessor(s); before != nil && content == Claim {
		return fault.New(fault.Absent, fault.StateAbsent,
			"there is no session %s yet, and this chat follows session %s: adopt that to continue its work, or run devstate init to begin anew",
			s.ID(), before.ID()).Try("adopt", before.ID())
	}
	return nil
}

// Load reads a session ahead of a write. If that write would create the session, the state is empty.
func Load(s *state.Session, content Content) (*store.State, error) {
	loaded, err := s.Store.Load()
	if !fault.Has(err, fault.StateAbsent) {
		return loaded, err
	}
	if err := refuseToCreate(s, content); err != nil {
		return nil, err
	}
	return s.Store.LoadOrBlank()
}

// Begin begins a write to a session. If there is no session and the rule allows, the write's commit creates it.
func Begin(ctx context.Context, s *state.Session, w store.Write, content Content) (*store.Transaction, error) {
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
	if err := refuseToCreate(s, content); err != nil {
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

// Write is Session.Write for a claim that may be a chat's first write.
func Write(ctx context.Context, s *state.Session, operation string, edit state.Edit) (*state.Outcome, error) {
	t, err := Begin(ctx, s, s.WriteOf(operation), Claim)
	if err != nil {
		return nil, err
	}
	return s.Apply(ctx, t, edit)
}

// HookWrite describes a write by a hook, which has little time to wait for the lock.
func HookWrite() store.Write { return store.Write{Operation: "hook", Wait: time.Second} }
