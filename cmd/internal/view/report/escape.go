package report

import (
	"regexp"
	"strings"
	"sync"
)

var (
	// forgeMagic matches mentions, addresses, references to issues, emoji and formulas. A forge such as
	// GitHub acts on these even behind a backslash, but not in a code span.
	forgeMagic = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)@|://|www\.|(#|\bgh-)\d|:[\w+-]+:|\$`) })
	// inlineMarkup matches the marks to escape. An underscore within a word is not markup.
	inlineMarkup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[\\\\`*\\[\\]<>&|~]|\\b_+|_+\\b") })
	// blockMarkup matches the start of a heading, a list, a rule or a table's second line.
	blockMarkup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d*)([#+=:-]|[.)]$)`) })
)

// markdownText escapes a text so that it renders as typed. Lines after the first start with margin.
func markdownText(text, margin string) string {
	lines := strings.Split(strings.ReplaceAll(strings.Trim(text, " \t\n"), "\t", "    "), "\n")
	for i, line := range lines {
		lines[i] = markdownLine(line)
	}
	return strings.Join(lines, "  \n"+margin) // two spaces keep a line end
}

func markdownLine(line string) string {
	line = strings.TrimRight(line, " ")
	text := strings.TrimLeft(line, " ")
	words := strings.Split(text, " ")
	for i, word := range words {
		if forgeMagic().MatchString(word) {
			words[i] = codeSpan(word)
			continue
		}
		words[i] = inlineMarkup().ReplaceAllStringFunc(word, func(marks string) string {
			return strings.Repeat(`\`+marks[:1], len(marks))
		})
	}
	words[0] = blockMarkup().ReplaceAllString(words[0], `$1\$2`)
	return strings.Repeat("&nbsp;", len(line)-len(text)) + strings.Join(words, " ")
}

// backticksAround returns a run of backticks that is longer than any in text.
func backticksAround(text string, atLeast int) string {
	run := 0
	for _, r := range text {
		run++
		if r != '`' {
			run = 0
		}
		atLeast = max(atLeast, run+1)
	}
	return strings.Repeat("`", atLeast)
}

// codeSpan formats one line as inline code.
func codeSpan(text string) string {
	fence := backticksAround(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func codeBlock(text, margin string) string {
	fence := backticksAround(text, 3)
	return margin + strings.ReplaceAll(fence+"text\n"+text+"\n"+fence, "\n", "\n"+margin)
}
