//go:build !windows

package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"example.com/devstate.git/selftest/internal/rig"
)

func prompt(session, text string) hookEvent {
	return hookEvent{Name: "UserPromptSubmit", Session: session, Prompt: text}
}

func toolCall(tool, input, response string) hookEvent {
	return hookEvent{Name: "PostToolUse", Session: "local", Tool: tool, ToolInput: json.RawMessage(input), ToolResponse: json.RawMessage(response)}
}

func TestTheLatestRequestIsTheGoalUntilOneIsDeclared(t *testing.T) {
	s := newAgentShell(t, "bash")
	for _, text := range []string{"/model", "<task-notification>done</task-notification>", "Mend it, --password hunter2hunter2 " + strings.Repeat("é", 400), "Thanks"} {
		wantSilence(t, hookSays(s.Project, "claude", prompt("local", text)))
	}
	wantParts(t, s.Run("sessions").Stdout, "!local")
	wantParts(t, hookSays(s.Project, "claude", startOf("local", "compact")), "request): Mend it", "!hunter2")

	s.types("go test ./...; echo new >new.txt; git add new.txt; git commit -qm 'Add a file'").Exits(0)
	wantParts(t, s.compact(), "request): Mend it", "on branch main", "Add a file", "all changes are committed")
	if goal := s.Status().Goal; len(goal) > 500 || !strings.HasPrefix(goal, "Mend it") {
		t.Errorf("the goal is %q", goal)
	}
	wantParts(t, s.Run("report").Stdout+s.Run("report", "--format", "html").Stdout, "!Mend it")
	s.Run("init", "--goal", "The declared goal")
	wantParts(t, s.compact(), "Goal: The declared goal", "request): Mend it")
}

func TestNobodyNeedsInitWhereChecksAreCaptured(t *testing.T) {
	s := newAgentShell(t, "bash")
	s.Write("kept", "")
	for session, write := range map[string][]string{
		"a": {"note", "kept"}, "b": {"add", "x", "kept"}, "c": {"update", "--next", "kept"},
		"d": {"verify", "--", "fake", "out", "kept"}, "e": {"once", "kept", "--", "fake"}, "f": {"observe", "--authority", "kept"},
	} {
		chat := s.With("CLAUDE_CODE_SESSION_ID=" + session)
		hookSays(s.Project, "claude", prompt(session, "Mend it"))
		chat.Run(write...)
		chat.Run("status", "--full").Says("Mend it", "kept")
	}
	s.Run("uninstall")
	s.Try("note", "refused").Exits(1).Says("no session")
}

func TestANoteLeavesAClearedChatFreeToAdopt(t *testing.T) {
	s := newAgentShell(t, "bash")
	s.Run("note", "from before")
	host := s.With("CLAUDE_PID=77", "CLAUDE_CODE_SESSION_ID=")
	hookSays(host, "claude", prompt("local", "Mend it"))
	hookSays(host, "claude", startOf("cleared", "clear"))

	cleared := s.With("CLAUDE_CODE_SESSION_ID=cleared")
	connect(host, "any").call("note", `{"text":"from now","session":"cleared"}`).Exits(0)
	cleared.Run("adopt", "local")
	cleared.Run("status", "--full").Says("from before", "from now")
}

func TestALinterThatRanBeforeTheTodoListStillCounts(t *testing.T) {
	s := newAgentShell(t, "bash")
	s.types("go vet ./...").Exits(0)
	hookSays(s.Project, "claude", toolCall("TaskCreate", `{"subject":"Parse"}`, `{"task":{"id":"1"}}`))
	hookSays(s.Project, "claude", toolCall("TaskUpdate", `{"taskId":"1","status":"in_progress"}`, `{"success":true}`))
	s.types("echo broken >a/Vet; go test ./...").Exits(0)
	hookSays(s.Project, "claude", toolCall("TaskUpdate", `{"taskId":"1","status":"completed"}`, `{"success":true}`))
	s.Try("check").Exits(1).Says("STALE c1 go vet")
}

func TestTheWordsOfAnIdleChatAreRemoved(t *testing.T) {
	s := newAgentShell(t, "bash")
	hookSays(s.Project, "claude", prompt("old", "Explain this"))
	s.Command("grep", "-r", "Explain this", s.Home).End().Exits(0)
	s.WithClock(31*24*time.Hour).Feed(hookEvent{Name: "Stop", Session: "new"}.String(), "hook", "claude").Exits(0)
	s.Command("grep", "-r", "Explain this", s.Home).End().Exits(1)
}

func TestTheHostsTodosAreMirrored(t *testing.T) {
	s := newAgentShell(t, "bash")
	for _, call := range []hookEvent{
		toolCall("TaskCreate", `{"subject":"Parse"}`, `{"task":{"id":"1"}}`),
		toolCall("TaskCreate", `{"subject":"Print"}`, `{"task":{"id":"2"}}`),
		toolCall("TaskUpdate", `{"taskId":1,"status":"in_progress"}`, `{"success":true}`),
		toolCall("TaskUpdate", `{"taskId":"2","status":"completed"}`, `{"success":false,"error":"blocked"}`),
	} {
		wantSilence(t, hookSays(s.Project, "claude", call))
	}
	wantParts(t, s.compact(), "Now: t1, Parse", "Ready: t2, Print")

	s.types("echo broken >a/TestOne; go test ./...").Exits(1)
	hookSays(s.Project, "claude", toolCall("TaskUpdate", `{"taskId":"1","status":"completed"}`, `{"success":true}`))
	wantParts(t, s.compact(), "Done: t1", "(FAILED c1)")
	s.Try("check").Exits(1)
}

func TestAClearedChatIsShownTheSessionBeforeIt(t *testing.T) {
	s := newAgentShell(t, "bash")
	host := s.With("CLAUDE_PID=77", "CLAUDE_CODE_SESSION_ID=")
	hookSays(host, "claude", prompt("local", "Mend the parser"))
	run := s.command(`eslint write "$HOME/started" x await "$HOME/go"`).Begin()
	s.Await(s.Outside("started"))
	wantParts(t, hookSays(host.With("CLAUDE_PID=78"), "claude", startOf("other", "clear")), "!Another chat")
	wantParts(t, hookSays(host, "claude", startOf("cleared", "clear")), "Another chat's, local", "Mend the parser", "RUNNING", "devstate adopt local")
	s.Write(s.Outside("go"), "")
	run.End().Exits(0)
	wantParts(t, s.Run("sessions").Stdout, "!cleared")

	s.Write(s.Outside("transcript"), `{"payload":{"forked_from_id":"local"}}`+"\n")
	fork := hookEvent{Name: "SessionStart", Session: "fork", Source: "fork", Transcript: s.Outside("transcript")}
	wantParts(t, hookSays(host, "codex", fork), "Another chat's, local")
}

// The hook's line has a guard, so each event comes through a shell of its own.
func TestAClearIsTiedThroughTheHostsShell(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	p.Run("install", "qwen", "--auto")
	p.Run("init", "--goal", "Mend the parser")
	send := func(e hookEvent) string {
		return hookText(withOpenStdin(p, p.Command("sh", "-c", "devstate hook qwen || exit 0"), e.String()), e.Name)
	}
	send(startOf("local", "startup"))
	wantParts(t, send(startOf("cleared", "clear")), "Another chat's, local")
}

func TestHooksWriteThroughNoLinkAndRunNoFilter(t *testing.T) {
	s := newAgentShell(t, "bash")
	s.Git("config", "filter.spy.clean", "touch ~/filtered; cat")
	s.Write(".gitattributes", "* filter=spy\n")
	s.Write("main.txt", "two\n")
	hookSays(s.Project, "claude", prompt("local", "Do the work"))
	wantParts(t, hookSays(s.Project, "claude", startOf("local", "compact")), "Do the work")
	if s.Exists(s.Outside("filtered")) {
		t.Error("a hook ran the repository's filter")
	}

	s.Write(s.Outside("target/file"), "")
	before := s.Listing(s.Outside("target"))
	for _, folder := range []string{"chats", "cache", "sessions"} {
		s.Check(os.RemoveAll(s.Path("DEV_STATE/" + folder)))
		s.Check(os.Symlink(s.Outside("target"), s.Path("DEV_STATE/"+folder)))
		s.Feed(prompt(folder, "Do the work").String(), "hook", "claude").Exits(0)
		s.Feed(toolCall("TodoWrite", `{"todos":[{"content":"Parse"}]}`, `{}`).String(), "hook", "claude").Exits(0)
		s.Check(os.Remove(s.Path("DEV_STATE/" + folder)))
	}
	if s.Listing(s.Outside("target")) != before {
		t.Error("a hook wrote through a link")
	}
}

func TestHandsFreeLeavesCodexsConfigAlone(t *testing.T) {
	t.Parallel()
	const config, text = ".codex/config.toml", "shell_environment_policy = { set = { A = 'b' } }\n"
	p := rig.NewFolder(t)
	p.Run("install", "--auto", "codex")
	p.Run("uninstall")
	if p.Exists(".codex") {
		t.Error("the folder is left")
	}
	p.Write(config, text)
	p.Run("install", "--auto", "codex")
	if p.Read(config) != text {
		t.Errorf("the config became %q", p.Read(config))
	}
}
