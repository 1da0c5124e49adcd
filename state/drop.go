package state

import (
	"context"
	"fmt"
	"slices"
)

func unknownCheck(id string) *Refusal {
	return badRequest("CHECK_MISSING", "there is no check %.80q", id).try("status", "--full")
}

// DropItem removes an item. Its checks that have run stay, attached to nothing.
func (s *Session) DropItem(ctx context.Context, id string) (*Outcome, error) {
	return s.editItem(ctx, "drop", id, textCleaner{}, func(t *transaction, it *item) error {
		t.did(fmt.Sprintf("dropped %s (%s): %s", id, it.Progress, brief(it.Summary)), id)
		t.dropItem(*it)
		return nil
	})
}

// DropCheck removes a check or, given an item, takes it from that item only.
func (s *Session) DropCheck(ctx context.Context, id, itemID string) (*Outcome, error) {
	j, err := s.warmJudge(ctx, func(*judge, *document) []string { return []string{id} })
	if err != nil {
		return nil, err
	}
	return s.write(ctx, "drop", func(t *transaction) error {
		c := find(t.Checks, id)
		if c == nil {
			return unknownCheck(id)
		}
		verdict, losers := j.check(ctx, c).Verdict, t.itemsOf(id)
		summary := fmt.Sprintf("dropped %s, which was %s", c.label(), verdict)
		if itemID != "" {
			if _, err := t.item(itemID); err != nil {
				return err
			}
			if !slices.Contains(losers, itemID) {
				return badRequest("CHECK_MISSING", "%s is no check of %s", id, itemID).try("status", "--full")
			}
			losers, summary = []string{itemID}, summary+", from "+itemID
		}
		for _, loser := range losers {
			find(t.Items, loser).detach(c, verdict)
		}
		if itemID == "" || c.Run == nil && len(t.itemsOf(id)) == 0 {
			t.Checks = remove(t.Checks, id)
		}
		t.did(summary, losers...)
		t.event.CheckID = id
		return nil
	})
}

// DropNote removes a note, or an open question.
func (s *Session) DropNote(ctx context.Context, id string) (*Outcome, error) {
	return s.write(ctx, "drop", func(t *transaction) error {
		if n := find(t.Notes, id); n != nil {
			t.did(fmt.Sprintf("dropped %s %s: %s", n.Kind, id, brief(n.Text)))
			t.Notes = remove(t.Notes, id)
			return nil
		}
		if q := find(t.Questions, id); q != nil {
			t.did(fmt.Sprintf("dropped question %s: %s", id, brief(q.Summary)), q.ItemIDs...)
			t.Questions = remove(t.Questions, id)
			return nil
		}
		return badRequest("NOTE_MISSING", "there is no note %.80q", id).try("status", "--full")
	})
}

// DropFile stops observing a file: everywhere or, given an item, for that item only.
func (s *Session) DropFile(ctx context.Context, path, itemID string) (*Outcome, error) {
	return s.write(ctx, "drop", func(t *transaction) error {
		stored, err := s.storedPath(s.address.WorkDir, path)
		if err != nil {
			return err
		}
		if itemID != "" && find(t.Items, itemID) == nil {
			return t.unknownItem(itemID)
		}
		named := func(f observedFile) bool { return samePath(f.Path, stored) }
		before := len(t.observedFiles())
		var losers []string
		for i := range t.Items {
			if it := &t.Items[i]; (itemID == "" || itemID == it.ID) && slices.ContainsFunc(it.Files, named) {
				it.Files, losers = slices.DeleteFunc(it.Files, named), append(losers, it.ID)
			}
		}
		if itemID == "" {
			t.Authorities = slices.DeleteFunc(t.Authorities, named)
		}
		if len(t.observedFiles()) == before {
			return badRequest("FILE_MISSING", "%s is not observed", stored).try("status", "--full")
		}
		t.did("stopped observing "+stored, losers...)
		return nil
	})
}
