package format

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"example.com/devstate.git/state/model"
)

// StatusFile renders STATUS.md: the claims, with no verdict that could go out of date.
func StatusFile(d *model.Document) []byte {
	var page bytes.Buffer
	page.WriteString("# Claims, not evidence\n\n<!-- markdownlint-disable -->\n\nRun `devstate status` to learn which of them still hold. " +
		"This file is rewritten at each change and never read back.\n\n")
	// In an indented block, users' text cannot become Markdown.
	line := func(label, text string) {
		if text != "" {
			fmt.Fprintf(&page, "    %s: %s\n", label, strings.Map(printable, text))
		}
	}
	line("Session", fmt.Sprintf("%s, generation %d", d.SessionID, d.Generation))
	line("Goal", d.Goal)
	line("Phase", d.Phase)
	line("Active item", d.ActiveItem)
	line("Next", d.NextAction)
	for _, it := range d.Items {
		line(string(it.Progress)+" "+it.ID, it.Summary)
	}
	for _, q := range d.Questions {
		line("Open question", q.Summary)
	}
	for _, n := range d.Notes {
		line(string(n.Kind)+" "+n.ID, n.Text)
	}
	return page.Bytes()
}

func printable(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}
