package host

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// ProgramOnPath is how settings name devstate when PATH leads to it.
const ProgramOnPath = "devstate"

// Program says how settings should name the running binary. Teams commit their settings,
// so it prefers the bare name, which holds on every machine, to the absolute path.
func Program() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if found, err := exec.LookPath(ProgramOnPath); err == nil && sameFile(found, self) {
		return ProgramOnPath, nil
	}
	return self, nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// hookCommand is the line that the host hands to its shell.
func (h Host) hookCommand(program string) string {
	return h.quote(filepath.ToSlash(program), runtime.GOOS) + " hook " + h.Name
}

func (h Host) quote(program, goos string) string {
	switch {
	case regexp.MustCompile(`^[\w./:+-]+$`).MatchString(program):
		return program
	case goos != "windows":
		return quotePOSIX(program)
	case h.UsesPowerShell:
		return "& '" + strings.ReplaceAll(program, "'", "''") + "'"
	}
	return `"` + program + `"` // cmd and Git's bash agree on this
}

func quotePOSIX(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// programOf undoes hookCommand. It fails for a line that is spelt in any other way.
func (h Host) programOf(line string) (program string, ok bool) {
	program = strings.Trim(strings.TrimPrefix(strings.TrimSuffix(line, " hook "+h.Name), "& "), `'"`)
	program = strings.NewReplacer(`'\''`, "'", "''", "'").Replace(program)
	return program, h.hookCommand(program) == line
}

// callsOurHook recognises a line that does nothing but call some devstate binary's hook for this host.
// A line that does more is the user's own, even if it mentions us.
func (h Host) callsOurHook(line string) bool {
	const word = `(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;&|])+`
	match := regexp.MustCompile(`^\s*(?:& )?(` + word + `)\s+hook\s+` + h.Name + `\s*$`).FindStringSubmatch(line)
	if match == nil {
		return false
	}
	name := match[1][strings.LastIndexAny(match[1], `/\`)+1:]
	return strings.Contains(strings.ToLower(name), ProgramOnPath)
}
