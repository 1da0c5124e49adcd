package state

import (
	"context"
	"fmt"
	"strings"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// Start makes an item the active one or, if by names someone, delegates it.
func (s *Session) Start(ctx context.Context, id, by string, next *string) (_ *Outcome, err error) {
	var texts input.Texts
	delegate := texts.Optional("delegate's name", by)
	next = texts.IfGiven("next action", next)
	if texts.Err != nil {
		return nil, texts.Err
	}
	return s.writeItem(ctx, "start", id, func(t *store.Transaction, it *model.Item) error {
		summary := "started " + id
		if delegate != "" {
			summary = fmt.Sprintf("delegated %s to %s", id, model.Brief(delegate))
		}
		if replaced := model.Brief(it.DelegatedTo); replaced != "" && it.DelegatedTo != delegate {
			summary += ", in place of " + replaced
			t.Remarks = append(t.Remarks, fault.Warning(fault.DelegateReplaced, "%s had %s, and may still be at it: stop or collect that work", replaced, id))
		}
		t.Start(it, delegate, next, t.Event.At)
		t.Did(summary, id)
		if waiting := t.UnfinishedBefore(it); len(waiting) > 0 {
			t.Remarks = append(t.Remarks, fault.Warning(fault.ItemNotReady, "%s comes after %s, which is not done", id, strings.Join(waiting, ", ")))
		}
		return nil
	})
}
