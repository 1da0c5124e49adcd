// Package plain has small helpers for writing plain text.
//
// Users' text passes through OneLine or Block before it is shown, so that it can neither forge
// a line nor steer a terminal.
package plain

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Dangerous reports whether a character moves the cursor, ends a line or reorders what follows.
func Dangerous(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// OneLine makes any text safe to show as part of one line.
func OneLine(text string) string { return escape(text, " / ", " ") }

// Block is OneLine for a text that keeps its lines, each behind a margin.
func Block(text, margin string) string { return escape(text, "\n"+margin, "\t") }

func escape(text, newline, tab string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, Dangerous) {
		return text
	}
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case r == '\n':
			out.WriteString(newline)
		case r == '\t':
			out.WriteString(tab)
		case Dangerous(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Clip is OneLine in at most limit bytes.
func Clip(text string, limit int) string { return Cut(OneLine(Cut(text, limit+utf8.UTFMax)), limit) }

// Cut shortens a text to at most limit bytes. A shortened text ends in "...".
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := max(limit-len("..."), 0)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "..."
}

// Span formats a duration in its largest unit, rounded down. A negative duration, from a clock set back, gives 0s.
func Span(d time.Duration) string {
	d = max(d, 0)
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", int(d.Seconds()))
	case d < time.Hour:
		return fmt.Sprintf("%dm", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", int(d.Hours()))
	}
	return fmt.Sprintf("%dd", int(d.Hours()/24))
}

// Ago says how long before now something was.
func Ago(then, now time.Time) string { return Span(now.Sub(then)) + " ago" }

// Plural returns a count with its noun: "1 file", "2 files".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Joined joins the parts that are not empty.
func Joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// Labelled returns text behind a label, or "" if text is empty.
func Labelled(label, text string) string { return Enclosed(label, text, "") }

// Enclosed returns text between two marks, or "" if text is empty.
func Enclosed(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

// A Page collects lines.
type Page struct{ strings.Builder }

// Line adds a line.
func (p *Page) Line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// Field adds a line with a label, unless text is empty.
func (p *Page) Field(label, text string) {
	if text != "" {
		p.Line("%s%s", label, text)
	}
}
