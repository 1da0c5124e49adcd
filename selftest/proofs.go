package selftest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/review"
)

type proof struct {
	name, claim string
	run         func(*project)
	// obstacle, if set, says why the proof cannot run on this machine.
	obstacle string
}

func proofs(hasGit bool) []proof {
	noGit := ""
	if !hasGit {
		noGit = "Git is not installed"
	}
	return []proof{
		{"locks", "writers wait for each other and lose nothing; readers do not wait", proveLocks, ""},
		{"replacement", "a reader never sees half a state, and a damaged one is recovered", proveReplacement, ""},
		{"child process", "output and exit codes pass through and are recorded", proveChildProcess, ""},
		{"freshness", "a pass holds for exactly the bytes that it ran on", proveFreshness, ""},
		{"freshness in Git", "the same in a repository, where commits and ignored files change nothing", proveFreshnessInGit, noGit},
		{"size cap", "the compact status of a long session fits into 4,096 bytes", proveSizeCap, ""},
		{"hook", "a resumed agent is told the goal and the stale evidence", proveHook, ""},
		{"capture", "a check that an agent types is recorded, and a pipe does not hide its failure", proveCapture, obstacleToCapture()},
	}
}

const compactLimit = 4096

func proveLocks(p *project) {
	const writers = 6
	before := p.status().Generation
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	release, err := lock.Acquire(ctx, p.path(sessionDir+".writer.lock"))
	p.check(err)
	if err != nil {
		return
	}
	var waiting []func(int) string
	for i := range writers {
		waiting = append(waiting, p.start("", p.program, "note", fmt.Sprint("writer ", i)))
	}
	for range 3 { // the writers' chance to get past the lock
		p.require(p.status().Generation == before, "a write went through while another process held the lock")
	}
	release()
	for _, finish := range waiting {
		finish(0)
	}
	after := p.status()
	p.require(len(after.Notes) == writers && after.Generation == before+writers,
		"%d writers left %d notes in %d generations", writers, len(after.Notes), after.Generation-before)
}

func proveReplacement(p *project) {
	const writes = 5
	ctx, stopReading := context.WithCancel(p.ctx)
	torn := make(chan error)
	go func() { torn <- readUntilTorn(ctx, p.path(sessionDir+"current.json")) }()
	for i := range writes {
		p.run(0, "note", fmt.Sprint(i, strings.Repeat(" long", 1000)))
	}
	stopReading()
	p.check(<-torn)
	entries, err := os.ReadDir(p.path(sessionDir))
	p.check(err)
	for _, entry := range entries {
		p.require(!lock.IsTemporary(entry.Name()), "a write left %s behind", entry.Name())
	}
	p.write(sessionDir+"current.json", `{"format":`)
	p.run(1, "status")
	p.run(0, "recover")
	kept := len(p.status().Notes)
	p.require(kept == writes, "recover kept %d of %d notes", kept, writes)
}

func readUntilTorn(ctx context.Context, path string) error {
	for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
		data, err := lock.ReadFile(path)
		if err != nil {
			return err
		}
		if !json.Valid(data) {
			return fmt.Errorf("a reader saw a partial state of %d bytes", len(data))
		}
	}
	return nil
}

// pass records a passing check that runs devstate --version, and returns its output.
func (p *project) pass() string { return p.run(0, "verify", "--", p.program, "--version") }

func proveChildProcess(p *project) {
	version := strings.TrimSpace(p.run(0, "--version"))
	p.require(version != "" && strings.TrimSpace(p.pass()) == version, "the command's output did not pass through")
	var shown struct{ Data review.Run }
	p.decode("the receipt", p.run(0, "show", "--json"), &shown)
	p.require(strings.TrimSpace(shown.Data.Stdout) == version, "the command's output was not stored")
	p.run(127, "verify", "--", p.path("no-such-program"))
	p.run(2, "verify", "--", p.program, "--no-such-flag")
	p.expect("after exit code 2", model.Failed)
}

func proveFreshness(p *project) {
	p.pass()
	p.expect("after a pass", model.Fresh)
	p.run(0, "check")
	info, err := os.Stat(p.path("source.txt"))
	p.check(err)
	if err != nil {
		return
	}
	p.write("source.txt", "two\n")
	p.check(os.Chtimes(p.path("source.txt"), time.Time{}, info.ModTime()))
	p.expect("after an edit that kept size and time", model.Stale, "source.txt")
	p.run(1, "check")
	p.write("source.txt", "one\n")
	p.expect("after the edit was undone", model.Fresh)
	p.write("new.txt", "")
	p.expect("after a file was added", model.Stale, "new.txt")
}

func proveFreshnessInGit(p *project) {
	p.git("init", "-q")
	p.write(".gitignore", "*.log\n")
	proveFreshness(p)
	p.pass()
	p.git("add", "-A")
	p.git("-c", "user.name=selftest", "-c", "user.email=selftest@example.com", "-c", "maintenance.auto=false", "commit", "-q", "-m", "selftest")
	p.write("build.log", "ignored\n")
	p.expect("after a commit and an ignored file", model.Fresh)
}

func proveSizeCap(p *project) {
	long := strings.Repeat("界 🙂 wide ", 150)
	for i := range 4 {
		p.run(0, "add", fmt.Sprint("item-", i), long)
		p.run(0, "note", "--kind", "rule", fmt.Sprint(i, long))
	}
	p.require(len(p.run(0, "status", "--full")) > compactLimit, "the full status leaves something out")
	compact := p.run(0, "status", "--compact")
	p.require(len(compact) <= compactLimit, "the compact status has %d bytes", len(compact))
	p.require(utf8.ValidString(compact), "the compact status is not valid UTF-8")
	p.require(strings.Contains(compact, goal), "the compact status lacks the goal")
}

func proveHook(p *project) {
	p.pass()
	p.write("source.txt", "two\n")
	event, err := json.Marshal(map[string]string{"hook_event_name": "SessionStart", "source": "compact", "session_id": "local", "cwd": p.dir})
	p.check(err)
	var answer struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	p.decode("the hook's answer", p.start(string(event), p.program, "hook", "claude")(0), &answer)
	told := answer.HookSpecificOutput.AdditionalContext
	p.require(strings.Contains(told, goal) && strings.Contains(told, "STALE c1"), "the hook's answer lacks the goal or the stale check: %.300q", told)
	p.start("not JSON", p.program, "hook", "claude")(0) // any other code would disturb the host
}
