package plan

import (
	"cmp"
	"context"
	"fmt"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// maxTodoBytes is how much of a todo's text is kept.
const maxTodoBytes = 2000

// A TodoChange is the host's whole todo list, or else an edit of one todo.
type TodoChange struct {
	List []model.Todo
	// Edit changes the todo that has the same key. Its empty fields keep their values.
	Edit   *model.Todo
	Remove bool
}

// MirrorTodos makes the plan follow the host's todo list, in a project that has opted in.
func MirrorTodos(ctx context.Context, s *state.Session, change TodoChange) error {
	addsTodos := len(change.List) > 0 || change.Edit != nil && change.Edit.Text != ""
	if !chat.OptedIn(s) || !addsTodos && !s.Exists() {
		return nil
	}
	if err := cmp.Or(chat.RefuseLinks(s), model.ValidateTodoCount(len(change.List))); err != nil {
		return err
	}
	_, err := chat.Write(ctx, s, chat.HookWrite(), func(t *store.Transaction) error {
		t.MirrorTodos(change.todosIn(t.Document), t.Event.At)
		t.Did(describeTodos(t.Todos))
		return nil
	})
	return err
}

// todosIn returns the host's whole list after the change.
func (c TodoChange) todosIn(d *model.Document) (todos []model.Todo) {
	if c.Edit != nil {
		return d.EditedTodos(cleanTodo(*c.Edit), c.Remove)
	}
	for _, todo := range c.List {
		if cleaned := cleanTodo(todo); cleaned.Text != "" {
			todos = append(todos, cleaned)
		}
	}
	return todos
}

func cleanTodo(todo model.Todo) model.Todo {
	return model.Todo{Key: input.Clip(todo.Key, maxTodoBytes), Text: input.Clip(todo.Text, maxTodoBytes), Progress: todo.Progress}
}

func describeTodos(todos []model.MirroredTodo) string {
	completed := 0
	for _, todo := range todos {
		if todo.Progress == model.Done {
			completed++
		}
	}
	return fmt.Sprintf("followed the host's todo list: %d of %d completed", completed, len(todos))
}
