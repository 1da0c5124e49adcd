package state

import (
	"context"
	"fmt"
	"strings"

	"example.com/devstate.git/state/internal/code"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/model"
	"example.com/devstate.git/state/internal/store"
)

// Start makes an item the active one or, if by names someone, delegates it.
func (s *Session) Start(ctx context.Context, id, by string, next *string) (_ *Outcome, err error) {
	defer asRefusal(&err)
	var texts input.Texts
	delegate := texts.Optional("delegate's name", by)
	next = texts.IfGiven("next action", next)
	if texts.Err != nil {
		return nil, texts.Err
	}
	return s.writeItem(ctx, "start", id, func(t *store.Transaction, it *model.Item) error {
		t.Start(it, delegate, next, t.Event.At)
		if delegate == "" {
			t.Did("started "+id, id)
		} else {
			t.Did(fmt.Sprintf("delegated %s to %s", id, model.Brief(delegate)), id)
		}
		if waiting := t.UnfinishedBefore(it); len(waiting) > 0 {
			t.Remarks = append(t.Remarks, model.Warning(code.ItemNotReady, "%s comes after %s, which is not done", id, strings.Join(waiting, ", ")))
		}
		return nil
	})
}
