package plan

import (
	"cmp"
	"context"
	"fmt"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/notebook"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// A NoteRequest keeps a text. About names files or folders, relative to the working directory.
type NoteRequest struct {
	Kind  model.NoteKind
	Text  string
	About []string
}

// note checks the request, and binds it to the files that it is about.
func (r NoteRequest) note(ctx context.Context, p *state.Project) (model.Note, error) {
	var texts input.Texts
	text := texts.Required("note", r.Text)
	if err := cmp.Or(model.ValidateKind(r.Kind), texts.Err); err != nil {
		return model.Note{}, err
	}
	subjects, err := p.Binder().Bind(ctx, r.About)
	return model.Note{Kind: r.Kind, Text: text, At: p.Store.Now().UTC(), About: subjects}, err
}

// Note keeps a note in the session.
func Note(ctx context.Context, s *state.Session, request NoteRequest) (*state.Outcome, error) {
	note, err := request.note(ctx, s.Project())
	if err != nil {
		return nil, err
	}
	outcome, err := chat.Write(ctx, s, s.WriteOf("note"), func(t *store.Transaction) error {
		note = t.AddNote(note)
		t.Did(fmt.Sprintf("kept %s %s: %s", note.Kind, note.ID, model.Brief(note.Text)))
		return nil
	})
	if err != nil {
		return nil, err
	}
	outcome.NoteID = note.ID
	return outcome, nil
}

// ProjectNote keeps a note in the project, as a file for Git. It needs no session, so the outcome has no generation.
func ProjectNote(ctx context.Context, p *state.Project, request NoteRequest) (*state.Outcome, error) {
	note, err := request.note(ctx, p)
	if err != nil {
		return nil, err
	}
	id, changed, err := notebook.Keep(ctx, p.Place, note)
	if err != nil {
		return nil, err
	}
	summary := fmt.Sprintf("kept %s %s in %s: %s", note.Kind, id, notebook.Folder, model.Brief(note.Text))
	outcome := &state.Outcome{Changed: changed, NoteID: id, Event: model.Event{Operation: "note", At: note.At, Summary: summary}}
	if git.Ignores(ctx, p.Dir(), notebook.Path(id)) {
		outcome.Remarks = []fault.Diagnostic{fault.Warning(fault.NoteIgnored,
			"Git ignores %[1]s, so no other clone will get it; git check-ignore -v %[1]s names the line to remove", notebook.Path(id))}
	}
	return outcome, nil
}

// DropProjectNote removes one of the project's notes.
func DropProjectNote(p *state.Project, id string) (*state.Outcome, error) {
	removed, found, err := notebook.Remove(p.Place, id)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, fault.Request(fault.NoteMissing, "there is no note %.80q", id).Try("notes")
	}
	event := model.Event{Operation: "drop", At: p.Store.Now().UTC(), Summary: "removed " + notebook.Path(removed)}
	return &state.Outcome{Changed: true, NoteID: id, Event: event}, nil
}
