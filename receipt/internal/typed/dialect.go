package typed

import (
	"runtime"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// A Dialect is the language of an agent's shell, with the rule by which a line gets its exit code.
type Dialect string

// The dialects. Their values are stored.
const (
	// Posix is bash or zsh, and on Windows Git's bash.
	Posix Dialect = ""
	// PowerShell is version 7. The line's exit code may come from $? or from $LASTEXITCODE.
	PowerShell Dialect = "pwsh"
	// WindowsPowerShell is version 5.1, where a program's text on a redirected stderr makes $? false.
	WindowsPowerShell Dialect = "powershell"
	// WrappedPowerShell is either version under a host that exits with $LASTEXITCODE once a program has set it.
	WrappedPowerShell Dialect = "wrapped-pwsh"
	// Cmd is cmd.exe.
	Cmd Dialect = "cmd"
)

// DialectOf returns the dialect of a shell, given its name or its path.
func DialectOf(program string) Dialect {
	name := kit.ProgramName(program)
	if kit.Among("pwsh powershell cmd", name) {
		return Dialect(name)
	}
	return Posix
}

// IsPowerShell reports whether the dialect is any kind of PowerShell.
func (d Dialect) IsPowerShell() bool { return d != Posix && d != Cmd }

// program returns the name by which to start a PowerShell.
func (d Dialect) program() string {
	if d == PowerShell || runtime.GOOS != "windows" {
		return "pwsh"
	}
	return "powershell"
}

// running returns the command that has a shell run some statements.
func (d Dialect) running(statements []string) []string {
	if d.IsPowerShell() {
		return []string{d.program(), "-NoProfile", "-Command", strings.Join(statements, "; ")}
	}
	return []string{"bash", "-ec", strings.Join(statements, "; ")}
}
