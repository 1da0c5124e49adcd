package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"example.com/devstate.git/selftest/internal/rig"
)

var hostNames = []string{"codex", "claude", "gemini", "qwen", "droid"}

type hookEvent struct {
	Name           string `json:"hook_event_name"`
	Session        string `json:"session_id"`
	Cwd            string `json:"cwd,omitempty"`
	Source         string `json:"source,omitempty"`
	AgentID        string `json:"agent_id,omitempty"`
	AgentType      string `json:"agent_type,omitempty"`
	StopHookActive bool   `json:"stop_hook_active,omitempty"`
	EnvFile        string `json:"CLAUDE_ENV_FILE,omitempty"`
	Prompt         string `json:"prompt,omitempty"`
	Transcript     string `json:"transcript_path,omitempty"`
	Tool           string `json:"tool_name,omitempty"`
	ToolUseID      string `json:"tool_use_id,omitempty"`
	Error          string `json:"error,omitempty"`

	ToolInput    json.RawMessage `json:"tool_input,omitempty"`
	ToolResponse json.RawMessage `json:"tool_response,omitempty"`
}

func (e hookEvent) String() string {
	encoded, _ := json.MarshalIndent(e, "", " ")
	return string(encoded)
}

func startOf(session, source string) hookEvent {
	return hookEvent{Name: "SessionStart", Session: session, Source: source}
}

// hookText returns what the model would be shown, having checked that the answer has exactly the fields that Codex accepts.
func hookText(a rig.Answer, event string) string {
	a.Helper()
	// A line for the person never reaches the model.
	if a.Exits(0).Stdout == "" || strings.HasPrefix(a.Stdout, `{"systemMessage":`) {
		return ""
	}
	prefix, suffix := `{"hookSpecificOutput":{"hookEventName":"`+event+`","additionalContext":`, "}}\n"
	if event == "Stop" || event == "AfterAgent" {
		prefix, suffix = `{"decision":"block","reason":`, "}\n"
	}
	var text string
	if !strings.HasPrefix(a.Stdout, prefix) || json.Unmarshal([]byte(strings.TrimSuffix(a.Stdout[len(prefix):], suffix)), &text) != nil || text == "" {
		a.Fatalf("not an answer to %s: %s", event, a.Stdout)
	}
	return text
}

func hookSays(p *rig.Project, host string, e hookEvent) string {
	p.Helper()
	return hookText(p.Feed(e.String(), "hook", host), e.Name)
}

// wantParts takes the texts that must be there, and behind a "!" those that must not.
func wantParts(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if bare, unwanted := strings.CutPrefix(part, "!"); strings.Contains(text, bare) == unwanted {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func wantWithin(t testing.TB, text string, limit int) {
	t.Helper()
	if text == "" || len(text) > limit || !utf8.ValidString(text) || strings.ContainsAny(text, "<>") {
		t.Errorf("%d bytes, want 1 to %d of UTF-8 without angle brackets:\n%s", len(text), limit, text)
	}
}

func wantSilence(t testing.TB, text string) {
	t.Helper()
	if text != "" {
		t.Errorf("want no answer, got:\n%s", text)
	}
}

// withFinishedItem has, in the session "local", the item a done on a check that passed.
func withFinishedItem(p *rig.Project) *rig.Project {
	p.Run("init", "--goal", "Greet the world")
	p.Run("add", "a", "First")
	p.Run("verify", "--item", "a", "--", "fake", "need", "main.txt")
	p.Run("done", "a")
	return p
}

func TestHookRepeatsTheStatusAndWritesNothing(t *testing.T) {
	t.Parallel()
	p := withFinishedItem(rig.NewFolder(t))
	p.Run("add", "b", "Second")
	p.Run("start", "b")
	p.Run("note", "--kind", "rule", "read only, do not edit")
	before := p.Listing(".")
	for _, host := range hostNames {
		for _, source := range []string{"startup", "compact", "never-seen-before"} {
			text := hookSays(p, host, startOf("local", source))
			wantParts(t, text, "Done: a (FRESH c1)\n", "Now: b, Second\n", "Rule: read only, do not edit\n")
			if strings.Contains(text, "not yet saved") != (source == "compact") {
				t.Errorf("the request to save is for a compaction only; on %s:\n%s", source, text)
			}
		}
	}
	hookSays(p, "claude", startOf("another", "startup"))
	if p.Listing(".") != before {
		t.Error("SessionStart wrote something")
	}
}

func TestTheNextEventAfterACompactionBringsTheStatusOnce(t *testing.T) {
	t.Parallel()
	p := withFinishedItem(rig.NewFolder(t))
	for host, c := range map[string]struct{ prompt, afterTool, compaction string }{
		"gemini": {"BeforeAgent", "AfterTool", `{"id":"ID","type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]}`},
		"droid":  {"UserPromptSubmit", "PostToolUse", `{"type":"compaction_state","id":"ID","summaryText":"a"}`},
	} {
		transcript := p.Outside(host + ".jsonl")
		says := func(event string) string {
			return hookSays(p, host, hookEvent{Name: event, Session: "local", Tool: "Read", Transcript: transcript})
		}
		quoted, _ := json.Marshal(c.compaction)
		p.Write(transcript, `{"content":`+string(quoted)+"}\n")
		says("SessionStart")
		wantSilence(t, says(c.prompt)+says(c.afterTool))
		for _, event := range []string{c.afterTool, c.prompt} {
			p.Write(transcript, p.Read(transcript)+strings.Replace(c.compaction, "ID", event, 1)+"\n")
			wantParts(t, says(event), "Goal: Greet the world", "not yet saved")
			wantSilence(t, says(c.prompt)+says(c.afterTool))
		}
	}

	hookSays(p, "gemini", startOf("cleared", "clear")) // Gemini drops this answer
	wantParts(t, hookSays(p, "gemini", hookEvent{Name: "BeforeAgent", Session: "cleared"}), "devstate init --session cleared")
}

func TestHookKeepsItsSizesWithTheLongestTexts(t *testing.T) {
	t.Parallel()
	id, other := strings.Repeat("i", 64), strings.Repeat("o", 64)
	p := rig.NewFolder(t)
	for _, session := range []string{id, other} {
		p.Run("init", "--session", session, "--goal", strings.Repeat("語", 2000))
	}
	inSession := p.With("DEVSTATE_SESSION=" + id)
	for i := range 12 {
		item := fmt.Sprint("item", i)
		inSession.Run("add", item, strings.Repeat("🙂", 200))
		inSession.Run("verify", "--item", item, "--", "fake", "args", item, strings.Repeat("x", 200))
		inSession.Run("done", item)
	}
	p.Write("main.txt", "two\n")

	wantWithin(t, hookSays(p, "gemini", startOf(id, "compact")), 4096)
	complaint := hookSays(p, "gemini", hookEvent{Name: "AfterAgent", Session: id})
	wantWithin(t, complaint, 4096)
	wantParts(t, complaint, "Unmet checks in all: 12", "devstate check --session "+id)

	inSession.Run("add", "more", "More")
	invitation := hookSays(p, "gemini", startOf(strings.Repeat("n", 64), "startup"))
	wantWithin(t, invitation, 700)
	wantParts(t, invitation, "devstate init --session nnn", "devstate adopt --session nnn")
}

func TestHookOnlyPointsASecondSessionAtTheFirst(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	wantParts(t, hookSays(p, "claude", startOf("second", "startup")), "devstate init --goal GOAL", "devstate verify -- CMD", "!adopt")
	if p.Exists("DEV_STATE") {
		t.Error("the hook created DEV_STATE")
	}
	withFinishedItem(p)
	wantParts(t, hookSays(p, "claude", startOf("second", "startup")), "!adopt")

	p.Run("add", "b", "Second step")
	p.Write("main.txt", "two\n")
	wantParts(t, hookSays(p, "claude", startOf("second", "startup")), "devstate adopt local\n", "!Greet", "!Second step", "!STALE")
	wantSilence(t, hookSays(p, "claude", hookEvent{Name: "Stop", Session: "second"}))
}

func TestHookNamesTheRepairOfADamagedState(t *testing.T) {
	t.Parallel()
	p := withFinishedItem(rig.NewFolder(t))
	p.Write("main.txt", "two\n")
	p.Write("DEV_STATE/sessions/local/current.json", "{")
	wantParts(t, hookSays(p, "codex", startOf("local", "resume")), "current.json is damaged", "To repair: devstate recover\n")
	wantSilence(t, hookSays(p, "codex", hookEvent{Name: "Stop", Session: "local"}))
}

func TestHookAddsTheSessionFlagOnlyWhereTheShellNeedsIt(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	for _, c := range []struct{ host, variable, want string }{
		{"codex", "UNRELATED=1", "devstate init --goal"},
		{"codex", "CODEX_SESSION_ID=outer", "devstate init --goal"},
		{"codex", "CLAUDE_CODE_SESSION_ID=outer", "devstate init --session mine"},
		{"claude", "GEMINI_CLI=1", "devstate init --session mine"},
		{"qwen", "QWEN_CODE_SESSION_ID=mine", "devstate init --goal"},
		{"gemini", "UNRELATED=1", "devstate init --session mine"},
		{"gemini", "DEVSTATE_SESSION=named", "devstate init --goal"},
		{"droid", "CLAUDE_ENV_FILE=" + p.Outside("outer.sh"), "devstate init --session mine"},
	} {
		wantParts(t, hookSays(p.With(c.variable), c.host, startOf("mine", "startup")), c.want)
	}
	if p.Exists(p.Outside("outer.sh")) {
		t.Error("the hook wrote to an outer host's file")
	}

	withFinishedItem(p)
	wantParts(t, hookSays(p.With("DEVSTATE_SESSION=local"), "claude", startOf("mine", "startup")), "Goal: Greet")
	wantParts(t, hookSays(p.With("CLAUDE_CODE_SESSION_ID=local"), "claude", startOf("mine", "startup")), "!Goal: Greet")
}

func TestHookExportsTheSessionOnDroid(t *testing.T) {
	t.Parallel()
	rig.Need(t, "sh")
	p := rig.NewFolder(t)
	event := startOf("mine", "startup")
	event.EnvFile = p.Outside("env.sh")
	p.Write(event.EnvFile, "export THEIRS=kept")
	wantParts(t, hookSays(p, "droid", event), "!--session")
	p.Command("sh", "-c", `. "$0" && test "$THEIRS" = kept && devstate init`, event.EnvFile).End().Exits(0)
	p.Run("status", "--session", "mine")
}

func TestHookFindsTheProjectFromTheEvent(t *testing.T) {
	t.Parallel()
	p := withFinishedItem(rig.NewFolder(t))
	p.Write("sub/new.txt", "")
	event := startOf("local", "compact")
	event.Cwd = p.Path("sub")
	wantParts(t, hookSays(p.In(p.Home), "claude", event), "STALE c1", "!not the current folder")

	event.Cwd = p.Home // as after the agent's cd
	wantParts(t, hookSays(p.With("CLAUDE_PROJECT_DIR="+p.Dir), "claude", event), "STALE c1", p.Dir+", not the current folder")
	wantParts(t, hookSays(p.With("CLAUDE_PROJECT_DIR="+p.Dir), "codex", event), "!STALE c1")
}

func TestHookPassesOverASandboxsEmptyGitFolder(t *testing.T) {
	t.Parallel()
	p := withFinishedItem(rig.NewRepository(t))
	p.Check(os.MkdirAll(p.Path("sub/.git"), 0o755))
	wantParts(t, hookSays(p.In("sub"), "codex", startOf("local", "resume")), "a (FRESH c1)")
}

func TestHookTracksSubagentsButTellsThemNothing(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	subagent := func(name, id string) {
		a := p.Feed(hookEvent{Name: name, Session: "local", AgentID: id, AgentType: "explorer", Source: "compact"}.String(), "hook", "claude")
		wantSilence(t, a.Exits(0).Stdout+a.Stderr)
	}
	subagent("SubagentStart", "early")
	if p.Exists("DEV_STATE") {
		t.Error("the hook created DEV_STATE")
	}
	generation := withFinishedItem(p).Status().Generation
	subagent("SubagentStart", "../one")
	subagent("SubagentStart", "two")
	subagent("SessionStart", "two")
	subagent("SubagentStop", "two")
	subagent("SubagentStop", "never-started")
	wantParts(t, hookSays(p, "claude", startOf("local", "compact")), "Sub-agent explorer ../one, started ", "!two", "!early", "!unconfirmed")
	wantParts(t, hookSays(p, "claude", startOf("local", "resume")), "unconfirmed")
	if got := p.Status().Generation; got != generation {
		t.Errorf("sub-agents raised the generation from %d to %d", generation, got)
	}
}

func TestGateBlocksOncePerState(t *testing.T) {
	t.Parallel()
	p := withFinishedItem(rig.NewFolder(t))
	stop := hookEvent{Name: "Stop", Session: "local"}
	wantSilence(t, hookSays(p, "claude", stop))
	p.Write("main.txt", "two\n")

	var hooks []*rig.Process
	for range 12 {
		hook := p.Command("devstate", "hook", "claude")
		hook.Stdin = strings.NewReader(stop.String())
		hooks = append(hooks, hook.Begin())
	}
	var blocks []string
	for _, hook := range hooks {
		if text := hookText(hook.End(), "Stop"); text != "" {
			blocks = append(blocks, text)
		}
	}
	if len(blocks) != 1 {
		t.Fatalf("%d blocks, want 1: %q", len(blocks), blocks)
	}
	wantParts(t, blocks[0], "Done: a\n", "STALE c1", "devstate verify --item a -- fake need main.txt")
	p.Run("note", "I have seen it")
	wantSilence(t, hookSays(p, "claude", stop))

	p.Run("verify", "--item", "a", "--", "fake", "need", "main.txt")
	wantSilence(t, hookSays(p, "claude", stop))
	p.Check(os.Remove(p.Path("main.txt")))
	wantParts(t, hookSays(p, "claude", stop), "STALE c1")
	p.Try("verify", "--item", "a", "--", "fake", "need", "main.txt").Exits(1)
	wantParts(t, hookSays(p, "claude", stop), "FAILED c1")
}

func TestGateMindsOnlyItemsClaimedDone(t *testing.T) {
	t.Parallel()
	p := withFinishedItem(rig.NewFolder(t))
	stop := hookEvent{Name: "Stop", Session: "local"}
	p.Run("add", "open", "Not done", "--", "fake", "exit", "1")
	p.Run("add", "waived", "Done unverified", "--", "fake", "exit", "2")
	p.Run("done", "waived", "--unverified", "no network")
	p.Run("add", "bare", "No check")
	p.Run("done", "bare")
	wantSilence(t, hookSays(p, "codex", stop))
	p.Run("add", "bare", "No check", "--", "fake", "exit", "0")
	wantParts(t, hookSays(p, "codex", stop), "Done: bare\n", "PENDING", "!waived")
}

func TestGateNeverBlocksOnOurOwnTrouble(t *testing.T) {
	t.Parallel()
	stop := hookEvent{Name: "Stop", Session: "local"}
	for _, damaged := range []string{"hooks", "receipts/r1.json"} {
		p := withFinishedItem(rig.NewFolder(t))
		p.Write("main.txt", "two\n")
		p.Write("DEV_STATE/sessions/local/"+damaged, "damage")
		wantSilence(t, hookSays(p, "claude", stop))
	}
}

func TestHookExitsZeroWhateverItIsGiven(t *testing.T) {
	t.Parallel()
	p := withFinishedItem(rig.NewFolder(t))
	p.Write("main.txt", "two\n")
	stop := hookEvent{Name: "Stop", Session: "local"}.String()
	for _, c := range []struct{ args, stdin, cause string }{
		{"hook claude --bogus", stop, "unknown flag"},
		{"hook --bogus claude", stop, "unknown flag"},
		{"hook", stop, "missing"},
		{"hook cursor", stop, "choose from codex"},
		{"hook claude", "", "no event"},
		{"hook claude", "hello", "not JSON"},
		{"hook claude", strings.Repeat("[", 100_000), "depth"},
		{"hook claude", startOf("", "startup").String(), "no session_id"},
		{"hook claude", startOf("../local", "startup").String(), "../local"},
		{"hook claude", hookEvent{Name: "PreToolUse", Session: "local"}.String(), ""},
	} {
		wantSilence(t, p.Feed(c.stdin, strings.Fields(c.args)...).Exits(0).Says(c.cause).Stdout)
	}
}

// withOpenStdin runs a process whose stdin holds input and is never closed.
func withOpenStdin(p *rig.Project, process *rig.Process, input string) rig.Answer {
	p.Helper()
	stdin, err := process.StdinPipe()
	p.Check(err)
	process.Begin()
	_, err = io.WriteString(stdin, input)
	p.Check(err)
	return process.End()
}

func TestHookAnswersWhileStdinStaysOpen(t *testing.T) {
	t.Parallel()
	p := withFinishedItem(rig.NewFolder(t))
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(startOf("local", "startup").String())
	p.Check(err)
	wantParts(t, hookText(withOpenStdin(p, p.Command("devstate", "hook", "qwen"), utf16), "SessionStart"), "Goal: Greet")
	wantSilence(t, withOpenStdin(p, p.Command("devstate", "hook", "qwen"), `{"hook_event`).Exits(0).Says("reading the event").Stdout)
}
