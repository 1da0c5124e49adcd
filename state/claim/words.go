package claim

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Words that stand for many spellings.
const (
	tick   = "✅"
	number = "#" // any count but zero
)

// pattern compiles on first use, so that start-up pays nothing.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Code and quotations are taken whole, so that no word or full stop in them counts.
// Each ends at the next opening mark, or unclosed ones would cost quadratic time.
const codeOrQuote = "`[^`]+`" + `|"[^"]*"|“[^“”]*”|‘[^‘’]*’|\B'[^']*'\B`

var (
	sentencePattern = pattern(`(?:` + codeOrQuote + `|.)+?(?:[.!?][*_]*\s|$)`)
	wordPattern     = pattern(codeOrQuote + `|\d+ (?:out )?of \d+|\[ \]|[\pL\d]+(?:(?:[-_/.'’]|,\d)[\pL\d]+|\d)*|[-–—→]+|[.,:;()|?+&✅✓✔❌✗]`)
	sharePattern    = pattern(`^(\d+)(?:/| of | out of )(\d+)$`)
)

// sentencesOf cuts a line after each full stop, question mark and exclamation mark.
func sentencesOf(text string) []string {
	return sentencePattern().FindAllString(text, -1)
}

// wordsOf returns the words and punctuation of a text, each in its plain spelling.
func wordsOf(text string) []string {
	words := wordPattern().FindAllString(text, -1)
	for i, word := range words {
		if word == "`main`" || word == "`master`" { // a branch, not a command
			word = strings.Trim(word, "`")
		}
		if !isCode(word) {
			words[i] = plainSpelling(strings.ToLower(strings.ReplaceAll(word, "’", "'")))
		}
	}
	return words
}

func isCode(word string) bool { return word[0] == '`' }

func plainSpelling(word string) string {
	share := sharePattern().FindStringSubmatch(word)
	switch {
	case share != nil && share[1] != share[2]: // "41/42"
		return "some"
	case word == "0", word == "zero":
		return "no"
	case word[0] >= '0' && word[0] <= '9':
		return number
	case strings.HasSuffix(word, "n't"), word == "cannot":
		return "not"
	case strings.HasSuffix(word, "'ll"):
		return "will"
	case word == "✓", word == "✔":
		return tick
	case word == "+", word == "&", word == "plus":
		return "and"
	case word == "[ ]":
		return "todo"
	case strings.Trim(word, "-–—→") == "":
		return "—"
	}
	return word
}

// phrases is a set of phrases, indexed by their first word on first use.
type phrases func() map[string][][]string

// phrasesOf reads a list with spaces between its phrases, and "_" between the words of one.
func phrasesOf(list string) phrases {
	return sync.OnceValue(func() map[string][][]string {
		index := map[string][][]string{}
		for entry := range strings.FieldsSeq(list) {
			phrase := strings.Split(entry, "_")
			index[phrase[0]] = append(index[phrase[0]], phrase)
		}
		return index
	})
}

// lengthAt returns the length of the longest phrase that starts at words[i], or 0.
func (p phrases) lengthAt(words []string, i int) int {
	if i < 0 || i >= len(words) {
		return 0
	}
	longest := 0
	for _, phrase := range p()[words[i]] {
		if slices.Equal(phrase, words[i:min(i+len(phrase), len(words))]) {
			longest = max(longest, len(phrase))
		}
	}
	return longest
}

func (p phrases) at(words []string, i int) bool { return p.lengthAt(words, i) > 0 }

func (p phrases) in(words []string) bool {
	for i := range words {
		if p.at(words, i) {
			return true
		}
	}
	return false
}

// split cuts words at each phrase of the set, and drops those phrases.
func (p phrases) split(words []string) [][]string {
	var pieces [][]string
	start := 0
	for i := range words {
		if length := p.lengthAt(words, i); length > 0 && i >= start {
			pieces = append(pieces, words[start:i])
			start = i + length
		}
	}
	return append(pieces, words[start:])
}
