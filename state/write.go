package state

import (
	"context"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// An Outcome is what a write did.
type Outcome struct {
	Generation int
	Changed    bool
	// Created means that the write has created the session.
	Created bool
	// NoteID is the note that was kept or removed, if any.
	NoteID string
	// Event is the history's entry for the write, or would be if anything had changed.
	Event model.Event
	// Remarks are things that the caller should know, although the write succeeded.
	Remarks []fault.Diagnostic
}

// An Edit changes the document of a transaction. If it returns an error, nothing is written.
type Edit func(*store.Transaction) error

// WriteOf describes a write by this session's caller.
func (s *Session) WriteOf(operation string) store.Write {
	return store.Write{Operation: operation, ExpectedGeneration: s.Address.ExpectedGeneration}
}

// Write edits an existing session under its writer lock, and commits the difference.
func (s *Session) Write(ctx context.Context, operation string, edit Edit) (*Outcome, error) {
	t, err := s.Store.Begin(ctx, s.WriteOf(operation))
	if err != nil {
		return nil, err
	}
	return s.Apply(ctx, t, edit)
}

// Apply is Write for a transaction that the caller has begun. It ends the transaction.
func (s *Session) Apply(ctx context.Context, t *store.Transaction, edit Edit) (*Outcome, error) {
	defer t.End()
	if err := edit(t); err != nil {
		return nil, err
	}
	// An item gets its commits when it stops being the active one.
	root := t.Base.Place.Project().Root
	if t.ActiveItem != t.Base.ActiveItem && s.Rules.Repository && git.Folder(root) != "" {
		t.HandOverCommits(t.Base.Document, git.Reflog(ctx, root), t.Event.At)
	}
	if t.NextAction != t.Base.NextAction {
		t.NextSet = nil
		if t.NextAction != "" && t.Opening != nil {
			t.NextSet = &model.Milestone{At: t.Event.At, GitHead: git.Head(ctx, root), Runs: t.Counters.Receipts}
		}
	}
	return Commit(t)
}

// Commit commits a transaction as it is. The caller still holds the lock afterwards.
func Commit(t *store.Transaction) (*Outcome, error) {
	isNew := t.IsNew()
	changed, err := t.Commit()
	if err != nil {
		return nil, err
	}
	return &Outcome{Generation: t.Generation, Changed: changed, Created: isNew, Event: t.Event, Remarks: t.Remarks}, nil
}
