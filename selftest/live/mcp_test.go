//go:build live && linux

package live_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

var interactive = flag.Bool("interactive", false, "also drive Codex's own screen, through tmux")

// withServer registers the server, and gives the permissions that install leaves to the user.
func (a *agent) withServer() {
	a.sh("devstate install --mcp " + a.name)
	switch a.name {
	case "claude":
		a.flags = []string{"--permission-mode", "manual", "--allowedTools=Bash,mcp__devstate"}
	case "codex":
		a.sh(`echo 'default_tools_approval_mode = "approve"' >>.codex/config.toml`)
	}
}

// note is the steps in which the model keeps a note over MCP. It gives the session only if it was just asked to.
func (a *agent) note(text string) []step {
	call := func(tool string) step {
		return func(shown string) reply {
			arguments := fmt.Sprintf(`{"text":%q}`, text)
			if asked := regexp.MustCompile(`the argument session: ("[\w-]+")`).FindStringSubmatch(shown); asked != nil {
				arguments = fmt.Sprintf(`{"text":%q,"session":%s}`, text, asked[1])
			}
			if a.freeform {
				return reply{tool: a.shellTool, freeform: true, arguments: fmt.Sprintf("text(await tools.%s(%s))", tool, arguments)}
			}
			return reply{tool: tool, arguments: arguments}
		}
	}
	load := func(search, tool string) step {
		return func(string) reply { return reply{tool: search, arguments: `{"query":"select:` + tool + `"}`} }
	}
	switch a.name {
	case "gemini":
		return []step{call("mcp_devstate_note")}
	case "copilot":
		return []step{call("devstate-note")}
	case "qwen":
		return []step{load("tool_search", "mcp__devstate__note"), call("mcp__devstate__note"), call("mcp__devstate__note")}
	case "droid":
		return []step{load("ToolSearch", "devstate___note"), call("devstate___note")}
	}
	return []step{call("mcp__devstate__note")}
}

// noteAndLook also saves the status of the session that the agent's shell finds.
func (a *agent) noteAndLook(text string) []step {
	return append(a.note(text), a.devstate("status --compact >$TMPDIR/"+text))
}

func (a *agent) wantOnlyOwnNote(own, other string) {
	a.t.Helper()
	status := a.sh("cat $TMPDIR/" + own)
	wantShown(a.t, status, "Note: "+own)
	wantHidden(a.t, status, other)
}

func TestANoteOverMCPIsInTheRightSession(t *testing.T) {
	onHosts(t, "codex claude gemini qwen droid copilot", func(_ *testing.T, a *agent) {
		a.withServer()
		a.start(a.noteAndLook("first")...)
		a.onlySession()
		a.wantOnlyOwnNote("first", "second")
		if a.name == "codex" || a.name == "claude" {
			a.start(a.noteAndLook("second")...)
			a.wantOnlyOwnNote("second", "first")
		}
	})
}

func TestInstallGrantsTheServerNothing(t *testing.T) {
	onHosts(t, "codex claude", func(t *testing.T, a *agent) {
		a.sh("devstate install --mcp " + a.name)
		a.start(a.note("unasked")...)
		wantShown(t, a.sh("devstate notes"), "No note")
	})
}

func finished(string) reply { return reply{text: "done"} }

// The server is the same process after /clear, with the first conversation's id in its environment.
func TestANoteOverMCPAfterClaudesClear(t *testing.T) {
	onHosts(t, "claude", func(_ *testing.T, a *agent) {
		a.withServer()
		const feed = `say() { printf '{"type":"user","message":{"role":"user","content":"%s"}}\n' "$1"; }
			ended() { until [ "$(grep -c '"type":"result"' "$TMPDIR/out")" -ge "$1" ]; do sleep 0.1; done; }
			: >"$TMPDIR/out"
			{ say hello; ended 1; say /clear; ended 2; say next; ended 3; } | "$@" >"$TMPDIR/out"`
		line := a.commandLine("--verbose", "--input-format=stream-json", "--output-format=stream-json")
		a.prompt(slices.Concat([]string{"sh", "-c", feed, "sh"}, line[:len(line)-1]), slices.Concat(a.noteAndLook("before"), []step{finished}, a.noteAndLook("after")))
		a.wantOnlyOwnNote("before", "after")
		a.wantOnlyOwnNote("after", "before")
	})
}

func TestANoteOverMCPAfterCodexsClear(t *testing.T) {
	if !*interactive {
		t.Skip("it needs -interactive")
	}
	onHosts(t, "codex", func(t *testing.T, a *agent) {
		a.withServer()
		tmux := func(args ...string) string {
			return a.run(append([]string{"tmux", "-S", a.base + "/tmux"}, args...)...)
		}
		await := func(what string, happened func() bool) {
			for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(200 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatalf("no %s:\n%s", what, tmux("capture-pane", "-p"))
				}
			}
			time.Sleep(3 * time.Second) // the screen takes keys only a while after it has changed
		}
		shows := func(text string) {
			await(text, func() bool { return strings.Contains(tmux("capture-pane", "-p"), text) })
		}
		enter := func(line string) {
			tmux("send-keys", "-l", line)
			shows(line)
			tmux("send-keys", "Enter")
		}
		tmux("new-session", "-d", "-x", "150", "-y", "50", a.commandLine()[0])
		shows("Trust this folder")
		tmux("send-keys", "Enter")
		shows("Hooks need review")
		tmux("send-keys", "Down", "Enter")
		for _, text := range []string{"before", "after"} {
			await("prompt", func() bool { return true })
			a.model.follow(forAgent, a.noteAndLook(text)...)
			enter("carry on")
			await("status", func() bool {
				info, err := os.Stat(filepath.Join(a.base, "tmp", text))
				return err == nil && info.Size() > 0
			})
			enter("/clear")
		}
		tmux("kill-server")
		a.wantOnlyOwnNote("before", "after")
		a.wantOnlyOwnNote("after", "before")
	})
}
