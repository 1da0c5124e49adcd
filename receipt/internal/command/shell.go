package command

import (
	"slices"

	"example.com/devstate.git/receipt/internal/shell"
)

// readShellScript reports whether the words give a shell a -c script, and if so reads that.
func (l *Line) readShellScript(words []string) bool {
	script, isScript := shell.Outline(words)
	if !isScript {
		return false
	}
	commands := slices.DeleteFunc(script.Commands, isDecoration)
	if script.Plain && l.readSoleCommand(commands) {
		return true
	}
	l.wraps = true
	for _, argv := range commands {
		if argv[0] == "cd" {
			continue
		}
		inner := Read(argv, l.Folder)
		l.take(meaning{kind: inner.Kind, builds: inner.Builds, readsProse: inner.ReadsProse})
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

// isDecoration reports a command that bears on no other's work.
func isDecoration(argv []string) bool {
	return among("set echo printf true : tail head cat tee", argv[0])
}
