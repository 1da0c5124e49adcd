package receipt

import (
	"slices"

	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/testfile"
	"example.com/devstate.git/receipt/internal/typed"
)

// The types by which other packages read a line that an agent has typed into its shell.
type (
	// A Line is the commands of such a line.
	Line = typed.Line
	// A Step is one of those commands.
	Step = typed.Step
	// A Shell is the state in which a line begins.
	Shell = typed.Shell
	// A Dialect is the language of a shell.
	Dialect = typed.Dialect
	// A Report is what the agent's host says of a line that has ended.
	Report = typed.Report
	// An Outcome is what a report says of one check.
	Outcome = typed.Outcome
	// A Capture is a run that a shell function has recorded.
	Capture = typed.Capture
)

// The dialects.
const (
	Posix             = typed.Posix
	PowerShell        = typed.PowerShell
	WindowsPowerShell = typed.WindowsPowerShell
	WrappedPowerShell = typed.WrappedPowerShell
	Cmd               = typed.Cmd
)

// DialectOf returns the dialect of a shell, given its name or its path.
func DialectOf(program string) Dialect { return typed.DialectOf(program) }

// ReadLine reads a line that is typed into a shell. It runs nothing.
func ReadLine(text string, shell Shell) *Line { return typed.Read(text, shell) }

// AgentsLine returns the agent's own line from all the text that its host has given to the shell.
func AgentsLine(text string) string { return typed.Unwrap(text) }

// CheckHints returns two regular expressions that nearly every line with a check matches, and few others.
func CheckHints() (program, purpose string) { return command.Hints() }

// MayHideCheck reports whether a line runs a program that is not known, and so may have been a check after all.
func MayHideCheck(line *Line) bool {
	const everyday = `: [ awk cat cd chmod cp cut date devstate diff echo export false find gh git grep head jq ln ls mkdir mv nl
		patch apply_patch printf pwd rg rm rmdir sed sleep sort stat tail tee test touch tr tree true uniq wc which`
	return slices.ContainsFunc(line.Steps, func(step *Step) bool { return !step.IsCheck && !kit.Among(everyday, step.Program()) })
}

// IsProse reports whether a file is documentation, going by its name.
func IsProse(file string) bool { return testfile.RoleOf(file) == testfile.Prose }
