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
		home := filepath.Join(b.home(), user)
		return in(dir, "env XDG_STATE_HOME="+home+" CLAUDE_CONFIG_DIR="+home+" devstate "+line)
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

// wordsRows time hooks in a chat with many prompts, beside one with few.
func (b *bench) wordsRows() {
	dir := b.tree(100)
	b.run(in(dir, "devstate install --auto claude"))
	event := func(chat, name, prompt string) command {
		hook := in(dir, "devstate hook claude")
		hook.stdin = fmt.Sprintf(`{"session_id":%q,"hook_event_name":%q,"source":"compact","prompt":%q}`, chat, name, prompt)
		return hook
	}
	for chat, prompts := range map[string]int{"long": 2000, "short": 10} {
		for i := range prompts {
			b.run(event(chat, "UserPromptSubmit", fmt.Sprintf("Add the flag number %d with its help text. Do not change the others, and run the tests.", i)))
		}
		b.run(in(dir, "devstate verify --session "+chat+" -- true"))
	}
	syscall.Sync()
	for _, name := range []string{"SessionStart", "UserPromptSubmit"} {
		b.pair("the "+name+" hook, after 2,000 prompts", event("long", name, "Now the tests"), "after 10", event("short", name, "Now the tests"), 1.3, 5*b.runs)
	}
	b.run(in(dir, "devstate uninstall"))
}
