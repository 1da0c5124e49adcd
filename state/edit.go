package state

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// brief shortens a text for an event's summary; the record's change holds all of it.
func brief(text string) string {
	if cut := fmt.Sprintf("%.300s", text); cut != text {
		return cut + "..."
	}
	return text
}

// An AddRequest adds or rewords an item.
type AddRequest struct {
	ID, Summary string
	After       []string      // nil keeps a known item's links
	Check       *CheckRequest // declared for the item, not run
}

// Add adds an item at the end of the plan, or rewords it in place.
func (s *Session) Add(ctx context.Context, request AddRequest) (*Outcome, error) {
	var texts textCleaner
	summary := texts.required("summary", request.Summary)
	if err := cmp.Or(checkID("item", request.ID), texts.err); err != nil {
		return nil, err
	}
	return s.write(ctx, "add", func(t *transaction) error {
		added, err := t.addItem(request.ID, summary, request.After)
		if err != nil {
			return err
		}
		verb := "added"
		if !added {
			verb = "reworded"
		}
		t.did(fmt.Sprintf("%s %s: %s", verb, request.ID, brief(summary)), request.ID)
		if request.Check == nil {
			return nil
		}
		plan, err := s.planCheck(t.document, *request.Check)
		if err != nil {
			return err
		}
		c := t.declare(plan)
		find(t.Items, request.ID).attach(c)
		t.event.CheckID = c.ID
		t.event.Summary += fmt.Sprintf("; its check is %s%s", c.label(), plan.redefinition())
		return nil
	})
}

// Start makes an item the active one or, if by names someone, delegates it.
func (s *Session) Start(ctx context.Context, id, by string, next *string) (*Outcome, error) {
	var texts textCleaner
	by, next = texts.optional("delegate's name", by), texts.ifGiven("next action", next)
	return s.editItem(ctx, "start", id, texts, func(t *transaction, it *item) error {
		t.start(it, by, next, t.event.At)
		if t.did("started "+id, id); by != "" {
			t.did(fmt.Sprintf("delegated %s to %s", id, brief(by)), id)
		}
		if waiting := t.unfinishedBefore(it); len(waiting) > 0 {
			t.remarks = append(t.remarks, warning("ITEM_NOT_READY", "%s comes after %s, which is not done", id, strings.Join(waiting, ", ")))
		}
		return nil
	})
}

// Block marks an item as blocked by an open question.
func (s *Session) Block(ctx context.Context, id, why, until string) (*Outcome, error) {
	var texts textCleaner
	why, until = texts.required("reason", why), texts.optional("condition", until)
	return s.editItem(ctx, "block", id, texts, func(t *transaction, it *item) error {
		t.block(it, why, until)
		t.did(fmt.Sprintf("blocked %s: %s", id, brief(why)), id)
		return nil
	})
}

func (s *Session) editItem(ctx context.Context, operation, id string, texts textCleaner, edit func(*transaction, *item) error) (*Outcome, error) {
	if texts.err != nil {
		return nil, texts.err
	}
	return s.write(ctx, operation, func(t *transaction) error {
		it, err := t.item(id)
		if err != nil {
			return err
		}
		return edit(t, it)
	})
}

// Note keeps a text and returns its id.
func (s *Session) Note(ctx context.Context, kind NoteKind, text string) (outcome *Outcome, id string, err error) {
	if !slices.Contains([]NoteKind{Plain, Rule, Decision, DeadEnd}, kind) {
		return nil, "", badRequest("KIND_INVALID", "%.80q is no kind of note; use rule, decision or dead-end", kind)
	}
	var texts textCleaner
	if text = texts.required("note", text); texts.err != nil {
		return nil, "", texts.err
	}
	outcome, err = s.write(ctx, "note", func(t *transaction) error {
		id = t.addNote(kind, text).ID
		t.did(fmt.Sprintf("kept %s %s: %s", kind, id, brief(text)))
		return nil
	})
	return outcome, id, err
}
