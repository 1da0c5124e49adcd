package claim

import "strings"

// line is a line of the message, without its list marker.
type line struct {
	text   string
	isItem bool // it is part of a list or a table
}

var listMarker = pattern(`^(?:[-*+•]|\d+[.)])\s+`)

// ownLines drops blank lines, and what the agent only quotes: fenced code and block quotes.
func ownLines(message string) []line {
	var lines []line
	openFence := ""
	for text := range strings.Lines(message) {
		text = strings.TrimSpace(text)
		marker := listMarker().FindString(text)
		text = text[len(marker):]
		fence := fenceOf(text)
		switch {
		case openFence != "":
			if strings.HasPrefix(fence, openFence) {
				openFence = ""
			}
		case fence != "":
			openFence = fence
		case text != "" && text[0] != '>':
			isBareItem := text[0] == '|' || text[0] == '`' || strings.HasPrefix(text, tick)
			lines = append(lines, line{text, marker != "" || isBareItem})
		}
	}
	return lines
}

// fenceOf returns the marks with which a line opens or closes a code block, if it does.
func fenceOf(text string) string {
	rest := strings.TrimLeft(text, "`~")
	if len(text)-len(rest) < 3 || strings.Contains(rest, "```") {
		return ""
	}
	return text[:len(text)-len(rest)]
}

// setting is what the lines above say about a line.
type setting int

const (
	neutral setting = iota
	passing         // under "Verified:", to name a check is to claim it
	doubted         // under "Next steps:" or "CI:", nothing is a claim
)

// headings remembers the lines that govern the ones below them.
type headings struct {
	section setting // from the last "#" title, until the next one
	list    setting // from the line that leads into the current list or table
	inTable bool
}

// settingOf returns the setting of the next line. It must see every line, in order.
func (h *headings) settingOf(next line) setting {
	current := h.section
	if next.isItem {
		current = max(current, h.list)
	}
	words := wordsOf(next.text)
	own := settingBelow(words)
	isRow := next.text[0] == '|'
	if isRow && current == passing { // a row gives its own result
		current = neutral
	}
	switch {
	case next.text[0] == '#':
		h.section, h.list, current = neutral, own, neutral
		if doubtfulTitles.in(words) {
			h.section = doubted
		}
	case !next.isItem:
		h.list = own
	case isRow && !h.inTable, strings.HasSuffix(strings.TrimRight(next.text, "*"), ":"):
		if own == doubted {
			h.list = doubted
		}
	}
	h.inTable = isRow
	return current
}

// settingBelow returns what the last sentence of a line says about a list below it.
func settingBelow(words []string) setting {
	for i := len(words) - 2; i >= 0; i-- {
		if words[i] == "." {
			words = words[i+1:]
			break
		}
	}
	switch {
	case doubts.in(words), elsewhere.in(words), doubtfulTitles.in(words):
		return doubted
	case summaryLength(words) > 0 && !failures.in(words):
		return passing
	}
	return neutral
}
