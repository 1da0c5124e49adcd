package state

import (
	"context"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// An Outcome is what a write did.
type Outcome struct {
	Generation int
	Changed    bool
	Event      Event // as the history has it, or would if anything had changed
	// Remarks are things that the caller should know, though the write succeeded.
	Remarks []fault.Diagnostic
	// Evidence is the FRESH checks on which an item was marked done.
	Evidence []Check
}

func (s *Session) writeOf(operation string) store.Write {
	return store.Write{Operation: operation, ExpectedGeneration: s.address.ExpectedGeneration}
}

// write lets edit change the newest state under the writer lock, and commits the difference.
func (s *Session) write(ctx context.Context, operation string, edit func(*store.Transaction) error) (*Outcome, error) {
	t, err := s.store.Begin(ctx, s.writeOf(operation))
	if err != nil {
		return nil, err
	}
	defer t.End()
	if err := edit(t); err != nil {
		return nil, err
	}
	recordCommits(ctx, t)
	return commit(t)
}

// writeItem is write for an edit of one item, which must exist.
func (s *Session) writeItem(ctx context.Context, operation, id string, edit func(*store.Transaction, *model.Item) error) (*Outcome, error) {
	return s.write(ctx, operation, func(t *store.Transaction) error {
		it, err := t.Item(id)
		if err != nil {
			return err
		}
		return edit(t, it)
	})
}

func commit(t *store.Transaction) (*Outcome, error) {
	changed, err := t.Commit()
	if err != nil {
		return nil, err
	}
	return &Outcome{Generation: t.Generation, Changed: changed, Event: t.Event, Remarks: t.Remarks}, nil
}
