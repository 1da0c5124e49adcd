// Package view has all of devstate's wording and every remedy. It turns finished values
// into text, and goes by typed causes and codes, never by a sentence. Every function is pure: no
// clock, no disk, no terminal.
//
// Our own wording has no angle brackets, which some hosts turn into entities.
package view

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// A Style says how the reader's own devstate commands must look, and whether to use colour.
type Style struct {
	// Flags go into every command, such as --session where the shell will not find the id.
	Flags []string
	// WorkDir is the reader's folder, relative to the project. Empty is the project itself.
	WorkDir string
	// Project is the folder that commands must first go to, if they are for another project than the reader's.
	Project string
	// IsHandsFree means that the reader is an agent whose checks are recorded as it types them.
	IsHandsFree bool
	Color       bool
	// Dialect is the language of the reader's shell.
	Dialect receipt.Dialect
	// AvoidsAngles spells commands for a host that would turn their angle brackets into entities.
	AvoidsAngles bool
	// Now is the current time, for values that carry no time of their own.
	Now time.Time
}

// Command returns a devstate command that can be pasted into a shell.
func (s Style) Command(args ...string) string {
	return s.goingThere(s.join(slices.Concat([]string{"devstate"}, args[:1], s.Flags, args[1:])...))
}

// inSession returns the style for commands about another session, or this style if id is empty.
func (s Style) inSession(id string) Style {
	if id != "" {
		s.Flags = []string{"--session", id}
	}
	return s
}

// goingThere makes a line run in the style's project, and leave the reader's shell where it is.
func (s Style) goingThere(line string) string {
	if s.Project == "" {
		return line
	}
	return s.inFolder(s.Project, line)
}

// from returns a stored path as it is typed in the folder dir.
func from(dir, stored string) string {
	rel, err := filepath.Rel(filepath.FromSlash(cmp.Or(dir, ".")), filepath.FromSlash(stored))
	if err != nil {
		return stored
	}
	rel = filepath.ToSlash(rel)
	if strings.HasPrefix(rel, "-") {
		return "./" + rel
	}
	return rel
}

// repeated returns the flag once for each value.
func repeated(flag string, values []string) (flags []string) {
	for _, value := range values {
		flags = append(flags, flag, value)
	}
	return flags
}

// termFlags returns the flags of verify that give these terms.
func termFlags(t receipt.Terms, cwd string) []string {
	flags := slices.Concat(repeated("--only", t.Only), repeated("--also", t.Also), repeated("--ignore", t.Ignore), repeated("--rewrites", t.Rewrites))
	for _, path := range t.Artifacts {
		flags = append(flags, "--artifact", from(cwd, path))
	}
	if t.JUnit != "" {
		flags = append(flags, "--junit", from(cwd, t.JUnit))
	}
	for _, code := range t.OKExits {
		if code != 0 {
			flags = append(flags, "--ok-exit", strconv.Itoa(code))
		}
	}
	if t.TrustExit {
		flags = append(flags, "--trust-exit")
	}
	return flags
}

// The terminal's own colours, which suit light and dark themes alike.
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

func (s Style) paint(color, text string) string {
	if !s.Color || color == "" || text == "" {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

// running is shown in place of the verdict UNKNOWN of a live run.
const running model.Verdict = "RUNNING"

func (s Style) verdict(v model.Verdict) string {
	colors := map[model.Verdict]string{model.Failed: red, model.Stale: yellow, model.Unknown: yellow, model.Fresh: green, running: cyan}
	return s.paint(cmp.Or(colors[v], faint), string(v))
}

func shownVerdict(c judge.Check) model.Verdict {
	if c.Running {
		return running
	}
	return c.Verdict
}
