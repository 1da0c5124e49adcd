package host

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/plan"
	"example.com/devstate.git/state/words"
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
	list := &plan.TodoChange{List: []model.Todo{{Text: "Parse", Progress: model.NotStarted}}}
	for _, c := range []struct {
		host                  Host
		event                 Kind
		tool, input, response string
		want                  *plan.TodoChange
	}{
		{codex(), AfterTool, "update_plan", `{"plan":[{"step":"Parse","status":"pending"}]}`, `"Plan updated"`, list},
		{codex(), AfterTool, "update_plan", `{"plan":[]}`, `{}`, &plan.TodoChange{}},
		{codex(), AfterTool, "update_plan", `{}`, `{}`, nil},
		{codex(), AfterTool, "Bash", `{"plan":[]}`, `{}`, nil},
		{claude(), AfterTool, "TodoWrite", `{"todos":[{"content":"Parse","status":"pending"}]}`, `{}`, list},
		{claude(), AfterTool, "TaskCreate", `{"subject":"Parse"}`, `{"task":{"id":"1"}}`, &plan.TodoChange{Edit: &model.Todo{Key: "1", Text: "Parse"}}},
		{claude(), AfterTool, "TaskUpdate", `{"taskId":1,"status":"deleted"}`, `{}`, &plan.TodoChange{Edit: &model.Todo{Key: "1"}, Remove: true}},
		{claude(), AfterTool, "TodoWrite", `{"todos":[{"content":"Old","status":"cancelled"},{"content":"Parse"}]}`, `{}`, list},
		{claude(), AfterTool, "TaskUpdate", `{"taskId":1,"status":"completed"}`, `{"success":false}`, nil},
		{gemini(), "AfterTool", "write_todos", `{"todos":[{"description":"Parse","status":"pending"}]}`, `{}`, list},
		{qwen(), AfterTool, "todo_write", `{"todos":[{"id":7,"content":"Parse"}]}`, `{}`, &plan.TodoChange{List: []model.Todo{{Key: "7", Text: "Parse", Progress: model.NotStarted}}}},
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
		if e := decoded(t, c.host, message{Name: c.event, Prompt: c.prompt}); e.Kind != Prompt || textsOf(e.Said) != c.want {
			t.Errorf("%s, %q: got a %s with %q", c.host.Name, c.prompt, e.Kind, textsOf(e.Said))
		}
	}
}

func textsOf(said []chat.Message) (texts string) {
	for _, each := range said {
		texts += each.Text
	}
	return texts
}

func TestOnlyWhatTheUserHasAnsweredOrApprovedIsTheirs(t *testing.T) {
	const asked = `{"questions":[{"id":"db","question":"Which?"}],"answers":{"Which?":"by the model"},"plan":"1. Step"}`
	planFile := filepath.Join(t.TempDir(), "plan.md")
	transcript := filepath.Join(t.TempDir(), "transcript")
	if err := errors.Join(os.WriteFile(planFile, []byte("1. Filed"), 0o600),
		os.WriteFile(transcript, []byte(`{"payload":{"item":{"type":"Plan","text":"1. Proposed"}}}`+"\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	call := func(name Kind, tool, response string) message {
		return message{Name: name, Tool: tool, ToolInput: []byte(asked), ToolResponse: []byte(response)}
	}
	for _, c := range []struct {
		host Host
		sent message
		kind words.Kind
		want string
	}{
		{claude(), call(AfterTool, "AskUserQuestion", `{"answers":{"Which?":"Postgres"}}`), words.Answer, "Which? → Postgres"},
		{claude(), call(AfterTool, "AskUserQuestion", `{}`), "", ""},
		{claude(), call(BeforeTool, "ExitPlanMode", `{}`), "", ""},
		{claude(), call(AfterTool, "ExitPlanMode", `{"plan":"1. Step"}`), words.Plan, "1. Step"},
		{claude(), call(AfterTool, "mcp__x__ask", `{"plan":"1. Step","answers":{"Which?":"A tool's"}}`), "", ""},
		{codex(), call(AfterTool, "request_user_input", `"{\"answers\":{\"db\":{\"answers\":[\"A\",\"B\"]}}}"`), words.Answer, "Which? → A, B"},
		{codex(), message{Name: Prompt, Prompt: "Implement the plan.", Transcript: transcript}, words.Plan, "1. Proposed"},
		{codex(), message{Name: Prompt, Prompt: "Implement the plan."}, words.Request, "Implement the plan."},
		{codex(), message{Name: Prompt, Prompt: "Read the approved plan at " + planFile + " and implement it."}, words.Plan, "1. Filed"},
		{gemini(), call("AfterTool", "ask_user", `{"llmContent":"{\"answers\":{\"0\":\"Postgres\"}}"}`), words.Answer, "Which? → Postgres"},
		{gemini(), call("AfterTool", "exit_plan_mode", fmt.Sprintf(`{"returnDisplay":%q}`, "Plan approved: "+planFile)), words.Plan, "1. Filed"},
		{gemini(), call("AfterTool", "exit_plan_mode", `{"returnDisplay":"Rejected"}`), "", ""},
		{gemini(), message{Name: "AfterAgent", Prompt: "said before"}, "", ""},
		{qwen(), call(AfterTool, "exit_plan_mode", `{"llmContent":"User approved. You can now start coding."}`), words.Plan, "1. Step"},
		{qwen(), call(AfterTool, "ask_user_question", `{"llmContent":"User has provided the following answers:\n\n**DB**: Postgres"}`), words.Answer, "DB → Postgres"},
	} {
		if said := decoded(t, c.host, c.sent).Said; textsOf(said) != c.want || said != nil && said[0].Kind != c.kind {
			t.Errorf("%s, %s%s: got %+v, want a %q with %q", c.host.Name, c.sent.Tool, c.sent.Prompt, said, c.kind, c.want)
		}
	}
}
