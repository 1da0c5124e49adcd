// Package view turns what package state reports into text, JSON, Markdown and HTML. Every
// function is pure: no clock, no disk, no terminal.
//
// Users' text passes through OneLine or block before it is shown, so that it can neither
// forge a line nor steer a terminal. Our own wording has no angle brackets, which some hosts
// turn into entities.
package view

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// dangerous characters move the cursor, end a line or reorder what follows.
func dangerous(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// OneLine makes any text safe to show as part of one line.
func OneLine(text string) string { return escape(text, " / ", " ") }

// block is OneLine for a text that keeps its lines, each behind a margin.
func block(text, margin string) string { return escape(text, "\n"+margin, "\t") }

func escape(text, newline, tab string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, dangerous) {
		return text
	}
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case r == '\n':
			out.WriteString(newline)
		case r == '\t':
			out.WriteString(tab)
		case dangerous(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Clip is OneLine in at most limit bytes.
func Clip(text string, limit int) string { return cut(OneLine(cut(text, limit+utf8.UTFMax)), limit) }

func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := max(limit-len("..."), 0)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "..."
}

// span rounds down to one unit. A clock that was set back gives 0s.
func span(d time.Duration) string {
	switch d = max(d, 0); {
	case d < time.Minute:
		return fmt.Sprintf("%ds", int(d.Seconds()))
	case d < time.Hour:
		return fmt.Sprintf("%dm", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", int(d.Hours()))
	}
	return fmt.Sprintf("%dd", int(d.Hours()/24))
}

func ago(then, now time.Time) string { return span(now.Sub(then)) + " ago" }

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// joined leaves out the empty parts.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// labelled is empty if text is.
func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + text
}

// A page collects lines.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// field writes nothing for an empty text.
func (p *page) field(label, text string) {
	if text != "" {
		p.line("%s%s", label, text)
	}
}
