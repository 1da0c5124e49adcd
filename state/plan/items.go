// Package plan edits what a session claims: its goal, items, notes and observed files, and the project's config.
package plan

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// An AddRequest adds or rewords an item.
type AddRequest struct {
	ID, Summary string
	After       []string            // nil keeps a known item's links
	Check       *state.CheckRequest // declared for the item, not run
}

// Add adds an item at the end of the plan, or rewords it in place.
func Add(ctx context.Context, s *state.Session, request AddRequest) (*state.Outcome, error) {
	var texts input.Texts
	summary := texts.Required("summary", request.Summary)
	if err := cmp.Or(input.ValidateID("item", request.ID), texts.Err); err != nil {
		return nil, err
	}
	return chat.Write(ctx, s, s.WriteOf("add"), func(t *store.Transaction) error {
		added, err := t.AddItem(request.ID, summary, request.After)
		if err != nil {
			return err
		}
		verb := "reworded"
		if added {
			verb = "added"
		}
		t.Did(fmt.Sprintf("%s %s: %s", verb, request.ID, model.Brief(summary)), request.ID)
		if request.Check == nil {
			return nil
		}
		return declareCheck(t, request.ID, *request.Check)
	})
}

func declareCheck(t *store.Transaction, itemID string, request state.CheckRequest) error {
	wanted, err := request.Resolve(t.Document, t.Base.Place)
	if err != nil {
		return err
	}
	check := t.DefineCheck(wanted.Command, wanted.Terms)
	t.Items.Find(itemID).Attach(check)
	t.Event.CheckID = check.ID
	t.Event.Summary += "; its check is " + wanted.Label(check)
	return nil
}

// Start makes an item the active one. If by names someone, it delegates the item instead.
func Start(ctx context.Context, s *state.Session, id, by string, next *string) (*state.Outcome, error) {
	var texts input.Texts
	delegate := texts.Optional("delegate's name", by)
	next = texts.IfGiven("next action", next)
	if texts.Err != nil {
		return nil, texts.Err
	}
	return writeItem(ctx, s, "start", id, func(t *store.Transaction, it *model.Item) error {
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

// Block marks an item as blocked by an open question.
func Block(ctx context.Context, s *state.Session, id, why, until string) (*state.Outcome, error) {
	var texts input.Texts
	why = texts.Required("reason", why)
	until = texts.Optional("condition", until)
	if texts.Err != nil {
		return nil, texts.Err
	}
	return writeItem(ctx, s, "block", id, func(t *store.Transaction, it *model.Item) error {
		t.Block(it, why, until)
		t.Did(fmt.Sprintf("blocked %s: %s", id, model.Brief(why)), id)
		return nil
	})
}

// writeItem edits one item, which must exist.
func writeItem(ctx context.Context, s *state.Session, operation, id string, edit func(*store.Transaction, *model.Item) error) (*state.Outcome, error) {
	return s.Write(ctx, operation, func(t *store.Transaction) error {
		it, err := t.Item(id)
		if err != nil {
			return err
		}
		return edit(t, it)
	})
}
