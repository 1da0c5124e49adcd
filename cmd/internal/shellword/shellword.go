// Package shellword spells words for a shell.
package shellword

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"example.com/devstate.git/cmd/internal/view/plain"
)

// Single puts a word in single quotes, within which a POSIX shell changes nothing.
func Single(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// Quote spells a word for a reader to paste. It stays on one line, and prefers the forms that mean
// the same in PowerShell as in a POSIX shell.
func Quote(word string) string {
	switch {
	case !utf8.ValidString(word) || strings.ContainsFunc(word, plain.Dangerous):
		quoted, _ := syntax.Quote(strings.ReplaceAll(word, "\x00", ""), syntax.LangBash) // only a NUL cannot be quoted
		return plain.OneLine(quoted)
	case word != "" && word[0] != '=' && !strings.ContainsFunc(word, needsQuotes):
		return word
	case strings.Contains(word, "'") && !strings.ContainsAny(word, "\"$`\\!"):
		return `"` + word + `"`
	}
	return Single(word)
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:=+%", r)
}

// JoinWithoutAngles is Join for bash and zsh, with no angle bracket in the line.
func JoinWithoutAngles(words []string) string { return join(words, quoteWithoutAngles) }

func quoteWithoutAngles(word string) string {
	if !strings.ContainsAny(word, "<>") {
		return Quote(word)
	}
	var escaped strings.Builder
	for _, b := range []byte(word) {
		if b < ' ' || b > '~' || strings.IndexByte(`<>'\`, b) >= 0 {
			fmt.Fprintf(&escaped, `\x%02x`, b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return "$'" + escaped.String() + "'"
}

// Join returns the command line that has these words.
func Join(words []string) string { return join(words, Quote) }

func join(words []string, quote func(string) string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}
