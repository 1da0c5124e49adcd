package words

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	maxSentenceBytes = 900
	minWrappedBytes  = 60 // a shorter line was ended on purpose
	ellipsis         = " …"
)

// A sentence is the least that is quoted, since half a rule may say the opposite.
type sentence struct {
	Text  string `json:"text"`
	Place int    `json:"place,omitempty"` // neighbours' places differ by 1
	Force force  `json:"force,omitempty"`
}

func (s sentence) instructs() bool { return s.Force >= instruction }
func (s sentence) isRule() bool    { return s.Force >= rule }

var (
	listItem    = lazily(`^\s*(?:[-*•]|\d+[.)])\s`)
	sentenceEnd = lazily(`[.!?]["')*]* |[。！？] ?`)
	falseEnd    = lazily(`(?i)(?:^#* ?\d+|\b(?:e\.g|i\.e|etc|vs|cf|z\.b)|\.|[ :]\d)\. $`)
)

// lazily compiles a pattern at its first use, to keep start-up fast.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// sentencesIn splits lines into sentences, and says of each how strongly it instructs.
func sentencesIn(lines []string) []sentence {
	var all []sentence
	place := 0
	for _, line := range joinContinued(lines) {
		if line == omitted {
			place++
			continue
		}
		line, banned, hasList := strings.Cut(line, "\n")
		texts := splitLine(oneLine(line))
		if hasList {
			texts[len(texts)-1] += " " + oneLine(banned)
		}
		for _, text := range texts {
			each := sentence{Text: shorten(text, maxSentenceBytes), Place: place}
			each.Force = forceOf(each.Text)
			if listItem().MatchString(text) { // people list what they want done
				each.Force = max(each.Force, instruction)
			}
			all = append(all, each)
			place++
		}
	}
	return all
}

// joinContinued joins a wrapped line to its start, and a list to the ban that introduces it ("Never touch:").
// The list's items follow after line breaks. Alone, each would say the opposite.
func joinContinued(lines []string) []string {
	var joined []string
	isInBannedList := false
	for at, line := range lines {
		if isInBannedList && strings.TrimSpace(line) == "" {
			continue
		}
		isItem := listItem().MatchString(line)
		switch {
		case isInBannedList && isItem:
			joined[len(joined)-1] += "\n" + line
		case at > 0 && !isItem && wraps(lines[at-1], line):
			joined[len(joined)-1] += " " + line
		default:
			joined = append(joined, line)
			isInBannedList = introducesBannedList(line)
		}
	}
	return joined
}

func introducesBannedList(line string) bool {
	introducesList := strings.HasSuffix(strings.TrimRight(line, "* "), ":") || strings.HasPrefix(line, "#")
	return introducesList && forceOf(line) >= rule && hasCue(clausesIn(line), banCues)
}

// wraps reports whether a line's sentence goes on in the next.
func wraps(line, next string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(next))
	return len(line) >= minWrappedBytes && unicode.IsLower(first)
}

// splitLine cuts after each sentence, but not after an abbreviation, a list's number or inside `code`.
func splitLine(line string) []string {
	var texts []string
	start := 0
	for _, match := range sentenceEnd().FindAllStringIndex(line, -1) {
		text := line[start:match[1]]
		isFalse := falseEnd().MatchString(text[max(0, len(text)-8):]) || strings.Count(text, "`")%2 == 1
		if !isFalse || len(text) > maxSentenceBytes {
			texts = append(texts, strings.TrimSpace(text))
			start = match[1]
		}
	}
	if start < len(line) {
		texts = append(texts, line[start:])
	}
	return texts
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// shorten is the last resort for a sentence that is too long. It cuts between words if it can, and marks the cut.
func shorten(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	head := strings.ToValidUTF8(text[:max(0, maxBytes-len(ellipsis))], "")
	if space := strings.LastIndexByte(head, ' '); space > len(head)/2 {
		head = head[:space]
	}
	return head + ellipsis
}

// join puts an ellipsis wherever something between two sentences is left out.
func join(sentences []sentence) string {
	var text strings.Builder
	for at, each := range sentences {
		if at > 0 {
			text.WriteString(separator(sentences[at-1], each))
		}
		text.WriteString(each.Text)
	}
	return text.String()
}

func separator(before, after sentence) string {
	last, _ := utf8.DecodeLastRuneInString(before.Text)
	switch {
	case after.Place != before.Place+1:
		return ellipsis + " "
	case strings.ContainsRune("。！？", last):
		return ""
	}
	return " "
}
