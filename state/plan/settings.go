package plan

import (
	"cmp"
	"context"
	"io"
	"time"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/internal/compat"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// Settings are the request of init and update. A text that is not nil is set, and wins over the same text in Spec.
type Settings struct {
	Goal, Phase, NextAction *string
	Spec                    io.Reader
}

// over returns the batch with the request's own texts in place of the spec's.
func (r Settings) over(batch model.Batch) model.Batch {
	batch.Goal = cmp.Or(r.Goal, batch.Goal)
	batch.Phase = cmp.Or(r.Phase, batch.Phase)
	batch.NextAction = cmp.Or(r.NextAction, batch.NextAction)
	return batch
}

// Update changes texts and, through a spec, many things at once.
func Update(ctx context.Context, s *state.Session, request Settings) (*state.Outcome, error) {
	var batch model.Batch
	var err error
	if request.Spec != nil {
		batch, err = compat.ReadUpdate(request.Spec)
		if err != nil {
			return nil, err
		}
	}
	return chat.Write(ctx, s, s.WriteOf("update"), func(t *store.Transaction) error {
		description, err := applyBatch(t.Document, t.Base.Place, request.over(batch), t.Event.At)
		t.Did("set "+cmp.Or(description, "nothing"), batch.ItemIDs()...)
		return err
	})
}

// applyBatch checks and applies a batch as it was typed. It returns a description for the history.
func applyBatch(d *model.Document, where place.Place, typed model.Batch, now time.Time) (description string, err error) {
	batch, err := input.CleanBatch(typed)
	if err != nil {
		return "", err
	}
	project := where.Project()
	for i, authority := range batch.Authorities {
		batch.Authorities[i].Path, err = project.StoredPath(project.Root, authority.Path)
		if err != nil {
			return "", err
		}
	}
	return batch.Describe(), d.Apply(batch, now)
}
