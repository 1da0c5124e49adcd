package view

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
)

// A Style says how the reader's own devstate commands must look, and whether to use colour.
type Style struct {
	// Flags go into every command, such as --session where the shell will not find the id.
	Flags []string
	// WorkDir is the reader's folder, relative to the project. Empty is the project itself.
	WorkDir string
	Color   bool
}

// Command returns a devstate command that can be pasted into a shell.
func (s Style) Command(args ...string) string {
	return quoteAll(slices.Concat([]string{"devstate"}, args[:1], s.Flags, args[1:]))
}

func quoteAll(argv []string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		words[i] = quote(arg)
	}
	return strings.Join(words, " ")
}

// quote prefers the forms that mean the same in PowerShell as in a POSIX shell.
func quote(word string) string {
	needsQuotes := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:=+%", r)
	}
	switch {
	case !utf8.ValidString(word) || strings.ContainsFunc(word, dangerous):
		quoted, _ := syntax.Quote(strings.ReplaceAll(word, "\x00", ""), syntax.LangBash)
		return OneLine(quoted)
	case word != "" && word[0] != '=' && !strings.ContainsFunc(word, needsQuotes):
		return word
	case strings.Contains(word, "'") && !strings.ContainsAny(word, "\"$`\\!"):
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// from returns a stored path as it is typed in the folder dir.
func from(dir, stored string) string {
	rel, err := filepath.Rel(filepath.FromSlash(cmp.Or(dir, ".")), filepath.FromSlash(stored))
	if err != nil {
		return stored
	}
	if rel = filepath.ToSlash(rel); strings.HasPrefix(rel, "-") {
		return "./" + rel
	}
	return rel
}

// verify returns the command that runs argv as c runs, for the same items.
func (s Style) verify(c state.Check, itemIDs, flags, argv []string) string {
	args := []string{"verify"}
	for _, id := range itemIDs {
		args = append(args, "--item", id)
	}
	if len(itemIDs) == 0 {
		args = append(args, "--no-item")
	}
	if c.Cwd != "." || cmp.Or(s.WorkDir, ".") != "." {
		args = append(args, "--cwd", c.Cwd)
	}
	return s.Command(slices.Concat(args, flags, []string{"--"}, argv)...)
}

// termFlags spells terms as verify takes them.
func termFlags(t receipt.Terms, cwd string) []string {
	var flags []string
	add := func(flag string, values ...string) {
		for _, value := range values {
			flags = append(flags, flag, value)
		}
	}
	add("--only", t.Only...)
	add("--also", t.Also...)
	add("--ignore", t.Ignore...)
	for _, path := range t.Artifacts {
		add("--artifact", from(cwd, path))
	}
	if t.JUnit != "" {
		add("--junit", from(cwd, t.JUnit))
	}
	for _, code := range t.OKExits {
		if code != 0 {
			add("--ok-exit", strconv.Itoa(code))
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
	if !s.Color || text == "" {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

// running is shown in place of the verdict UNKNOWN of a live run.
const running state.Verdict = "RUNNING"

func (s Style) verdict(v state.Verdict) string {
	colors := map[state.Verdict]string{state.Failed: red, state.Stale: yellow, state.Unknown: yellow, state.Fresh: green, running: cyan}
	return s.paint(cmp.Or(colors[v], faint), string(v))
}

func shownVerdict(c state.Check) state.Verdict {
	if c.Running {
		return running
	}
	return c.Verdict
}
