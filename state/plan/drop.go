package plan

import (
	"context"
	"fmt"
	"slices"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// DropItem removes an item. Those of its checks that have run stay in the session, without an item.
func DropItem(ctx context.Context, s *state.Session, id string) (*state.Outcome, error) {
	return writeItem(ctx, s, "drop", id, func(t *store.Transaction, it *model.Item) error {
		t.Did(fmt.Sprintf("dropped %s (%s): %s", id, it.Progress, model.Brief(it.Summary)), id)
		t.DropItem(*it)
		return nil
	})
}

// DropCheck removes a check or, given an item, takes it from that item only.
func DropCheck(ctx context.Context, s *state.Session, id, itemID string) (*state.Outcome, error) {
	j, err := judge.Warm(ctx, s)
	if err != nil {
		return nil, err
	}
	var removed model.Command
	related := []*state.Session{s}
	outcome, err := chat.Write(ctx, s, s.WriteOf("drop"), func(t *store.Transaction) error {
		judged, isKnown := j.Find(ctx, t.Document, id)
		if !isKnown || judged.Required && t.Checks.Find(id) == nil {
			return model.UnknownCheck(id)
		}
		check := &judged.Ruling.Check // it may be another chat's
		t.Event.CheckID = id
		t.Did(fmt.Sprintf("dropped %s, which was %s", check.Label(), judged.Verdict), t.ItemsOf(id)...)
		if itemID != "" {
			return takeCheckFromItem(t, judged, itemID)
		}
		w := j.Work(ctx, t.Document)
		results := w.Results(ctx)
		for _, track := range check.Tracks() {
			w.Settle(ctx, results[model.SubjectOf(check.Command, track.Environment)], check.Command)
		}
		for _, other := range w.Chats() {
			related = append(related, s.Project().Session(other.ID))
		}
		for _, loser := range t.ItemsOf(id) {
			t.Items.Find(loser).Detach(check, judged.Verdict)
		}
		removed = check.Command
		t.RemoveCheck(id)
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, each := range related {
		for _, run := range chat.Unrecorded(each) {
			if run.Hash == removed.Hash {
				run.Unlist(each)
			}
		}
	}
	return outcome, nil
}

// takeCheckFromItem detaches a check from one item, together with the checks that it covers.
// If those stayed, their cover would be the item's check again.
func takeCheckFromItem(t *store.Transaction, check judge.Check, itemID string) error {
	it, err := t.Item(itemID)
	if err != nil {
		return err
	}
	if !slices.Contains(it.CheckIDs, check.ID) && !slices.Contains(check.ItemIDs, itemID) {
		return fault.Request(fault.CheckMissing, "%s is no check of %s", check.ID, itemID).Try("status", "--full")
	}
	for _, id := range check.Ruling.Duty.StandsFor {
		it.Release(id)
	}
	it.Detach(t.Checks.Find(check.ID), check.Verdict)
	t.RemoveCheckIfUnused(check.ID)
	t.Did(t.Event.Summary+", from "+itemID, itemID)
	return nil
}

// DropNote removes a note, or an open question.
func DropNote(ctx context.Context, s *state.Session, id string) (*state.Outcome, error) {
	return s.Write(ctx, "drop", func(t *store.Transaction) error {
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
func DropFile(ctx context.Context, s *state.Session, path, itemID string) (*state.Outcome, error) {
	return s.Write(ctx, "drop", func(t *store.Transaction) error {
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
