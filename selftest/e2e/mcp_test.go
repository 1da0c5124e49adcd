package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/model"
)

// A toolClient is the SDK's own client, with devstate mcp as its server.
type toolClient struct {
	*rig.Project
	*mcp.ClientSession
	// meta is the JSON of each call's _meta.
	meta string
}

func connect(p *rig.Project, clientName string) toolClient {
	p.Helper()
	server := p.Command("devstate", "mcp").Cmd
	server.Stdout = nil
	session, err := mcp.NewClient(&mcp.Implementation{Name: clientName}, nil).Connect(p.Context(), &mcp.CommandTransport{Command: server}, nil)
	p.Check(err)
	p.Cleanup(func() { p.Check(session.Close()) }) // it fails unless the server exits 0 once stdin is closed
	return toolClient{Project: p, ClientSession: session, meta: "{}"}
}

// call returns the answer as if it were a command's, with exit code 1 for an error.
func (c toolClient) call(tool, arguments string) rig.Answer {
	c.Helper()
	params := &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}
	c.Check(json.Unmarshal([]byte(c.meta), &params.Meta))
	result, err := c.CallTool(c.Context(), params)
	c.Check(err)
	answer := rig.Answer{TB: c.TB, Args: []string{tool, arguments}, Stdout: result.Content[0].(*mcp.TextContent).Text}
	if result.IsError {
		answer.Code = 1
	}
	return answer
}

func TestTheToolList(t *testing.T) {
	t.Parallel()
	c := connect(rig.NewFolder(t), "any")
	list, err := c.ListTools(t.Context(), nil)
	c.Check(err)
	var got []string
	for _, tool := range list.Tools {
		var schema struct {
			Properties map[string]struct{ Type string }
		}
		encoded, _ := json.Marshal(tool.InputSchema)
		c.Check(json.Unmarshal(encoded, &schema))
		var names []string
		for name := range schema.Properties {
			names = append(names, name)
		}
		slices.Sort(names)
		got = append(got, fmt.Sprint(tool.Name, names, tool.Annotations.ReadOnlyHint))
		if hint := tool.Annotations.DestructiveHint; hint != nil && !*hint {
			t.Errorf("Codex would not ask before %s", tool.Name)
		}
	}
	want := []string{
		"add[after id session summary] false", "block[id session until why] false", "check[session strict] true", "done[id next session unverified] false",
		"note[kind project session text] false", "notes[session words] true", "show[receipt session] true", "start[by id next session] false",
		"status[compact full session] true", "update[goal next phase session] false",
	}
	if encoded, _ := json.Marshal(list); !slices.Equal(got, want) || len(encoded) >= 8000 {
		t.Errorf("%d bytes:\n%s", len(encoded), strings.Join(got, "\n"))
	}
}

func TestTheMainJobOverMCP(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	keepInProject(p, "--kind", "rule", "A rule of the project")
	c := connect(p, "any")
	c.call("status", `{}`).Exits(1).Says("call update with a goal", "A rule of the project")
	c.call("note", `{"text":" "}`).Exits(1).Says("empty")
	c.call("update", `{"goal":"The goal"}`).Exits(0).Says("created session local", "A rule of the project")
	c.call("add", `{"id":"a","summary":"A"}`).Exits(0)
	c.call("add", `{"id":"b","summary":"B","after":["a"]}`).Exits(0)
	c.call("start", `{"id":"a","next":"Test it"}`).Exits(0)
	c.call("block", `{"id":"b","why":"Which?","until":"told"}`).Exits(0)
	c.call("note", `{"text":"token ghp_`+strings.Repeat("a1B2", 9)+`","kind":"dead-end"}`).Exits(0).Says("[masked]")
	c.call("notes", `{"words":"dead-end token"}`).Exits(0).Says("session local")
	c.call("note", `{"text":"For all","project":true}`).Exits(0).Says("DEV_STATE/notes")

	// The server holds no lock, and sees what the shell has done.
	p.Run("verify", "--", "fake", "flood", "5000", "append", p.Outside("runs"), "ran")
	c.call("show", `{}`).Exits(0).Says("earlier bytes left out", "All of it: devstate show --session local r1")
	p.Write("main.txt", "two\n")
	const line = "devstate verify --session local --item a -- fake flood"
	c.call("done", `{"id":"a"}`).Exits(1).Says(line, "your own shell")
	c.call("status", `{}`).Exits(0).Says("Goal: The goal", "Next: Test it", "STALE c1", "Blocked: b")
	p.Write("main.txt", "one\n")
	c.call("done", `{"id":"a"}`).Exits(0)
	c.call("check", `{}`).Exits(0)
	c.call("check", `{"strict":true}`).Exits(1).Says("b is not done")
	p.Write("main.txt", "two\n")
	c.call("check", `{}`).Exits(1).Says(line)

	for tool, arguments := range map[string]string{
		"note": `{"text":"x","file":"/etc/passwd"}`, "add": `{"id":"c","summary":"C","cmd":["fake"]}`, "update": `{}`, "start": `{"id":7}`,
		"show": `{"receipt":"../../config"}`, "status": `{"session":"../other"}`, "done": `{}`,
	} {
		c.call(tool, arguments).Exits(1)
	}
	if runs := p.Read(p.Outside("runs")); runs != "ran\n" {
		t.Errorf("a tool has run the check: %q", runs)
	}
}

func TestEachCallFindsItsOwnSession(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ client, variable, meta, argument, want string }{
		"no host":         {want: "local"},
		"Codex":           {client: "codex-mcp-client", meta: `{"sessionId":"root","threadId":"sub"}`, want: "root"},
		"older Codex":     {meta: `{"threadId":"sub","x-codex-turn-metadata":{"session_id":"root"}}`, want: "root"},
		"oldest Codex":    {client: "codex-mcp-client"},
		"Codex in Claude": {variable: "CLAUDE_CODE_SESSION_ID=outer", meta: `{"sessionId":"inner"}`, want: "inner"},
		"Droid":           {meta: `{"assemblySessionId":"d"}`, want: "d"},
		"Claude":          {variable: "CLAUDE_CODE_SESSION_ID=stale"},
		"Claude, bare":    {client: "claude-code"},
		"Claude, named":   {variable: "CLAUDE_CODE_SESSION_ID=stale", argument: "new", want: "new"},
		"Qwen":            {variable: "QWEN_CODE_SESSION_ID=stale"},
		"Gemini":          {variable: "GEMINI_CLI=1"},
		"the user's own":  {variable: "DEVSTATE_SESSION=mine", meta: `{"sessionId":"root"}`, want: "mine"},
	} {
		p := rig.NewFolder(t)
		if c.variable != "" {
			p = p.With(c.variable)
		}
		client := connect(p, c.client+"/1")
		if c.meta != "" {
			client.meta = c.meta
		}
		answer := client.call("note", fmt.Sprintf(`{"text":"x","session":%q}`, c.argument))
		var got string
		for _, note := range findNotes(p).Data.Notes {
			got += note.SessionID
		}
		if got != c.want || c.want == "" && !strings.Contains(answer.Stdout, "the argument session") {
			t.Errorf("%s: the note is in %q: %s", name, got, answer.Stdout)
		}
		client.call("notes", `{}`).Exits(0)
	}
}

func TestAHookNamesTheSessionOfAToolCall(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	const input = `{"session":"new","text":"a"}`
	for _, c := range []struct{ host, event, tool, input, want string }{
		{"claude", "PreToolUse", "mcp__devstate__note", `{"text":"a"}`, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":` + input + "}}\n"},
		{"gemini", "BeforeTool", "mcp_devstate_note", `{"text":"a"}`, `{"hookSpecificOutput":{"hookEventName":"BeforeTool","tool_input":` + input + "}}\n"},
		{"qwen", "PreToolUse", "mcp__devstate__note", `{"text":"a"}`, `"deny"`},
		{"qwen", "PreToolUse", "mcp__devstate__note", input, ""},
		{"claude", "PreToolUse", "mcp__other__note", `{"text":"a"}`, ""},
		{"codex", "PreToolUse", "mcp__devstate__note", `{"text":"a"}`, ""},
	} {
		event := hookEvent{Name: c.event, Session: "new", Tool: c.tool, ToolInput: json.RawMessage(c.input)}
		if got := p.Feed(event.String(), "hook", c.host).Exits(0).Stdout; !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s, %s: %s", c.host, c.tool, got)
		}
	}
}

func TestTheServerSurvivesMalformedMessages(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	callOf := func(id int, tool, arguments string) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, arguments)
	}
	lines := []string{
		"\uFEFF" + `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`, "",
	}
	malformed := []string{
		`{"jsonrpc":`, "text", "\xff\x00", "[]", "null", "{}", `{"id":2,"method":"ping"}`, `[` + callOf(3, "status", "{}") + `]`, `{"jsonrpc":"2.0","id":{},"method":"ping"}`,
		strings.Repeat("[", 100_000), callOf(4, "note", `{"text":"`+strings.Repeat("x", 3<<20)+`"}`), callOf(5, "verify", "{}"), callOf(6, "note", "[1]"),
		`{"jsonrpc":"2.0","id":7,"method":"tools/call"}`, `{"jsonrpc":"2.0","id":8,"method":"unknown"}`,
	}
	// These depend on their order, and stdin closes right behind them.
	sound := []string{callOf(9, "add", `{"id":"a","summary":"A"}`), callOf(10, "start", `{"id":"a"}`), callOf(11, "done", `{"id":"a"}`)}
	answer := p.Feed(strings.Join(slices.Concat(lines, malformed, sound), "\r\n"), "mcp", "--json").Exits(0)
	failures, successes := 0, 0
	for line := range strings.Lines(answer.Stdout) {
		var response struct {
			Version string `json:"jsonrpc"`
			Error   json.RawMessage
			Result  struct{ IsError bool }
		}
		if err := json.Unmarshal([]byte(line), &response); err != nil || response.Version != "2.0" {
			t.Fatalf("not protocol: %.200s", line)
		}
		if response.Error != nil || response.Result.IsError {
			failures++
		} else {
			successes++
		}
	}
	if failures != len(malformed) || successes != 1+len(sound) || p.Status().Items[0].Progress != model.Done {
		t.Errorf("%d failures and %d successes:\n%s", failures, successes, answer.Stdout)
	}
}

func TestTheServerRefusesAnEmptySession(t *testing.T) {
	t.Parallel()
	rig.NewFolder(t).Feed("", "mcp", "--session", "").Exits(2).Says("is empty")
}

func TestARuleIsNeverCutForATool(t *testing.T) {
	t.Parallel()
	client := connect(rig.NewFolder(t), "any")
	client.call("note", `{"kind":"rule","text":"`+strings.Repeat("Always. ", 200)+`Except now"}`).Exits(0)
	client.call("notes", `{}`).Exits(0).Says("Except now")
}

func TestNoToolWritesThroughALink(t *testing.T) {
	t.Parallel()
	rig.Need(t, "ln")
	p := rig.NewFolder(t)
	p.Run("init")
	p.Write(p.Outside("profile"), "precious")
	p.Check(os.Remove(p.Path(rig.LocalSession + "/STATUS.md")))
	p.Check(os.Symlink(p.Outside("profile"), p.Path(rig.LocalSession+"/STATUS.md")))
	connect(p, "any").call("note", `{"text":"x"}`).Exits(1).Says("is a link")
	if text := p.Read(p.Outside("profile")); text != "precious" {
		t.Errorf("the file outside now holds %q", text)
	}
}
