package host

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
)

// Todos are the host's whole todo list, or else an edit of the one todo that has Edit's id.
type Todos struct {
	List []Todo
	Edit *Todo
}

// A Todo is one entry of a host's todo list.
type Todo struct {
	ID, Text string
	Status   string // one of the constants below; any other says nothing of the progress
}

// The statuses of a todo.
const (
	Pending    = "pending"
	InProgress = "in_progress"
	Completed  = "completed"
)

// IsRemoved reports whether the agent has taken the todo off its list.
func (t Todo) IsRemoved() bool { return t.Status == "deleted" || t.Status == "cancelled" }

// A listedTodo is an entry in the call of a todo tool. Each host uses one of the three names for the text.
type listedTodo struct {
	ID                                 todoID
	Content, Step, Description, Status string
}

// A todoID is a string or a number, as the model has chosen.
type todoID string

func (id *todoID) UnmarshalJSON(data []byte) error {
	*id = todoID(bytes.Trim(data, `"`))
	return nil
}

// todoList reads the call of a tool that writes the whole list. It returns nil for any other call.
func (m message) todoList(tool string) *Todos {
	var input struct{ Todos, Plan []listedTodo }
	if !m.isAcceptedCall(tool, &input) || input.Todos == nil && input.Plan == nil {
		return nil
	}
	var todos Todos
	for _, t := range append(input.Todos, input.Plan...) {
		todos.List = append(todos.List, Todo{string(t.ID), cmp.Or(t.Content, t.Step, t.Description), t.Status})
	}
	return &todos
}

// isAcceptedCall decodes the input of a call of this tool. It returns false for another tool, and for a call that
// the host has refused: hosts report those like any other.
func (m message) isAcceptedCall(tool string, input any) bool {
	if m.Tool != tool || json.Unmarshal(m.ToolInput, input) != nil {
		return false
	}
	var response struct {
		Success           *bool
		Error, LLMContent json.RawMessage
	}
	text := m.ToolResponse
	if json.Unmarshal(m.ToolResponse, &response) == nil {
		text = response.LLMContent
	}
	hasFailed := response.Success != nil && !*response.Success || len(response.Error) > len("null")
	return !hasFailed && !regexp.MustCompile(`^"(?i:todo \w+ blocked|failed|error)`).Match(text)
}
