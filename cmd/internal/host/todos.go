package host

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"

	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/plan"
)

// progressOf translates a todo's status. Any other status says nothing of the progress.
var progressOf = map[string]model.Progress{"pending": model.NotStarted, "in_progress": model.InProgress, "completed": model.Done}

// isRemoved reports whether a status means that the agent has taken the todo off its list.
func isRemoved(status string) bool { return status == "deleted" || status == "cancelled" }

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
func (m message) todoList(tool string) *plan.TodoChange {
	var input struct{ Todos, Plan []listedTodo }
	if !m.isAcceptedCall(tool, &input) || input.Todos == nil && input.Plan == nil {
		return nil
	}
	return wholeList(append(input.Todos, input.Plan...))
}

// wholeList returns the change that replaces the todo list.
func wholeList(listed []listedTodo) *plan.TodoChange {
	var list []model.Todo
	for _, t := range listed {
		if !isRemoved(t.Status) {
			progress := cmp.Or(progressOf[t.Status], model.NotStarted)
			list = append(list, model.Todo{Key: string(t.ID), Text: cmp.Or(t.Content, t.Step, t.Description), Progress: progress})
		}
	}
	return &plan.TodoChange{List: list}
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
