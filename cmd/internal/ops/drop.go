package ops

import (
	"context"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/plan"
)

// A DropRequest names one thing to remove. FromItem limits a check or a file to that item.
type DropRequest struct{ Item, Check, Note, File, FromItem string }

// Drop removes something from the session, or one of the project's notes.
func Drop(ctx context.Context, w Workplace, request DropRequest) (*state.Outcome, error) {
	if request.Note != "" && request == (DropRequest{Note: request.Note}) {
		return dropNote(ctx, w, request.Note)
	}
	s, err := w.CertainSession()
	if err != nil {
		return nil, err
	}
	switch request {
	case DropRequest{}, DropRequest{FromItem: request.FromItem}:
	case DropRequest{Item: request.Item}:
		return plan.DropItem(ctx, s, request.Item)
	case DropRequest{Check: request.Check, FromItem: request.FromItem}:
		return plan.DropCheck(ctx, s, request.Check, request.FromItem)
	case DropRequest{File: request.File, FromItem: request.FromItem}:
		return plan.DropFile(ctx, s, request.File, request.FromItem)
	}
	return nil, fault.Misuse("name one thing to drop")
}

// dropNote looks for a note in the session first, and then in the project, which needs no session.
func dropNote(ctx context.Context, w Workplace, id string) (*state.Outcome, error) {
	sessionErr := w.whyNoSession
	if w.Session != nil {
		dropped, err := plan.DropNote(ctx, w.Session, id)
		if err == nil || fault.Of(err).Class == fault.Conflict || fault.Of(err).Class == fault.Busy {
			return dropped, err
		}
		sessionErr = err
	}
	dropped, err := plan.DropProjectNote(w.Project, id)
	if fault.Has(err, fault.NoteMissing) {
		return nil, sessionErr
	}
	return dropped, err
}
