package host

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"example.com/devstate.git/schemas"
)

func decoded(t *testing.T, h Host, m message) Event {
	t.Helper()
	e, err := h.Decode(bytes.NewReader(schemas.JSON(m, "")))
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestFillIsTheLastFiguresOfTheTranscript(t *testing.T) {
	t.Setenv("CLAUDE_CODE_AUTO_COMPACT_WINDOW", "")
	const (
		claudeUsage = `{"message":{"usage":{"input_tokens":1,"cache_creation_input_tokens":20,"cache_read_input_tokens":300,"output_tokens":4000}}}`
		codexUsage  = `{"payload":{"info":{"last_token_usage":{"input_tokens":3,"output_tokens":1,"total_tokens":5},"model_context_window":10}}}`
		qwenUsage   = `{"usageMetadata":{"promptTokenCount":1,"candidatesTokenCount":20},"contextWindowSize":300}`
	)
	for _, c := range []struct {
		host  Host
		lines []string
		want  Fill
	}{
		{claude(), []string{claudeUsage, `{"type":"user"}`, `{"cut`}, Fill{4321, 9000}},
		{claude(), []string{claudeUsage, `{"message":{"usage":{"input_tokens":9,"cache_read_input_tokens":4294967295}}}`}, Fill{4294967304, 9000}},
		{claude(), []string{claudeUsage, `{"message":{"usage":{"input_tokens":-1,"output_tokens":7}}}`}, Fill{4321, 9000}},
		{claude(), []string{claudeUsage, `{"isSidechain":true,"message":{"usage":{"input_tokens":7}}}`}, Fill{4321, 9000}},
		{claude(), []string{claudeUsage, `{"subtype":"compact_boundary"}`}, Fill{0, 9000}},
		{codex(), []string{codexUsage, `{"payload":{"info":null}}`}, Fill{5, 10}},
		{codex(), []string{codexUsage, `{"payload":{"info":{"last_token_usage":{"input_tokens":3,"output_tokens":1}}}}`}, Fill{4, 0}},
		{codex(), []string{codexUsage, `{"payload":{"info":{"model_context_window":10}}}`}, Fill{0, 10}},
		{codex(), []string{codexUsage, `{"type":"compacted"}`}, Fill{}},
		{qwen(), []string{`{"subtype":"chat_compression"}`, qwenUsage}, Fill{21, 300}},
		{qwen(), []string{qwenUsage, `{"subtype":"chat_compression"}`}, Fill{}},
	} {
		path := filepath.Join(t.TempDir(), "transcript")
		e := decoded(t, c.host, message{Name: AfterTool, Transcript: path, ContextWindow: []byte(`{"context_window_size":9000}`)})
		// The file is written after Decode, which must leave the reading to Fill.
		if err := os.WriteFile(path, []byte(strings.Join(c.lines, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := e.Fill(); got != c.want {
			t.Errorf("%s, %s: got %+v, want %+v", c.host.Name, c.lines, got, c.want)
		}
	}
}

func TestEachHostsTodosAreDecoded(t *testing.T) {
	list := &Todos{List: []Todo{{Text: "Parse", Status: Pending}}}
	for _, c := range []struct {
		host                  Host
		event                 Kind
		tool, input, response string
		want                  *Todos
	}{
		{codex(), AfterTool, "update_plan", `{"plan":[{"step":"Parse","status":"pending"}]}`, `"Plan updated"`, list},
		{codex(), AfterTool, "update_plan", `{"plan":[]}`, `{}`, &Todos{}},
		{codex(), AfterTool, "update_plan", `{}`, `{}`, nil},
		{codex(), AfterTool, "Bash", `{"plan":[]}`, `{}`, nil},
		{claude(), AfterTool, "TodoWrite", `{"todos":[{"content":"Parse","status":"pending"}]}`, `{}`, list},
		{claude(), AfterTool, "TaskCreate", `{"subject":"Parse"}`, `{"task":{"id":"1"}}`, &Todos{Edit: &Todo{ID: "1", Text: "Parse"}}},
		{claude(), AfterTool, "TaskUpdate", `{"taskId":1,"status":"completed"}`, `{"success":false}`, nil},
		{gemini(), "AfterTool", "write_todos", `{"todos":[{"description":"Parse","status":"pending"}]}`, `{}`, list},
		{qwen(), AfterTool, "todo_write", `{"todos":[{"id":7,"content":"Parse"}]}`, `{}`, &Todos{List: []Todo{{ID: "7", Text: "Parse"}}}},
		{qwen(), AfterTool, "todo_write", `{"todos":[]}`, `{"llmContent":"Todo completion blocked"}`, nil},
		{droid(), AfterTool, "TodoWrite", `{"todos":"1. [pending] Parse"}`, `{}`, list},
		{droid(), AfterTool, "TodoWrite", `{"todos":"Parse"}`, `{}`, nil},
	} {
		e := decoded(t, c.host, message{Name: c.event, Tool: c.tool, ToolInput: []byte(c.input), ToolResponse: []byte(c.response)})
		if !reflect.DeepEqual(e.Todos, c.want) {
			t.Errorf("%s, %s: got %+v, want %+v", c.host.Name, c.input, e.Todos, c.want)
		}
	}
}

func TestAPromptIsTheUsersRequestAlone(t *testing.T) {
	for _, c := range []struct {
		host         Host
		event        Kind
		prompt, want string
	}{
		{claude(), Prompt, " /fix the bug\n", "/fix the bug"},
		{claude(), Prompt, "/model", ""},
		{claude(), Prompt, "<task-notification>done</task-notification>", ""},
		{gemini(), "BeforeAgent", "<hook_context>a</hook_context>\n<hook_context>b</hook_context>\nMend it", "Mend it"},
		{gemini(), "BeforeAgent", "<hook_context>never closed", ""},
	} {
		if e := decoded(t, c.host, message{Name: c.event, Prompt: c.prompt}); e.Kind != Prompt || e.Prompt != c.want {
			t.Errorf("%s, %q: got a %s with %q", c.host.Name, c.prompt, e.Kind, e.Prompt)
		}
	}
}
