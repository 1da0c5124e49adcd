package state

import (
	"context"
	"fmt"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/notebook"
	"example.com/devstate.git/state/internal/repo"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// A Note keeps what a summary would lose.
type Note struct {
	ID   string   `json:"note_id"`
	Kind NoteKind `json:"kind"`
	Text string   `json:"text"`
	// About is nil unless the note is bound to files. Changed means that one of those has changed since.
	About   *NoteFiles `json:"about,omitempty"`
	Changed bool       `json:"changed,omitempty"`
}

// NoteFiles are the files and folders that a note is about, and those of them that have changed since.
type NoteFiles struct {
	Paths        []string `json:"paths"`
	ChangedPaths []string `json:"changed_paths"`
}

// A NoteRequest keeps a text. About names files or folders, relative to the working directory.
type NoteRequest struct {
	Kind  NoteKind
	Text  string
	About []string
}

func (r NoteRequest) note(ctx context.Context, binder *notebook.Binder, now time.Time) (model.Note, error) {
	if err := model.ValidateKind(r.Kind); err != nil {
		return model.Note{}, err
	}
	var texts input.Texts
	text := texts.Required("note", r.Text)
	if texts.Err != nil {
		return model.Note{}, texts.Err
	}
	subjects, err := binder.Bind(ctx, r.About)
	return model.Note{Kind: r.Kind, Text: text, At: now.UTC(), About: subjects}, err
}

// Note is KeepNote for a note that is about no files.
func (s *Session) Note(ctx context.Context, kind NoteKind, text string) (outcome *Outcome, id string, err error) {
	return s.KeepNote(ctx, NoteRequest{Kind: kind, Text: text})
}

// KeepNote keeps a note in the session, and returns its id.
func (s *Session) KeepNote(ctx context.Context, request NoteRequest) (outcome *Outcome, id string, err error) {
	note, err := request.note(ctx, s.project().binder(), s.store.Now())
	if err != nil {
		return nil, "", err
	}
	outcome, err = s.write(ctx, "note", func(t *store.Transaction) error {
		id = t.AddNote(note).ID
		t.Did(fmt.Sprintf("kept %s %s: %s", note.Kind, id, model.Brief(note.Text)))
		return nil
	})
	return outcome, id, err
}

// KeepNote keeps a note in the project, as a file for Git. It needs no session, so the outcome has no generation.
func (p *Project) KeepNote(ctx context.Context, request NoteRequest) (outcome *Outcome, id string, err error) {
	note, err := request.note(ctx, p.binder(), p.store.Now())
	if err != nil {
		return nil, "", err
	}
	id, changed, err := notebook.Keep(ctx, p.place, note)
	if err != nil {
		return nil, "", err
	}
	summary := fmt.Sprintf("kept %s %s in %s: %s", note.Kind, id, notebook.Folder, model.Brief(note.Text))
	outcome = &Outcome{Changed: changed, Event: Event{Operation: "note", At: note.At, Summary: summary}}
	if repo.Ignores(ctx, p.Dir(), notebook.Path(id)) {
		outcome.Remarks = []fault.Diagnostic{fault.Warning(fault.NoteIgnored,
			"Git ignores %[1]s, so no other clone will get it; git check-ignore -v %[1]s names the line to remove", notebook.Path(id))}
	}
	return outcome, id, nil
}

// DropNote removes one of the project's notes.
func (p *Project) DropNote(id string) (_ *Outcome, err error) {
	removed, found, err := notebook.Remove(p.place, id)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, fault.Request(fault.NoteMissing, "there is no note %.80q", id).Try("notes")
	}
	return &Outcome{Changed: true, Event: Event{Operation: "drop", At: p.store.Now().UTC(), Summary: "removed " + notebook.Path(removed)}}, nil
}

func (p *Project) binder() *notebook.Binder { return notebook.NewBinder(p.place, p.look()) }

// shownNote marks no change without a binder.
func shownNote(ctx context.Context, stored model.Note, binder *notebook.Binder) Note {
	note := Note{ID: stored.ID, Kind: stored.Kind, Text: stored.Text}
	if stored.About == nil {
		return note
	}
	note.About = &NoteFiles{ChangedPaths: []string{}}
	for _, subject := range stored.About {
		note.About.Paths = append(note.About.Paths, receipt.Mask(subject.Path))
	}
	if binder != nil {
		for _, path := range binder.Changed(ctx, stored.About) {
			note.About.ChangedPaths = append(note.About.ChangedPaths, receipt.Mask(path))
		}
	}
	note.Changed = len(note.About.ChangedPaths) > 0
	return note
}
