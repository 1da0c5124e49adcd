package typed

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/devstate.git/receipt/git"
)

// unknown stands for a part of a word that only the shell can know.
const unknown = "${unknown}"

// A piece is a part of a word, after its variables have been put in.
type piece struct {
	text     string
	isQuoted bool
}

// fields expands words as the shell would: variables, the home folder and globs. isExact is false if any part
// of that is not known.
func (w *walker) fields(words []*syntax.Word, s *scope) (fields []string, isExact bool) {
	isExact = true
	for _, word := range words {
		pieces := w.pieces(word.Parts, s, false)
		text := nativePath(join(pieces))
		bare := join(slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool { return p.isQuoted }))
		// bash splits an unquoted variable at its spaces, and zsh does not.
		isExact = isExact && !strings.Contains(text, unknown) && !strings.ContainsAny(bare, " \t\n") && !hasBraces(bare)
		switch {
		case strings.Contains(bare, "**"):
			isExact = false
			fields = append(fields, text)
		case strings.ContainsAny(bare, "*?["):
			fields = append(fields, s.glob(text)...)
		case text != "" || slices.ContainsFunc(pieces, func(p piece) bool { return p.isQuoted }):
			fields = append(fields, text)
		}
	}
	return fields, isExact
}

func hasBraces(text string) bool {
	_, inside, opens := strings.Cut(strings.ReplaceAll(text, unknown, ""), "{")
	return opens && (strings.Contains(inside, ",") || strings.Contains(inside, ".."))
}

// word expands a word that is neither split nor a glob, such as the value of an assignment.
func (w *walker) word(word *syntax.Word, s *scope) (text string, isExact bool) {
	if word == nil {
		return "", true
	}
	text = nativePath(join(w.pieces(word.Parts, s, false)))
	return text, !strings.Contains(text, unknown)
}

func join(pieces []piece) string {
	var text strings.Builder
	for _, p := range pieces {
		text.WriteString(p.text)
	}
	return text.String()
}

func (w *walker) pieces(parts []syntax.WordPart, s *scope, isQuoted bool) (pieces []piece) {
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value
			if i == 0 && !isQuoted && (text == "~" || strings.HasPrefix(text, "~/")) {
				pieces = append(pieces, piece{cmp.Or(w.shell.home(), unknown), true})
				text = text[1:]
			}
			pieces = append(pieces, unescape(text, isQuoted)...)
		case *syntax.SglQuoted:
			if part.Dollar && strings.Contains(part.Value, `\`) {
				pieces = append(pieces, piece{unknown, true})
				break
			}
			pieces = append(pieces, piece{part.Value, true})
		case *syntax.DblQuoted:
			pieces = append(pieces, piece{join(w.pieces(part.Parts, s, true)), true})
		case *syntax.ParamExp:
			pieces = append(pieces, piece{w.parameter(part, s), isQuoted})
		case *syntax.CmdSubst:
			pieces = append(pieces, piece{w.substitution(part, s), true})
		default:
			pieces = append(pieces, piece{unknown, true})
		}
	}
	return pieces
}

// unescape takes the backslashes out of a literal text.
func unescape(text string, isQuoted bool) (pieces []piece) {
	for {
		before, after, found := strings.Cut(text, `\`)
		if !found || after == "" {
			return append(pieces, piece{text, isQuoted})
		}
		escaped := after[:1]
		switch {
		case escaped == "\n":
			escaped = ""
		case isQuoted && !strings.ContainsAny(escaped, "$`\"\\"):
			escaped = `\` + escaped
		}
		pieces = append(pieces, piece{before, isQuoted}, piece{escaped, true})
		text = after[1:]
	}
}

// parameter returns the value of a plain $NAME or ${NAME}. A variable that this process lacks may well be
// set in the shell, so it is not known.
func (w *walker) parameter(expansion *syntax.ParamExp, s *scope) string {
	name := strings.Trim(w.textOf(expansion), "${}")
	v, isSet := s.find(name)
	switch {
	case !syntax.ValidName(name):
	case isSet && v.isKnown:
		return v.value
	case isSet, name == "OLDPWD", s.hidesVariables && name != "HOME" && name != "PWD":
	case name != "PWD":
		return cmp.Or(w.shell.Getenv(name), unknown)
	case !s.isLost:
		return s.dir
	}
	return unknown
}

// substitution returns the output of the few commands by which agents name a folder.
func (w *walker) substitution(substitution *syntax.CmdSubst, s *scope) string {
	if len(substitution.Stmts) != 1 || s.isLost {
		return unknown
	}
	switch w.textOf(substitution.Stmts[0]) {
	case "pwd":
		return s.dir
	case "git rev-parse --show-toplevel":
		return cmp.Or(git.Top(s.dir), unknown)
	case "mktemp -d":
		return filepath.Join(os.TempDir(), "a folder that mktemp made") // which is in no project
	}
	return unknown
}

// glob returns the paths that a pattern matches in the scope's folder, or else the pattern.
func (s *scope) glob(pattern string) (paths []string) {
	matches, _ := filepath.Glob(s.resolve(pattern))
	for _, match := range matches {
		if strings.HasPrefix(filepath.Base(match), ".") && !strings.HasPrefix(filepath.Base(pattern), ".") {
			continue
		}
		if !filepath.IsAbs(pattern) {
			match, _ = filepath.Rel(s.dir, match)
		}
		if strings.HasPrefix(pattern, "./") {
			match = "./" + match
		}
		paths = append(paths, filepath.ToSlash(match))
	}
	if paths == nil {
		return []string{pattern}
	}
	return paths
}
