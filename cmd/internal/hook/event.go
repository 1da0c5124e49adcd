package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"example.com/devstate.git/schemas"
)

const maxInputBytes = 8 << 20

// An event is the part of a host's message that we act on.
type event struct {
	Name            string `json:"hook_event_name"`
	SessionID       string `json:"session_id"`
	Cwd             string `json:"cwd"`
	Source          string `json:"source,omitempty"`
	AgentID         string `json:"agent_id,omitempty"`
	AgentType       string `json:"agent_type,omitempty"`
	StopHookActive  bool   `json:"stop_hook_active,omitempty"`
	EnvFile         string `json:"CLAUDE_ENV_FILE,omitempty"`
	Prompt          string `json:"prompt,omitempty"`
	Transcript      string `json:"transcript_path,omitempty"`
	PreviousSession string `json:"previous_session_id,omitempty"`
	Tool            string `json:"tool_name,omitempty"`
	ToolCallID      string `json:"tool_call_id,omitempty"`
	// These are internal to a host, or differ from tool to tool.
	ContextWindow   json.RawMessage `json:"context_window,omitempty"`
	BackgroundTasks json.RawMessage `json:"background_tasks,omitempty"`
	ToolInput       json.RawMessage `json:"tool_input,omitempty"`
	ToolResponse    json.RawMessage `json:"tool_response,omitempty"`
}

// readEvent returns as soon as the object is complete, since a host may never close the stream.
func readEvent(stdin io.Reader) (event, error) {
	limited := &io.LimitedReader{R: stdin, N: maxInputBytes}
	var raw json.RawMessage
	err := json.NewDecoder(schemas.Text(limited)).Decode(&raw)
	switch {
	case err != nil && limited.N == 0:
		return event{}, fmt.Errorf("the event is larger than %d MiB", maxInputBytes>>20)
	case errors.Is(err, io.EOF):
		return event{}, errors.New("no event on stdin")
	case err != nil:
		return event{}, fmt.Errorf("the event is not JSON: %w", err)
	case raw[0] != '{':
		return event{}, errors.New("the event is not a JSON object")
	case schemas.NestsTooDeep(raw):
		return event{}, errors.New("the event is nested more than 64 deep")
	}
	var e event
	if err := json.Unmarshal(raw, &e); err != nil {
		return event{}, fmt.Errorf("the event has a field of the wrong type: %w", err)
	}
	if e.Name == "" {
		return event{}, errors.New("the event has no hook_event_name")
	}
	return e, nil
}

// An answer must hold no other field: Codex drops the whole of it for one that it does not know.
type answer struct {
	Output   *eventOutput `json:"hookSpecificOutput,omitempty"`
	Decision string       `json:"decision,omitempty"`
	Reason   string       `json:"reason,omitempty"`
}

type eventOutput struct {
	Event string `json:"hookEventName"`
	Text  string `json:"additionalContext,omitempty"`
	// These answer for a tool that is about to be called.
	UpdatedInput     map[string]json.RawMessage `json:"updatedInput,omitempty"`
	ToolInput        map[string]json.RawMessage `json:"tool_input,omitempty"`
	Permission       string                     `json:"permissionDecision,omitempty"`
	PermissionReason string                     `json:"permissionDecisionReason,omitempty"`
}

func tell(e event, text string) answer {
	return answer{Output: &eventOutput{Event: e.Name, Text: text}}
}

func block(reason string) answer { return answer{Decision: "block", Reason: reason} }

// write prints nothing for an empty answer, because Droid would show "{}" to the model.
func (a answer) write(stdout io.Writer) error {
	if a == (answer{}) {
		return nil
	}
	_, err := stdout.Write(schemas.JSON(a, ""))
	return err
}
