package host

// This file has the JSON that several hosts share.

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/devstate.git/schemas"
)

const maxMessageBytes = 8 << 20

// RehearsedChat is the id in doctor's made-up event, for which a hook writes nothing.
const RehearsedChat = "devstate-doctor"

// ErrGuest says that an event is from another program, which reads this host's settings. It gets no answer.
var ErrGuest = errors.New("the event is not the host's")

// A message is the part of a hook's input that we read.
type message struct {
	Name            Kind   `json:"hook_event_name"`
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
	ToolUseID       string `json:"tool_use_id,omitempty"`
	PermissionMode  string `json:"permission_mode,omitempty"`
	ParentAgentID   string `json:"parent_agent_id,omitempty"`
	Shell           string `json:"shell,omitempty"`
	IsInterrupt     bool   `json:"is_interrupt,omitempty"`

	// These have no fixed shape. Where one has an unexpected shape, its reader ignores the error and learns nothing.
	ContextWindow   json.RawMessage `json:"context_window,omitempty"`
	BackgroundTasks json.RawMessage `json:"background_tasks,omitempty"`
	ToolInput       json.RawMessage `json:"tool_input,omitempty"`
	ToolResponse    json.RawMessage `json:"tool_response,omitempty"`
	ToolResult      json.RawMessage `json:"tool_result,omitempty"`
	Timestamp       json.RawMessage `json:"timestamp,omitempty"`
	CursorVersion   json.RawMessage `json:"cursor_version,omitempty"`
	LastMessage     json.RawMessage `json:"last_assistant_message,omitempty"`
	PromptResponse  json.RawMessage `json:"prompt_response,omitempty"`
	Error           json.RawMessage `json:"error,omitempty"`
}

// Decode reads one event. It returns as soon as the object is complete, since a host may never close the stream.
func (h Host) Decode(stdin io.Reader) (Event, error) {
	limited := &io.LimitedReader{R: stdin, N: maxMessageBytes}
	var raw json.RawMessage
	err := json.NewDecoder(schemas.Text(limited)).Decode(&raw)
	switch {
	case err != nil && limited.N == 0:
		return Event{}, fmt.Errorf("the event is larger than %d MiB", maxMessageBytes>>20)
	case errors.Is(err, io.EOF):
		return Event{}, errors.New("no event on stdin")
	case err != nil:
		return Event{}, fmt.Errorf("the event is not JSON: %w", err)
	case raw[0] != '{':
		return Event{}, errors.New("the event is not a JSON object")
	case schemas.NestsTooDeep(raw):
		return Event{}, errors.New("the event is nested more than 64 deep")
	}
	var m message
	err = json.Unmarshal(raw, &m)
	if h.isFromGuest(m) {
		return Event{}, ErrGuest
	}
	if err != nil {
		return Event{}, fmt.Errorf("the event has a field of the wrong type: %w", err)
	}
	if m.Name == "" {
		return Event{}, errors.New("the event has no hook_event_name")
	}
	return h.decode(m), nil
}

// event decodes the fields that mean the same on every host.
func (m message) event() Event {
	e := Event{
		Kind: m.Name, Chat: m.SessionID, Dir: m.Cwd,
		Subagent: m.AgentID, SubagentType: m.AgentType,
		Compacted: m.Source == "compact", Resumed: m.Source == "resume", Cleared: m.Source == "clear",
		Said: m.request(), AlreadyBlocked: m.StopHookActive, message: m,
		IsPlanning: m.PermissionMode == "plan", FinalMessage: textOf(m.LastMessage) + textOf(m.PromptResponse),
	}
	var running []struct{ ID, Type, Description string }
	_ = json.Unmarshal(m.BackgroundTasks, &running)
	for _, task := range running {
		if task.Type == "subagent" || task.Type == "" {
			e.Tasks = append(e.Tasks, Task{task.ID, task.Description})
		}
	}
	return e
}

// spawnedTask reads the call of a tool that has started a sub-agent.
func (m message) spawnedTask() Task {
	var input struct{ Description, Prompt string }
	var response struct{ AgentID string }
	_ = json.Unmarshal(m.ToolInput, &input)
	_ = json.Unmarshal(m.ToolResponse, &response)
	return Task{response.AgentID, cmp.Or(input.Description, input.Prompt)}
}

// arguments are those of a tool's call, each left as it came.
type arguments map[string]json.RawMessage

func (m message) arguments() arguments {
	var input arguments
	if json.Unmarshal(m.ToolInput, &input) != nil || input == nil {
		return arguments{}
	}
	return input
}

// with sets the argument "session".
func (a arguments) with(session string) arguments {
	a["session"], _ = json.Marshal(session) // a string always encodes
	return a
}

// lacksSession reports whether the agent calls one of our MCP tools, which have this prefix, without a session.
func (m message) lacksSession(prefix string) bool {
	tool, isOurs := strings.CutPrefix(m.Tool, prefix)
	// With a further underscore, our name is only the start of another server's. The tool notes needs no session.
	return isOurs && !strings.Contains(tool, "_") && tool != "notes" && textOf(m.arguments()["session"]) == ""
}

// A reply is a hook's output. It must have no other field: Codex drops all of it for one that it does not know.
type reply struct {
	Output   output `json:"hookSpecificOutput,omitzero"`
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Notice   string `json:"systemMessage,omitempty"`

	// Only Copilot CLI gets these.
	Text         string    `json:"additionalContext,omitempty"`
	ModifiedArgs arguments `json:"modifiedArgs,omitempty"`
}

type output struct {
	Event            Kind      `json:"hookEventName"`
	Text             string    `json:"additionalContext,omitempty"`
	UpdatedInput     arguments `json:"updatedInput,omitempty"`
	ToolInput        arguments `json:"tool_input,omitempty"`
	Permission       string    `json:"permissionDecision,omitempty"`
	PermissionReason string    `json:"permissionDecisionReason,omitempty"`
}

// Encode spells an answer as the host wants it. An empty answer has no bytes, because Droid would show "{}" to the model.
func (h Host) Encode(e Event, a Answer) []byte {
	if a == (Answer{}) {
		return nil
	}
	var spelled reply
	switch {
	case a.Session != "":
		spelled = h.passSession(e, a)
	case a.Text == "":
	case e.Kind == Stop:
		spelled = reply{Decision: "block", Reason: a.Text}
	case h.takesBareText:
		spelled.Text = a.Text
	default:
		spelled.Output = output{Event: e.message.Name, Text: a.Text}
	}
	spelled.Notice = a.Notice
	return schemas.JSON(spelled, "")
}

// Rehearsal returns doctor's made-up event: the start of a chat in a folder.
func Rehearsal(dir string) []byte {
	return schemas.JSON(message{Name: Start, SessionID: RehearsedChat, Cwd: dir, Source: "startup"}, "")
}

// AnswersRehearsal reports whether a hook's output is an answer to Rehearsal.
func AnswersRehearsal(stdout []byte) bool {
	var got reply
	return json.Unmarshal(stdout, &got) == nil && (got.Output.Event == Start || got.Text != "")
}
