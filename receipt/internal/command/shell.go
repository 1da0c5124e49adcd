package command

import (
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/shell"
)

// readShellScript reports whether the words give a shell a -c script, and if so reads that.
func (l *Line) readShellScript(words []string) bool {
	script, isScript := shell.Outline(words)
	if !isScript {
		script.Commands, script.Plain = outlineForWindows(words)
	}
	if !isScript && script.Commands == nil {
		return false
	}
	l.inScript = true
	commands := slices.DeleteFunc(script.Commands, isDecoration)
	if script.Plain && l.readSoleCommand(commands) {
		return true
	}
	l.wraps = true
	l.commands = nil
	l.followOnlyCd(commands)
	for _, argv := range commands {
		if argv[0] == "cd" {
			continue
		}
		inner := Read(argv, l.Folder)
		l.commands = append(l.commands, inner.commands...)
		l.take(meaning{kind: inner.Kind, builds: inner.Builds, readsProse: inner.ReadsProse})
		l.RunsElsewhere = l.RunsElsewhere || inner.RunsElsewhere && inner.Kind != ""
		l.LoadsVariables = l.LoadsVariables || inner.LoadsVariables
		l.ListsFaults = l.ListsFaults || inner.ListsFaults && inner.Kind != ""
	}
	return true
}

// readSoleCommand reads a script such as "cd api && go test | tail" as the one command that it is.
func (l *Line) readSoleCommand(commands [][]string) bool {
	if len(commands) == 2 && len(commands[0]) == 2 && commands[0][0] == "cd" {
		l.Folder = l.resolve(commands[0][1])
		commands = commands[1:]
	}
	if len(commands) != 1 {
		return false
	}
	l.argv = commands[0]
	l.read(commands[0])
	l.unselective = nil
	return true
}

// followOnlyCd moves the line to the folder that a script enters first and never leaves.
func (l *Line) followOnlyCd(commands [][]string) {
	isCd := func(argv []string) bool { return argv[0] == "cd" }
	if len(commands) < 2 || !isCd(commands[0]) || slices.ContainsFunc(commands[1:], isCd) {
		return
	}
	if len(commands[0]) == 2 && !strings.ContainsAny(commands[0][1], "$~*") {
		l.Folder = l.resolve(commands[0][1])
	}
}

// isDecoration reports a command that bears on no other's work.
func isDecoration(argv []string) bool {
	return kit.Among("set echo printf true : tail head cat tee", argv[0])
}
