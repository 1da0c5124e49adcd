package state

import (
	"context"
	"fmt"

	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// Block marks an item as blocked by an open question.
func (s *Session) Block(ctx context.Context, id, why, until string) (_ *Outcome, err error) {
	var texts input.Texts
	why = texts.Required("reason", why)
	until = texts.Optional("condition", until)
	if texts.Err != nil {
		return nil, texts.Err
	}
	return s.writeItem(ctx, "block", id, func(t *store.Transaction, it *model.Item) error {
		t.Block(it, why, until)
		t.Did(fmt.Sprintf("blocked %s: %s", id, model.Brief(why)), id)
		return nil
	})
}
