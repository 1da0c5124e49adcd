package view

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/shellword"
	"example.com/devstate.git/receipt"
)

// This file spells commands for the reader's shell. Each leaves that shell's folder and variables as they were,
// except in cmd, which restores the folder only after a success, and then clears the variables.

// stopOnFailure ends a line of PowerShell. Version 5.1 has no &&, and exit would close the reader's terminal.
const stopOnFailure = "if (!$?) { throw }"

// mayFail ends a command of PowerShell whose failure does not matter.
const mayFail = " -ErrorAction Ignore"

// join quotes and joins the words of a command.
func (s Style) join(words ...string) string {
	switch {
	case s.Dialect.IsPowerShell():
		return shellword.JoinForPowerShell(words, s.Dialect == receipt.WindowsPowerShell)
	case s.Dialect == receipt.Cmd:
		return shellword.JoinForCmd(words)
	case s.AvoidsAngles:
		return shellword.JoinWithoutAngles(words)
	}
	return shellword.Join(words)
}

// inTurn runs commands in order, and stops at the first failure.
func (s Style) inTurn(commands ...string) string {
	if !s.Dialect.IsPowerShell() {
		return strings.Join(commands, " && ")
	}
	var statements []string
	for i, command := range commands {
		statements = append(statements, command)
		needsStop := !strings.HasSuffix(command, "}") && !strings.HasSuffix(command, mayFail) // a block has its own
		if needsStop && i < len(commands)-1 {
			statements = append(statements, stopOnFailure)
		}
	}
	return strings.Join(statements, "; ")
}

// thenAlways runs a line of PowerShell and then, even after a failure, a statement that tidies up.
func (s Style) thenAlways(line, tidying string) string {
	return "try { " + strings.TrimSuffix(s.inTurn(line, ""), "; ") + " } finally { " + tidying + " }"
}

// inFolder runs a line in another folder.
func (s Style) inFolder(dir, line string) string {
	switch {
	case s.Dialect.IsPowerShell():
		return "Push-Location -LiteralPath " + shellword.PowerShellString(dir) + " -ErrorAction Stop; " + s.thenAlways(line, "Pop-Location")
	case s.Dialect == receipt.Cmd:
		return s.inTurn(s.join("pushd", strings.ReplaceAll(dir, "/", `\`)), line, "popd")
	}
	return "(" + s.join("cd", dir) + " && " + line + ")"
}

// withVariables runs a command with some variables set, each given as NAME=value, and with others unset.
func (s Style) withVariables(set, unset []string, command string) string {
	switch {
	case len(set)+len(unset) == 0:
		return command
	case s.Dialect.IsPowerShell():
		return s.withVariablesOfPowerShell(set, unset, command)
	case s.Dialect == receipt.Cmd:
		var before, after []string
		for _, variable := range slices.Concat(unset, set) {
			name, value, _ := strings.Cut(variable, "=")
			before = append(before, "set "+shellword.InQuotesForCmd(name+"="+value))
			after = append(after, "set "+shellword.InQuotesForCmd(name+"="))
		}
		return s.inTurn(slices.Concat(before, []string{command}, after)...)
	}
	var prefix strings.Builder
	if len(unset) > 0 {
		prefix.WriteString("env ")
	}
	for _, name := range unset {
		prefix.WriteString("-u " + shellword.Quote(name) + " ")
	}
	for _, variable := range set {
		name, value, _ := strings.Cut(variable, "=")
		prefix.WriteString(shellword.Quote(name) + "=" + s.join(value) + " ")
	}
	return prefix.String() + command
}

func (s Style) withVariablesOfPowerShell(set, unset []string, command string) string {
	var before, after []string
	for i, variable := range slices.Concat(unset, set) {
		name, value, hasValue := strings.Cut(variable, "=")
		target, saved, wanted := "$env:"+name, fmt.Sprint("$was", i+1), "$null"
		if odd := regexp.MustCompile(`\W`); odd.MatchString(name) {
			target = "${env:" + odd.ReplaceAllString(name, "`$0") + "}"
		}
		if hasValue {
			wanted = shellword.PowerShellString(value)
		}
		before = append(before, saved+"="+target, target+"="+wanted)
		after = append(after, target+"="+saved)
	}
	return strings.Join(before, "; ") + "; " + s.thenAlways(command, strings.Join(after, "; "))
}

// afterSourcing runs a command after sourcing some files. Only a POSIX shell can keep their variables from later commands.
func (s Style) afterSourcing(files []string, command string) string {
	var commands []string
	for _, file := range files {
		file = from(s.WorkDir, file)
		if !strings.Contains(file, "/") {
			file = "./" + file // or the shell would search the PATH
		}
		commands = append(commands, s.join(".", file))
	}
	line := s.inTurn(append(commands, command)...)
	if files == nil || s.Dialect != receipt.Posix {
		return line
	}
	return "(" + line + ")"
}

// touching gives a new time to those of some files that exist.
func (s Style) touching(files []string) string {
	if s.Dialect == receipt.Posix {
		return s.join(slices.Concat([]string{"touch", "-c", "--"}, files)...)
	}
	quoted := make([]string, len(files))
	for i, file := range files {
		quoted[i] = shellword.PowerShellString(file)
	}
	line := "Set-ItemProperty -LiteralPath " + strings.Join(quoted, ",") + " -Name LastWriteTime -Value (Get-Date)" + mayFail
	if s.Dialect == receipt.Cmd {
		return s.join("powershell", "-NoProfile", "-Command", line)
	}
	return line
}
