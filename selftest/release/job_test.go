//go:build live && unix

package release

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

// expectWorking uses a program as a newcomer would, in a new repository.
func expectWorking(t *testing.T, program string) {
	p := rig.NewRepository(t)
	devstate := func(args ...string) rig.Answer { return p.Command(program, args...).End() }
	devstate("--version").Exits(0).Says("devstate version " + version + "\n")
	devstate("selftest").Exits(0)

	verify := []string{"verify", "--item", "greet", "--", "grep", "-q", "hello", "main.txt"}
	devstate("init", "--goal", "Greet the reader").Exits(0)
	devstate("add", "greet", "Say hello").Exits(0)
	devstate(verify...).Exits(1).Says("FAILED c1")
	devstate("done", "greet").Exits(1)
	p.Write("main.txt", "hello\n")
	devstate(verify...).Exits(0).Says("FRESH c1")
	devstate("done", "greet").Exits(0)
	devstate("check").Exits(0)
	p.Write("main.txt", "goodbye\n")
	devstate("status", "--compact").Exits(0).Says("Greet the reader", "STALE c1", "main.txt")
	devstate("check").Exits(1)
}

// newUser returns a repository whose PATH has Git, the shell's usual programs and the named ones, but no Go.
func newUser(t *testing.T, programs ...string) *rig.Project {
	p := rig.NewRepository(t)
	return p.With("PATH=" + p.FolderWith(append(programs, "git", "sh", "bash", "tail", "grep", "make")...))
}

// installedHook returns the line that install --global has written for Claude Code's start.
func installedHook(p *rig.Project) string {
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	p.Check(json.Unmarshal([]byte(p.Read(p.Outside(".claude/settings.json"))), &settings))
	return settings.Hooks["SessionStart"][0].Hooks[0].Command
}

// expectHandsFree plays the host by its installed hook, for an agent that never types a devstate command.
// The host has no Node.js or Python, so a launcher would fail.
func expectHandsFree(p *rig.Project) {
	for _, interpreter := range []string{"node", "python3"} {
		p.Check(os.RemoveAll(p.Outside("programs/" + interpreter)))
	}
	p = p.With("CLAUDE_CODE_SESSION_ID=chat", "CLAUDE_ENV_FILE="+p.Outside("functions"))
	sends := func(event string) rig.Answer {
		hook := p.Command("sh", "-c", installedHook(p))
		hook.Stdin = strings.NewReader(`{"session_id":"chat","cwd":".",` + event + `}`)
		return hook.End().Exits(0)
	}
	types := func(line string) { // as Claude Code wraps it
		p.Command("bash", "-c", `. "$CLAUDE_ENV_FILE" && eval '`+line+`' && pwd -P >| /dev/null`).End().Exits(0)
	}
	const compacted = `"hook_event_name":"SessionStart","source":"compact"`

	p.Write("Makefile", ".PHONY: test\ntest:\n\tgrep hello main.txt\n")
	sends(`"hook_event_name":"SessionStart","source":"startup"`)
	sends(`"hook_event_name":"UserPromptSubmit","prompt":"Greet the reader"`)
	types("make test 2>&1 | tail -n 1")
	sends(compacted).Says("Greet the reader", "FAILED c1")
	types("echo hello >main.txt; make test")
	sends(compacted).Says("FRESH c1")
	types("echo goodbye >main.txt")
	sends(compacted).Says("STALE c1", "main.txt")
}
