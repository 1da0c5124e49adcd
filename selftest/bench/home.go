//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// homeRows time hooks under a global install with many sessions stored, beside the same with one.
func (b *bench) homeRows() {
	const projects, sessionsInEach = 200, 10
	dir := b.tree(100)
	as := func(user, dir, line string) command {
		home := filepath.Join(b.dir, user)
		return in(dir, "env XDG_STATE_HOME="+home+" CLAUDE_CONFIG_DIR="+home+" CLAUDE_PID=7 devstate "+line)
	}
	for _, user := range []string{"busy", "new"} {
		b.run(as(user, dir, "install --global claude"))
		b.run(as(user, dir, "verify --session agent -- true").saying("FRESH"))
	}
	for project := range projects {
		other := dir
		if project > 0 {
			other = filepath.Join(b.dir, "projects", fmt.Sprint(project))
			check(os.MkdirAll(other, 0o700))
		}
		for session := range sessionsInEach {
			chat := fmt.Sprint("chat-", project, "-", session)
			b.run(as("busy", other, "note text --session "+chat))
			start := as("busy", other, "hook claude --global")
			start.stdin = fmt.Sprintf(`{"session_id":%q,"hook_event_name":"SessionStart"}`, chat)
			b.run(start)
		}
	}
	syscall.Sync()
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"} {
		busy, fresh := as("busy", dir, "hook claude --global --no-gate"), as("new", dir, "hook claude --global --no-gate")
		busy.stdin = fmt.Sprintf(`{"session_id":"agent","hook_event_name":%q,"source":"compact","prompt":"go on"}`, event)
		fresh.stdin = busy.stdin
		b.pair("the "+event+" hook, 2,000 sessions in 200 projects", busy, "with one", fresh, 1.2, 5*b.runs)
	}
}
