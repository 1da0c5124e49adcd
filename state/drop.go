package state

import (
	"context"
	"fmt"
	"slices"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// DropItem removes an item. Its checks that have run stay, attached to nothing.
func (s *Session) DropItem(ctx context.Context, id string) (_ *Outcome, err error) {
	return s.writeItem(ctx, "drop", id, func(t *store.Transaction, it *model.Item) error {
		t.Did(fmt.Sprintf("dropped %s (%s): %s", id, it.Progress, model.Brief(it.Summary)), id)
		t.DropItem(*it)
		return nil
	})
}

// DropCheck removes a check or, given an item, takes it from that item only.
func (s *Session) DropCheck(ctx context.Context, id, itemID string) (_ *Outcome, err error) {
	j, err := s.warmJudge(ctx)
	if err != nil {
		return nil, err
	}
	var removed model.Command
	outcome, err := s.write(ctx, "drop", func(t *store.Transaction) error {
		check := t.Checks.Find(id)
		if check == nil {
			return model.UnknownCheck(id)
		}
		judged := j.check(ctx, t.Document, id)
		t.Event.CheckID = id
		t.Did(fmt.Sprintf("dropped %s, which was %s", check.Label(), judged.Verdict), t.ItemsOf(id)...)
		if itemID != "" {
			return takeCheckFromItem(t, judged, itemID)
		}
		for _, loser := range t.ItemsOf(id) {
			t.Items.Find(loser).Detach(check, judged.Verdict)
		}
		removed = check.Command
		t.RemoveCheck(id)
		return nil
	})
	if err == nil {
		j.forgetUnrecorded(removed)
	}
	return outcome, err
}

// takeCheckFromItem also takes the checks that it stands in for, which would bring it back.
func takeCheckFromItem(t *store.Transaction, check Check, itemID string) error {
	it, err := t.Item(itemID)
	if err != nil {
		return err
	}
	if !slices.Contains(it.CheckIDs, check.ID) && !slices.Contains(check.ItemIDs, itemID) {
		return fault.Request(fault.CheckMissing, "%s is no check of %s", check.ID, itemID).Try("status", "--full")
	}
	for _, id := range check.duty.StandsFor {
		it.Release(id)
	}
	it.Detach(t.Checks.Find(check.ID), check.Verdict)
	t.RemoveCheckIfUnused(check.ID)
	t.Did(t.Event.Summary+", from "+itemID, itemID)
	return nil
}

// DropNote removes a note, or an open question.
func (s *Session) DropNote(ctx context.Context, id string) (_ *Outcome, err error) {
	return s.write(ctx, "drop", func(t *store.Transaction) error {
		if note := t.Notes.Find(id); note != nil {
			t.Did(fmt.Sprintf("dropped %s %s: %s", note.Kind, id, model.Brief(note.Text)))
			t.Notes.Remove(id)
			return nil
		}
		if question := t.Questions.Find(id); question != nil {
			t.Did(fmt.Sprintf("dropped question %s: %s", id, model.Brief(question.Summary)), question.ItemIDs...)
			t.Questions.Remove(id)
			return nil
		}
		return fault.Request(fault.NoteMissing, "there is no note %.80q", id).Try("status", "--full")
	})
}

// DropFile stops observing a file: everywhere or, given an item, for that item only.
func (s *Session) DropFile(ctx context.Context, path, itemID string) (_ *Outcome, err error) {
	return s.write(ctx, "drop", func(t *store.Transaction) error {
		project := t.Base.Place.Project()
		stored, err := project.StoredPath(project.WorkDir, path)
		if err != nil {
			return err
		}
		if itemID != "" && t.Items.Find(itemID) == nil {
			return t.UnknownItem(itemID)
		}
		losers := t.StopObserving(stored, itemID)
		if !t.Differs() {
			return fault.Request(fault.FileMissing, "%s is not observed", stored).Try("status", "--full")
		}
		t.Did("stopped observing "+stored, losers...)
		return nil
	})
}
