package view

import (
	"fmt"
	"slices"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/words"
)

// The user's words get at least wordsShare bytes of a status if they need them, and at most wordsCeiling.
const (
	wordsShare   = 1900
	wordsCeiling = 2800
)

// quotes returns the user's words in at most limit bytes, or "". Each message is one indented line that begins with
// our marks, so that no text in it can pass for a line or a mark of ours.
func (s Style) quotes(known *chat.Words, limit int) string {
	const heading = "The user's words, oldest first; later ones overrule earlier ones:\n"
	if known == nil {
		return ""
	}
	for budget := limit - len(heading); budget > 0; {
		quotes, leftOut := known.Quotes(budget)
		if quotes == nil {
			break
		}
		text := heading + quoteLines(quotes, "the latest request")
		if leftOut > 0 {
			text += fmt.Sprintf("%s: %s\n", plain.Plural(leftOut, "more message"), s.Command("log", "--words"))
		} else if slices.ContainsFunc(quotes, func(q words.Quote) bool { return q.IsExcerpt }) {
			text += "In full: " + s.Command("log", "--words") + "\n"
		}
		if len(text) <= limit {
			return text
		}
		budget -= len(text) - limit
	}
	return ""
}

func quoteLines(quotes []words.Quote, latestMark string) string {
	var p plain.Page
	for _, q := range quotes {
		marks := []string{kindMark(q.Kind, q.Path)}
		if q.IsLatest {
			marks = append(marks, latestMark)
		}
		if q.Committed {
			marks = append(marks, "a commit followed")
		}
		if q.Answered {
			marks = append(marks, "answered")
		}
		p.Line("  %d%s: %s", q.Number, plain.Enclosed(" (", plain.Joined("; ", marks...), ")"), plain.OneLine(q.Text))
	}
	return p.String()
}

func kindMark(kind words.Kind, path string) string {
	switch kind {
	case words.Plan:
		return "the agent's plan, approved" + plain.Labelled(", in ", plain.OneLine(path))
	case words.Answer:
		return "the agent's question, and the answer"
	}
	return ""
}

// AllWords lists every message of the user's.
func AllWords(messages []chat.Message) string {
	if len(messages) == 0 {
		return "No words of the user are kept for this session\n"
	}
	var p plain.Page
	for _, m := range messages {
		p.Line("%d, %s%s\n  | %s", m.Number, timestamp(m.At), plain.Enclosed(" (", kindMark(m.Kind, m.Path), ")"), plain.Block(m.Text, "  | "))
	}
	return p.String()
}
