//go:build linux

package main

import (
	"fmt"
	"path/filepath"
	"syscall"
)

// usualHistory is how many earlier chats a branch has, and how many turns the present chat has had.
// Each turn is a prompt, an edit, a check and a stop.
const usualHistory = 20

// historyRows time what runs all day, with ten times the usual history beside the usual one.
func (b *bench) historyRows() {
	long, usual := b.projectWithHistory(10*usualHistory), b.projectWithHistory(usualHistory)
	syscall.Sync()
	line := func(dir string) command { return in(dir, "devstate status --line").saying("FRESH") }
	b.pair("`status --line`, usual history", line(usual), "`devstate --version`", in(usual, "devstate --version"), 1.6, 10*b.runs)
	compare := func(name string, commandIn func(dir string) command) {
		peak := b.pair(name+", ten times the usual history", commandIn(long), "usual history", commandIn(usual), 1.5, 5*b.runs)
		sizeRow("its peak memory", peak, 32)
	}
	compare("`status --line`", line)
	for _, event := range []string{"Stop", "SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"} {
		compare("the "+event+" hook", func(dir string) command { return hookEvent(dir, "agent", event) })
	}
}

func (b *bench) projectWithHistory(length int) string {
	dir := b.repository(fmt.Sprint("history-", length), generate(100))
	b.run(in(dir, "devstate install --auto claude"))
	b.run(shell(dir, `printf 'test:\n\t@true\n' >Makefile; git add -A; git commit --allow-empty -qm Hooks; git checkout -qB feature`))
	turn := func(chat string) {
		b.run(hookEvent(dir, chat, "UserPromptSubmit"))
		appendLine(dir, generatedFile(0))
		b.run(in(dir, "devstate verify --session "+sessionOf(dir, chat)+" -- make test"))
		b.run(hookEvent(dir, chat, "Stop"))
	}
	for i := range length {
		turn(fmt.Sprint("chat-", i))
	}
	for range length - 1 {
		turn("agent")
	}
	b.settle(dir)
	turn("agent")
	return dir
}

// sessionOf keeps the projects apart, since one chat may work in several.
func sessionOf(dir, chat string) string { return filepath.Base(dir) + "-" + chat }

// hookEvent returns a hook of Claude Code. The event has the fields of every kind, and its shell call is no check.
func hookEvent(dir, chat, name string) command {
	hook := in(dir, "devstate hook claude")
	hook.stdin = fmt.Sprintf(`{"session_id":%q,"hook_event_name":%q,"cwd":%q,"source":"compact","prompt":"Add the next flag, and run the tests.",`+
		`"tool_name":"Bash","tool_use_id":"c1","tool_input":{"command":"ls"},"tool_response":{"stdout":"text"}}`, sessionOf(dir, chat), name, dir)
	return hook
}
