package ops

import (
	"context"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
)

// Note keeps a note in the session.
func Note(ctx context.Context, s *state.Session, request state.NoteRequest) (Written, error) {
	o, id, err := s.KeepNote(ctx, request)
	if beganHandsFree(ctx, s, err) {
		o, id, err = s.KeepNote(ctx, request)
	}
	if err != nil {
		return Written{}, err
	}
	return answer(o, writeResult(o, writeData{Generation: o.Generation, NoteID: id})), nil
}

type projectNoteData struct {
	NoteID string `json:"note_id"`
}

// NoteInProject keeps a note where Git sees it.
func NoteInProject(ctx context.Context, w Workplace, request state.NoteRequest) (Written, error) {
	o, id, err := w.Project.KeepNote(ctx, request)
	if err != nil {
		return Written{}, err
	}
	return answer(o, Result{Changed: o.Changed, Diagnostics: o.Remarks, Data: projectNoteData{id}}), nil
}

// dropNote looks in the session first, and then in the project, which needs none.
func dropNote(ctx context.Context, w Workplace, id string) (Written, error) {
	inSession := w.whyNoSession
	if w.Session != nil {
		dropped, err := written(w.Session.DropNote(ctx, id))
		if err == nil || fault.Of(err).Class == fault.Conflict || fault.Of(err).Class == fault.Busy {
			return dropped, err
		}
		inSession = err
	}
	o, err := w.Project.DropNote(id)
	switch {
	case err == nil:
		return answer(o, Result{Changed: true, Data: projectNoteData{id}}), nil
	case fault.Of(err).Code == fault.NoteMissing:
		return Written{}, inSession
	}
	return Written{}, err
}

type notesData struct {
	Notes []state.FoundNote `json:"notes"`
}

// Notes searches the project's notes and every session's.
func Notes(ctx context.Context, w Workplace, words []string) Answer[[]state.FoundNote] {
	found, problems := w.Project.FindNotes(ctx, words)
	return answer(found, Result{Diagnostics: problems, Data: notesData{found}})
}
