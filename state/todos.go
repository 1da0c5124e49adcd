package state

import (
	"context"
	"fmt"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// A Todo is an entry of the list that an agent's host keeps.
type Todo = model.Todo

// A TodoChange is the host's whole list, or else an edit of the one todo that has Edit's key.
type TodoChange struct {
	List []Todo
	// Edit leaves as it is what it leaves empty.
	Edit   *Todo
	Remove bool
}

// MirrorTodos makes the plan follow the host's todo list, in a project that has opted in. It creates
// the session if need be.
func (s *Session) MirrorTodos(ctx context.Context, change TodoChange) (err error) {
	isPlan := len(change.List) > 0 || change.Edit != nil && change.Edit.Text != ""
	if err := s.mayWriteUnasked(); err != nil || !s.OptedIn() || !isPlan && !place.Exists(s.store.Path(place.CurrentName)) {
		return err
	}
	if err := model.ValidateTodoCount(len(change.List)); err != nil {
		return err
	}
	opening := s.openingIfNew(ctx, s.newJudge(s.store.Place, s.look(s.store.Place, false)))
	t, err := s.beginUnasked(context.WithoutCancel(ctx), store.Write{Operation: "hook", Wait: hookWait}, opening)
	if err != nil {
		return err
	}
	defer t.End()
	var todos []Todo
	for _, todo := range change.List {
		if cleaned := cleanTodo(todo); cleaned.Text != "" {
			todos = append(todos, cleaned)
		}
	}
	if change.Edit != nil {
		todos = t.EditedTodos(cleanTodo(*change.Edit), change.Remove)
	}
	t.MirrorTodos(todos, t.Event.At)
	t.Did(describeTodos(t.Todos))
	recordCommits(ctx, t)
	_, err = t.Commit()
	return err
}

// cleanTodo cuts what is too long, where a command would refuse it: nobody is there to be told.
func cleanTodo(todo Todo) Todo {
	clean := func(text string) string {
		const maxBytes = 2000
		text = receipt.Mask(strings.TrimSpace(strings.ReplaceAll(text, "\x00", "")))
		return strings.ToValidUTF8(text[:min(len(text), maxBytes)], "")
	}
	return Todo{Key: clean(todo.Key), Text: clean(todo.Text), Progress: todo.Progress}
}

func describeTodos(todos []model.MirroredTodo) string {
	completed := 0
	for _, todo := range todos {
		if todo.Progress == Done {
			completed++
		}
	}
	return fmt.Sprintf("followed the host's todo list: %d of %d completed", completed, len(todos))
}
