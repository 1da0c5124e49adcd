package words

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxShortRunes     = 300 // a message up to this long is quoted whole
	maxShortPaste     = 1   // unless more of its lines than this are pasted
	maxPlainSentences = 6   // in a message of more sentences, those that instruct nothing are left out
	maxStoredBytes    = 4 << 10
)

// read turns a message's text into what is kept of it.
func read(kind Kind, text, planPath string) message {
	text = strings.TrimSpace(printable(text))
	if plan, isPlan := planIn(text); isPlan && kind != Answer {
		kind, text = Plan, plan
	}
	if kind == Plan {
		return readPlan(text, planPath)
	}
	lines, pastedLines := withoutPastes(text)
	isShort := utf8.RuneCountInString(text) <= maxShortRunes && pastedLines <= maxShortPaste
	if isShort {
		lines, pastedLines = strings.Split(text, "\n"), 0
	}
	all := sentencesIn(lines)
	kept := all
	if !isShort {
		kept = worthKeeping(all)
	}
	return message{Kind: kind, Sentences: kept, IsShort: isShort, IsExcerpt: pastedLines > 0 || len(kept) < len(all)}
}

// worthKeeping returns the sentences of a long message that instruct, as many as may be stored, and its first and last.
func worthKeeping(all []sentence) []sentence {
	// The cues are mostly English. Where they find nothing, no sentence is known to matter less.
	keepsPlain := len(all) <= maxPlainSentences || !slices.ContainsFunc(all, sentence.instructs)
	var kept []sentence
	textBytes, storedBytes := 0, 0
	for _, at := range byImportance(all) {
		each := all[at]
		isWanted := keepsPlain || each.instructs() || at == 0 || at == len(all)-1
		if isWanted && textBytes+len(each.Text) <= maxMessageBytes && storedBytes+jsonBytes(each) <= maxStoredBytes {
			kept = append(kept, each)
			textBytes += len(each.Text)
			storedBytes += jsonBytes(each)
		}
	}
	slices.SortFunc(kept, func(a, b sentence) int { return cmp.Compare(a.Place, b.Place) })
	return kept
}

// printable removes control characters and invalid UTF-8, and leaves one kind of line break.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == utf8.RuneError:
			return -1
		}
		return r
	}, text)
}
