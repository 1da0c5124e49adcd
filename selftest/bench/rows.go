//go:build linux

package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	gitStatus = "git status --porcelain -uall"
	status    = "devstate status --compact"
	verify    = "devstate verify -- true"
)

// verified gives a repository a session with one FRESH check.
func (b *bench) verified(dir string) string {
	b.run(in(dir, "devstate init"))
	b.run(in(dir, verify).saying("FRESH"))
	return dir
}

// statusTargets are the highest allowed ratios to Git. They are higher for a small tree, where start-up weighs more.
type statusTargets struct{ unchanged, edited, added, reindexed float64 }

func (b *bench) statusRows(dir, tree string, targets statusTargets) {
	b.verified(dir)
	beside, git := "`"+gitStatus+"`", in(dir, gitStatus)
	peak := b.pair("`status --compact`, "+tree+", nothing changed", in(dir, status).saying("1 check FRESH"), beside, git, targets.unchanged, b.runs)
	listed := strings.Fields(string(must(exec.Command("sh", "-c", `git -C "$0" ls-files '*.go' | sed -n 5000p`, dir).Output())))[0]
	appendLine(dir, listed)
	peak = max(peak, b.pair("the same after one edit", in(dir, status).saying("changed since: "+listed), "the same", git, targets.edited, b.runs))
	b.run(in(dir, "git checkout -q "+listed))
	b.settle(dir)
	b.settle(dir) // the first has rewritten Git's index
	b.run(in(dir, verify))
	appendLine(dir, listed+".new")
	peak = max(peak, b.pair("the same after one new file", in(dir, status).saying("changed since: "+listed+".new"), "the same", git, targets.added, b.runs))
	b.run(in(dir, "git update-index --force-write-index"))
	peak = max(peak, b.pair("the same once Git has rewritten its index", in(dir, status).saying("1 check STALE"), "the same", git, targets.reindexed, b.runs))
	sizeRow("peak memory of those four", peak, 64)
}

func (b *bench) realTreeRows() {
	dir := b.goSource()
	files := must(exec.Command("git", "-C", dir, "ls-files").Output())
	b.statusRows(dir, "Go's source, "+count(strings.Count(string(files), "\n"))+" files", statusTargets{0.8, 0.8, 0.9, 1})
}

func (b *bench) snapshotsRow() {
	dir := b.tree(b.files)
	b.run(in(dir, "devstate init --session many"))
	for i := range 20 {
		appendLine(dir, generatedFile(i*b.files/20))
		b.run(in(dir, fmt.Sprint("devstate verify --session many -- true ", i)))
	}
	b.settle(dir)
	b.verified(dir)
	b.pair("`status --compact`, 20 checks on 20 snapshots", in(dir, status+" --session many").saying("19 checks STALE"),
		"with one check", in(dir, status).saying("1 check FRESH"), 1.5, b.runs)
}

func (b *bench) verifyRows() {
	dir := b.verified(b.tree(b.files))
	peak := b.pair("`verify -- true`, "+count(b.files)+" files, warm", in(dir, verify).saying("FRESH"), "`git status`", in(dir, "git status"), 1.12, b.runs)
	captured := b.agentShell(dir, `sh -n .gitignore`)
	b.run(in(dir, "devstate install --auto droid"))
	b.settle(dir)
	peak = max(peak, b.pair("a check under a shell function on the same, with the start of that shell", captured, "the same", in(dir, "git status"), 1.12, b.runs))
	b.run(in(dir, "devstate status --session agent").saying("1 check FRESH"))
	b.run(in(dir, "devstate uninstall"))
	first := in(dir, verify).saying("FRESH")
	first.before = func() { check(os.RemoveAll(filepath.Join(dir, "DEV_STATE", "cache"))) }
	peak = max(peak, b.pair("the first `verify -- true`, no cache", first,
		"`git ls-files -z \\| xargs -0 sha256sum`", shell(dir, "git ls-files -z | xargs -0 sha256sum >/dev/null"), 0.7, min(b.runs, 5)))
	sizeRow("peak memory of those three", peak, 64)
}

func (b *bench) smallRows() {
	dir := b.verified(b.tree(100))
	for i := range 20 {
		b.run(in(dir, fmt.Sprintf("devstate add item%d Summary -- true", i)))
	}
	version := in(dir, "devstate --version")
	b.pair("`status --compact`, 20 items, 100 files", in(dir, status).saying("1 check FRESH"), "`devstate --version`", version, 1.3, 10*b.runs)
	hook := in(dir, "devstate hook claude").saying("1 check FRESH")
	hook.stdin = fmt.Sprintf(`{"session_id":"local","hook_event_name":"SessionStart","source":"compact","cwd":%q}`, dir)
	b.pair("the SessionStart hook, on the same", hook, "the same", version, 1.5, 10*b.runs)
}

// agentShell returns a command that runs a line in a shell which reads devstate's script at its start.
func (b *bench) agentShell(dir, line string) command {
	script := filepath.Join(b.dir, "script")
	b.run(shell(dir, "devstate shell-init >"+script))
	return command{dir: dir, argv: []string{"env", "CLAUDE_CODE_SESSION_ID=agent", "BASH_ENV=" + script, "bash", "-c", line}}
}

// captureRows time all that install adds to a call of Claude Code's shell: a hook before, the script in the
// shell, and a hook after. The host's own shells are started on both sides of the pair.
func (b *bench) captureRows() {
	dir := b.tree(100)
	b.run(in(dir, "devstate install --auto claude"))
	b.run(shell(dir, "devstate shell-init >"+filepath.Join(b.dir, "script")))
	const line = "git --version; echo web/cart_test.go"
	hook := func(event string) string {
		return fmt.Sprintf(`devstate hook claude <<<'{"hook_event_name":%q,"session_id":"agent","cwd":%q,"tool_name":"Bash","tool_use_id":"c1",`+
			`"tool_input":{"command":%q},"tool_response":{"stdout":"text"}}'`, event, dir, line)
	}
	call := func(before, script, after string) command {
		text := script + "\n: && eval '" + line + "' && pwd -P >|/dev/null"
		return command{dir: dir, argv: []string{"bash", "-c", before + `; CLAUDE_CODE_SESSION_ID=agent bash -c "$0"; ` + after + "; :", text}}.saying("cart")
	}
	with := call(hook("PreToolUse"), ". "+filepath.Join(b.dir, "script"), hook("PostToolUse"))
	b.addedCost("what `install` adds to a shell call without a check", with, call(":", ":", ":"), call("devstate --version", ":", ":"), 2.3, 10*b.runs)
	b.run(in(dir, "devstate uninstall"))
}

func (b *bench) receiptsRows() {
	dir := b.tree(100)
	for session, receipts := range map[string]int{"long": 10_000, "short": 10} {
		b.run(in(dir, "devstate init --session "+session))
		for range receipts {
			b.run(in(dir, "devstate verify --session "+session+" -- echo output"))
		}
	}
	syscall.Sync()
	for _, line := range []string{"status", "note text"} {
		b.pair("`"+strings.Fields(line)[0]+"` after 10,000 receipts", in(dir, "devstate "+line+" --session long"),
			"after 10", in(dir, "devstate "+line+" --session short"), 1.2, 5*b.runs)
	}
}

func (b *bench) scaleRow() {
	large, small := b.verified(b.tree(b.files)), b.verified(b.tree(b.files/10))
	b.pair("`status` on "+count(b.files)+" files", in(large, "devstate status").saying("FRESH"),
		"on "+count(b.files/10), in(small, "devstate status").saying("FRESH"), 10, b.runs)
}

func (b *bench) outputRows() {
	dir, source := b.verified(b.tree(100)), "cat "+b.testOutput()
	peak := b.pair("1 GiB of `go test -v` output through `verify`", shell(dir, "devstate verify -- "+source+" >/dev/null").saying("tests ok"),
		"through `cat`", shell(dir, source+" | cat >/dev/null"), 5, min(b.runs, 5))
	sizeRow("peak memory of that", peak, 64)
}

func (b *bench) diskRow() {
	dir := b.tree(b.files)
	b.run(in(dir, "devstate init"))
	for i := range 200 {
		b.run(in(dir, verify).saying("FRESH"))
		appendLine(dir, generatedFile(i*b.files/200))
	}
	var used int64
	check(filepath.WalkDir(filepath.Join(dir, "DEV_STATE"), func(_ string, d fs.DirEntry, err error) error {
		used += must(d.Info()).Sys().(*syscall.Stat_t).Blocks * 512
		return err
	}))
	sizeRow("all of `DEV_STATE/` after 200 verifies of "+count(b.files)+" files, an edit between each", used, 30)
}
