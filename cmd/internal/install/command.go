package install

import (
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/shellword"
)

// chooseProgram says how the settings should name the running binary.
//
// Teams commit a project's settings, so those get the bare name, which holds on every machine. They keep a path
// that they have already only while that is all that makes them work. The user's settings get the path, since
// a host that was not started from a terminal has another PATH.
func (u *setup) chooseProgram() string {
	hasPath := slices.ContainsFunc(u.target.ours, func(e entry) bool { return withoutGuard(e.command) == bareCommand(u.host, u.binary) })
	if u.isGlobal || hasPath && !isOnPath() {
		return u.binary
	}
	return host.ProgramOnPath
}

// A guard ends a hook's line, so that it succeeds for a teammate who has no devstate. Settings are shared between
// systems, so each guard is valid both in a POSIX shell and in one of Windows's.
const (
	guardForPowerShell = "; exit 0"
	guardForCmd        = " || exit 0"
)

// hookCommand returns the line that the host hands to its shell.
func (u *setup) hookCommand(isLenient bool) string {
	command := bareCommand(u.host, u.program)
	if u.isGlobal {
		command += globalFlag
	}
	if isLenient {
		command += lenientFlag
	}
	if u.host.WindowsShell == host.Cmd {
		return command + guardForCmd
	}
	return command + guardForPowerShell
}

const (
	globalFlag  = " --" + host.GlobalFlag
	lenientFlag = " --" + host.LenientFlag
)

// withoutGuard returns a hook's line without its guard, and without its flags.
func withoutGuard(line string) string {
	line = strings.TrimSuffix(strings.TrimSuffix(line, guardForPowerShell), guardForCmd)
	return strings.TrimSuffix(strings.TrimSuffix(line, lenientFlag), globalFlag)
}

// bareCommand returns the hook's line without its guard, as release 1 wrote it.
func bareCommand(h host.Host, program string) string {
	return quote(h, filepath.ToSlash(program), runtime.GOOS) + " hook " + h.Name
}

func quote(h host.Host, program, goos string) string {
	switch {
	case regexp.MustCompile(`^[\w./:+-]+$`).MatchString(program):
		return program
	case goos != "windows":
		return shellword.Single(program)
	case h.WindowsShell == host.PowerShell:
		return "& '" + strings.ReplaceAll(program, "'", "''") + "'"
	case h.WindowsShell == host.Cmd:
		return `"` + program + `"`
	}
	// The host uses PowerShell where it has no bash. There a line must not begin with a quote, and both shells
	// take quotes within a word.
	if strings.ContainsAny(program, "$`“”„") {
		return program[:1] + "'" + strings.ReplaceAll(program[1:], "'", `'"'"'`) + "'"
	}
	start := regexp.MustCompile(`^(\w:)?/*`).FindString(program)
	return start + `"` + program[len(start):] + `"`
}

// programOf returns the program of a line that bareCommand has written. ok is false for any other line.
func programOf(h host.Host, line string) (program string, ok bool) {
	word := strings.TrimPrefix(strings.TrimSuffix(line, " hook "+h.Name), "& ")
	quoted := regexp.MustCompile(`'(?:[^']|'')*'|"[^"]*"|\\'`)
	program = quoted.ReplaceAllStringFunc(word, func(part string) string {
		if part == `\'` {
			return "'"
		}
		return strings.ReplaceAll(part[1:len(part)-1], part[:1]+part[:1], part[:1])
	})
	return program, bareCommand(h, program) == line
}

// callsOurHook reports whether a line does nothing but call some devstate binary's hook for this host.
// A line that does more is the user's own, even if it mentions us.
func callsOurHook(h host.Host, line string) bool {
	const word = `(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;&|])+`
	match := regexp.MustCompile(`^\s*(?:& )?(` + word + `)\s+hook\s+` + h.Name + `\s*$`).FindStringSubmatch(withoutGuard(line))
	return match != nil && isDevstate(match[1])
}

func isDevstate(program string) bool {
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	return strings.Contains(strings.ToLower(name), host.ProgramOnPath)
}
