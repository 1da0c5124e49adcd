package install

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"example.com/devstate.git/cmd/internal/capture"
	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/shellword"
	"example.com/devstate.git/lock"
)

// Program says how settings should name the running binary. Teams commit their settings,
// so it prefers the bare name, which holds on every machine, to the absolute path.
func Program() (string, error) {
	self, err := capture.Binary()
	if err != nil {
		return "", err
	}
	if found, err := exec.LookPath(host.ProgramOnPath); err == nil && lock.SameFile(found, self) {
		return host.ProgramOnPath, nil
	}
	return self, nil
}

// A guard ends a hook's line, so that it succeeds for a teammate who has no devstate. Settings are shared between
// systems, so each guard is valid both in a POSIX shell and in one of Windows's.
const (
	guardForPowerShell = "; exit 0"
	guardForCmd        = " || exit 0"
)

// hookCommand returns the line that the host hands to its shell.
func hookCommand(h host.Host, program string, isLenient bool) string {
	command := bareCommand(h, program)
	if isLenient {
		command += lenientFlag
	}
	if h.WindowsShell == host.Cmd {
		return command + guardForCmd
	}
	return command + guardForPowerShell
}

const lenientFlag = " --" + host.LenientFlag

// withoutGuard returns a hook's line without its guard, and without its flag.
func withoutGuard(line string) string {
	line = strings.TrimSuffix(strings.TrimSuffix(line, guardForPowerShell), guardForCmd)
	return strings.TrimSuffix(line, lenientFlag)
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
	}
	return `"` + program + `"` // cmd and Git's bash agree on this
}

// programOf returns the program of a line that bareCommand has written. ok is false for any other line.
func programOf(h host.Host, line string) (program string, ok bool) {
	program = strings.Trim(strings.TrimPrefix(strings.TrimSuffix(line, " hook "+h.Name), "& "), `'"`)
	program = strings.NewReplacer(`'\''`, "'", "''", "'").Replace(program)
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
