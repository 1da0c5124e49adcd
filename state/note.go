package state

import (
	"context"
	"fmt"
	"slices"

	"example.com/devstate.git/state/internal/code"
	"example.com/devstate.git/state/internal/fault"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/model"
	"example.com/devstate.git/state/internal/store"
)

// Note keeps a text and returns its id.
func (s *Session) Note(ctx context.Context, kind NoteKind, text string) (outcome *Outcome, id string, err error) {
	defer asRefusal(&err)
	if !slices.Contains([]NoteKind{Plain, Rule, Decision, DeadEnd}, kind) {
		return nil, "", fault.Request(code.KindInvalid, "%.80q is no kind of note; use rule, decision or dead-end", kind)
	}
	var texts input.Texts
	text = texts.Required("note", text)
	if texts.Err != nil {
		return nil, "", texts.Err
	}
	outcome, err = s.write(ctx, "note", func(t *store.Transaction) error {
		id = t.AddNote(kind, text).ID
		t.Did(fmt.Sprintf("kept %s %s: %s", kind, id, model.Brief(text)))
		return nil
	})
	return outcome, id, err
}
