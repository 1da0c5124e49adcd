package view

import (
	"fmt"

	"example.com/devstate.git/cmd/internal/view/plain"
)

// someOf joins the names that fit into limit bytes, and says how many of count are left out.
func someOf(names []string, count int, separator string, limit int) string {
	if len(names) == 0 {
		return ""
	}
	text := plain.Clip(names[0], limit)
	shown := 1
	for ; shown < len(names) && len(text)+len(names[shown]) <= limit; shown++ {
		text += separator + plain.OneLine(names[shown])
	}
	if count > shown {
		text += fmt.Sprintf(" and %d more", count-shown)
	}
	return text
}

// listed is someOf for a complete list, with commas.
func listed(names []string, limit int) string { return someOf(names, len(names), ", ", limit) }
