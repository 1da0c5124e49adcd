package state

import (
	"cmp"
	"context"
	"fmt"

	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// An AddRequest adds or rewords an item.
type AddRequest struct {
	ID, Summary string
	After       []string      // nil keeps a known item's links
	Check       *CheckRequest // declared for the item, not run
}

// Add adds an item at the end of the plan, or rewords it in place.
func (s *Session) Add(ctx context.Context, request AddRequest) (_ *Outcome, err error) {
	var texts input.Texts
	summary := texts.Required("summary", request.Summary)
	if err := cmp.Or(input.ValidateID("item", request.ID), texts.Err); err != nil {
		return nil, err
	}
	return s.write(ctx, "add", func(t *store.Transaction) error {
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

func declareCheck(t *store.Transaction, itemID string, request CheckRequest) error {
	wanted, err := request.resolve(t.Document, t.Base.Place)
	if err != nil {
		return err
	}
	check := t.DefineCheck(wanted.Command, wanted.terms)
	t.Items.Find(itemID).Attach(check)
	t.Event.CheckID = check.ID
	t.Event.Summary += "; its check is " + wanted.label(check)
	return nil
}
