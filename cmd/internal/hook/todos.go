package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"example.com/devstate.git/state"
)

// A hostTodo has every host's spelling of one entry.
type hostTodo struct {
	ID, TaskID                          identifier
	Content, Step, Subject, Description string
	Status                              string
}

// An identifier is a string or a number, as the model has chosen.
type identifier string

func (id *identifier) UnmarshalJSON(data []byte) error {
	*id = identifier(bytes.Trim(data, `"`))
	return nil
}

func (t hostTodo) progress() state.Progress {
	return map[string]state.Progress{"pending": state.NotStarted, "in_progress": state.InProgress, "completed": state.Done}[t.Status]
}

func (t hostTodo) isRemoved() bool { return t.Status == "deleted" || t.Status == "cancelled" }

// todoChange reads the call of a todo tool. It returns false for any other tool, and for a call that the
// host has refused.
func (c call) todoChange() (_ state.TodoChange, accepted bool) {
	e := c.event
	if !slices.Contains(strings.Split(c.host.TodoTools, "|"), e.Tool) || isRefusal(e.ToolResponse) {
		return state.TodoChange{}, false
	}
	var input struct {
		hostTodo
		Todos, Plan json.RawMessage
	}
	if err := json.Unmarshal(e.ToolInput, &input); err != nil {
		return state.TodoChange{}, false
	}
	if strings.HasPrefix(e.Tool, "Task") {
		var response struct{ Task hostTodo }
		_ = json.Unmarshal(e.ToolResponse, &response) // only that of a creation has a task
		edit := state.Todo{Key: string(cmp.Or(input.TaskID, response.Task.ID)), Text: input.Subject, Progress: input.progress()}
		return state.TodoChange{Edit: &edit, Remove: input.isRemoved()}, edit.Key != ""
	}
	todos, isList := readTodos(append(input.Todos, input.Plan...))
	var change state.TodoChange
	for _, todo := range slices.DeleteFunc(todos, hostTodo.isRemoved) {
		change.List = append(change.List, state.Todo{
			Key: string(todo.ID), Text: cmp.Or(todo.Content, todo.Step, todo.Description), Progress: cmp.Or(todo.progress(), state.NotStarted),
		})
	}
	return change, isList
}

// readTodos takes a list or, from Droid, a text with a line for each.
func readTodos(raw json.RawMessage) (todos []hostTodo, isList bool) {
	var text string
	if err := json.Unmarshal(raw, &text); err != nil {
		err = json.Unmarshal(raw, &todos)
		return todos, err == nil
	}
	for _, match := range regexp.MustCompile(`(?m)^[\s\d.*-]*\[(\w+)\] (.+)`).FindAllStringSubmatch(text, -1) {
		todos = append(todos, hostTodo{Status: match[1], Content: match[2]})
	}
	return todos, todos != nil
}

// isRefusal is needed because the hosts report a refused call as they do any other.
func isRefusal(response json.RawMessage) bool {
	var answer struct {
		Success    *bool
		Error      json.RawMessage
		LLMContent json.RawMessage
	}
	text := response
	if err := json.Unmarshal(response, &answer); err == nil {
		text = answer.LLMContent
	}
	saysSo := regexp.MustCompile(`^"(?i:todo \w+ blocked|failed|error)`).Match(text)
	return saysSo || answer.Success != nil && !*answer.Success || len(answer.Error) > len("null")
}
