package host

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/words"
)

// describeEnd spells how a call has ended, for tables.
func describeEnd(call *ShellCall) string {
	switch {
	case call == nil:
		return "running"
	case call.End == nil:
		return "no end"
	}
	text := fmt.Sprintf("%q", call.End.Output)
	if call.End.ExitCode != nil {
		text += fmt.Sprint(" exit ", *call.End.ExitCode)
	}
	if call.End.IsCut {
		text += " cut"
	}
	if call.End.WasStopped {
		text += " stopped"
	}
	return text
}

func writeCopilotTranscript(t *testing.T, chat string, lines ...string) {
	t.Helper()
	path := copilotTranscript(chat)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
}

func copilotResult(report string) []byte {
	return fmt.Appendf(nil, `{"result_type":"success","text_result_for_llm":%q}`, report)
}

func TestHowCopilotsCallHasEnded(t *testing.T) {
	t.Setenv("COPILOT_HOME", t.TempDir())
	saved := filepath.Join(t.TempDir(), "output")
	if err := os.WriteFile(saved, []byte("all\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const tooLarge = "Output too large to read at once (575.1 KB). Saved to: "
	for report, want := range map[string]string{
		"ok\n<shellId: 0 completed with exit code 0>":                                      `"ok\n" exit 0`,
		"<shellId: 0 completed with exit code 0>\n<shellId: a completed with exit code 3>": `"<shellId: 0 completed with exit code 0>\n" exit 3`,
		tooLarge + saved + "\nPreview\n<shellId: 2 completed with exit code 1>":            `"all\n" exit 1`,
		tooLarge + "gone\n<shellId: 2 completed with exit code 0>":                         `"` + tooLarge + `gone\n" exit 0 cut`,
		"<command started in background with shellId: 4>":                                  "no end",
		"ok\n<detached command with shellId: 1 completed with exit code 0>":                `"ok\n" exit 0`,
		"FAIL\n<a form of a later version>":                                                `"FAIL\n"`,
	} {
		e := decoded(t, copilot(), message{Name: AfterTool, Tool: "Bash", ToolInput: []byte(`{"command":"make"}`), ToolResult: copilotResult(report)})
		if got := describeEnd(e.Shell); got != want {
			t.Errorf("%q: got %s, want %s", report, got, want)
		}
	}
}

func TestCopilotsCallIsFollowedIntoTheBackground(t *testing.T) {
	t.Setenv("COPILOT_HOME", t.TempDir())
	const at = `"timestamp":"2026-01-01T00:00:01Z"`
	tool := func(arguments, report string) string {
		return `{"type":"tool.execution_start","data":{"toolCallId":"c","arguments":` + arguments + `},` + at + "}\n" +
			fmt.Sprintf(`{"type":"tool.execution_complete","data":{"toolCallId":"c","success":%t,"result":{"content":%q}},%s}`, report != "", report, at)
	}
	const (
		running  = "<command with shellId: 4 is still running after 30 seconds.>"
		passed   = "one\ntwo\n<shellId: 4 completed with exit code 0>"
		guidance = "\n\nTool \"bash\" succeeded. Additional guidance from postToolUse hooks:\nFAIL"
		notified = `{"type":"system.notification","data":{"kind":{"type":"shell_completed","shellId":"4","exitCode":0}},` + at + "}"
	)
	started, read := tool(`{"command":"make"}`, "one\n"+running+guidance), tool(`{"shellId":"4"}`, passed+guidance)
	for name, c := range map[string]struct {
		lines         []string
		present, want string
	}{
		"not read yet":         {lines: []string{started, tool(`{"shellId":"4"}`, running)}, want: "running"},
		"read":                 {lines: []string{started, read}, want: `"one\ntwo\n" exit 0`},
		"notified, then read":  {lines: []string{started, notified, read}, want: `"one\ntwo\n" exit 0`},
		"read just now":        {lines: []string{started}, present: passed, want: `"one\ntwo\n" exit 0`},
		"only notified":        {lines: []string{started, notified}, want: `"" exit 0 cut`},
		"stopped":              {lines: []string{started, tool(`{"shellId":"4"}`, "<command with id: 4 stopped>")}, want: `"" stopped`},
		"denied":               {lines: []string{tool(`{"command":"make"}`, "")}, want: "no end"},
		"another shell":        {lines: []string{started, tool(`{"shellId":"5"}`, passed)}, want: "running"},
		"another line's shell": {lines: []string{started, tool(`{"command":"true"}`, running), read}, present: passed, want: "running"},
		"after a resume":       {lines: []string{started, `{"type":"session.resume",` + at + "}", read}, want: "running"},
		"an earlier call":      {lines: []string{strings.ReplaceAll(started+"\n"+read, "2026", "2025")}, want: "running"},
	} {
		writeCopilotTranscript(t, "chat", c.lines...)
		m := message{Name: Prompt, SessionID: "chat"}
		if c.present != "" {
			m = message{Name: AfterTool, SessionID: "chat", Tool: "read_bash", ToolInput: []byte(`{"shellId":"4","delay":3}`), ToolResult: copilotResult(c.present)}
		}
		call := chat.Call{ID: idOfLine("make"), Transcript: copilotTranscript("chat"), StartedAt: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
		if got := describeEnd(decoded(t, copilot(), m).LateCall(ShellCall{Call: call})); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestCopilotsSubagentBelongsToItsChat(t *testing.T) {
	t.Setenv("COPILOT_HOME", t.TempDir())
	writeCopilotTranscript(t, "another")
	writeCopilotTranscript(t, "chat",
		`{"type":"user.message","data":{"content":"Plan it","agentMode":"plan"}}`,
		`{"type":"assistant.message","data":{"content":"Tests pass."}}`,
		`{"type":"session.usage_record","data":{"usage":{"accounting":{"sourceSessionId":"in-shell"}}},"agentId":"helper"}`,
		`{"type":"assistant.message","data":{"content":"done"},"agentId":"helper"}`,
	)
	for _, parent := range []string{"chat", "helper"} {
		if e := decoded(t, copilot(), message{Name: Prompt, SessionID: "inner", AgentID: "inner", ParentAgentID: parent}); e.Chat != "chat" || e.Subagent != "inner" {
			t.Errorf("below %s: got %q of %q", parent, e.Subagent, e.Chat)
		}
	}
	for id, want := range map[string]string{"chat": "chat", "in-shell": "chat"} {
		got, _ := Identify("", func(name string) string { return map[string]string{"COPILOT_AGENT_SESSION_ID": id}[name] })
		if got.Session != want {
			t.Errorf("the shell of %s has the session %q", id, got.Session)
		}
	}
	if e := decoded(t, copilot(), message{Name: Stop, SessionID: "chat"}); e.FinalMessage != "Tests pass." || !e.IsPlanning {
		t.Errorf("the final message is %q, and plan mode %t", e.FinalMessage, e.IsPlanning)
	}
	if e := decoded(t, copilot(), message{Name: Stop, SessionID: "chat", Timestamp: []byte(`"2026-01-01T00:00:00Z"`)}); e.FinalMessage != "" {
		t.Errorf("the final message is %q, from a transcript that is behind", e.FinalMessage)
	}
}

func TestWhatTheUserHasSaidOnCopilot(t *testing.T) {
	t.Setenv("COPILOT_HOME", t.TempDir())
	asked := message{Name: AfterTool, Tool: "AskUserQuestion", ToolInput: []byte(`{"message":"Which?"}`), ToolResult: copilotResult("User responded: CSV")}
	if got := decoded(t, copilot(), asked).Said; !slices.Equal(got, []chat.Message{{Kind: words.Answer, Text: "Which? → CSV"}}) {
		t.Errorf("the answer is %+v", got)
	}
	notice := message{Name: Prompt, Prompt: "<system_notification>\nShell command \"x\" (shellId: 4) has exited.\n</system_notification>"}
	if got := decoded(t, copilot(), notice).Said; got != nil {
		t.Errorf("a notification has passed for %+v", got)
	}
}
