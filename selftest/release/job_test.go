//go:build live && unix

package release

import (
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
	expectWorkingHandsFree(t, program)
}

// expectWorkingHandsFree plays the host, for an agent that never types a devstate command.
func expectWorkingHandsFree(t *testing.T, program string) {
	rig.Need(t, "bash")
	p := rig.NewRepository(t).WithFakeTools()
	p = p.With("CLAUDE_CODE_SESSION_ID=chat", "CLAUDE_ENV_FILE="+p.Outside("functions"))
	sends := func(event string) rig.Answer {
		return p.Command("sh", "-c", `echo "$1" | "$0" hook claude`, program, `{"session_id":"chat","cwd":".",`+event+`}`).End().Exits(0)
	}
	types := func(line string) { // as Claude Code wraps it
		p.Command("bash", "-c", `. "$CLAUDE_ENV_FILE" && eval '`+line+`' && pwd -P >| /dev/null`).End().Exits(0)
	}
	const compacted = `"hook_event_name":"SessionStart","source":"compact"`

	p.Write("a/Vet", "") // this makes the folder a package, to the fake go
	p.Write("a/TestOne", "broken\n")
	p.Command(program, "install", "claude", "--auto").End().Exits(0)
	sends(`"hook_event_name":"SessionStart","source":"startup"`)
	sends(`"hook_event_name":"UserPromptSubmit","prompt":"Mend the first test"`)
	types("go test ./... | tail -n 1")
	sends(compacted).Says("Mend the first test", "FAILED c1", "TestOne")
	types(": >a/TestOne; go test ./...")
	sends(compacted).Says("FRESH c1")
	types("echo two >main.txt")
	sends(compacted).Says("STALE c1", "main.txt")
}
