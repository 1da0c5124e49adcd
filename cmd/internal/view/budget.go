package view

import (
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/view/plain"
)

// An entry is a text that is either shown whole or counted as left out.
type entry struct {
	noun  string // its name in the count of what is left out
	text  string
	shown bool
}

// A section holds entries of one kind, the most important first.
type section struct {
	entries []entry
	share   int    // bytes that the section gets before any section gets more
	ceiling int    // most bytes that the section may use; zero is no limit
	label   string // if set, the entries follow it on one line
	heading string // if set, a line above the entries
	used    int
}

func (s *section) add(noun, text string) {
	s.entries = append(s.entries, entry{noun: noun, text: text})
}

// oneLine returns a section with text as its only entry, or with none if text is empty.
func oneLine(share int, text string) *section {
	s := &section{share: share}
	s.addLine(text)
	return s
}

// addLine adds text as an entry, unless text is empty.
func (s *section) addLine(text string) {
	if text != "" {
		s.add("line", text)
	}
}

// take marks up to count more entries as shown, while they fit into room and the section stays
// within limit. It returns the room that is left.
func (s *section) take(room, limit, count int) int {
	if s.ceiling > 0 {
		limit = min(limit, s.ceiling)
	}
	for i := range s.entries {
		e := &s.entries[i]
		cost := len(e.text) + len(", ")
		if s.used == 0 {
			cost += len(s.label) + len(s.heading)
		}
		if !e.shown && count > 0 && cost <= room && s.used+cost <= limit {
			e.shown, s.used, room, count = true, s.used+cost, room-cost, count-1
		}
	}
	return room
}

func (s *section) String() string {
	var shown []string
	for _, e := range s.entries {
		if e.shown {
			shown = append(shown, e.text)
		}
	}
	switch {
	case len(shown) == 0:
		return ""
	case s.label != "":
		return s.label + strings.Join(shown, ", ") + "\n"
	}
	return s.heading + strings.Join(shown, "\n") + "\n"
}

// fit divides room among the sections in three rounds, so that none starves the others: one entry
// each, then their shares, then the rest. A last line counts what is left out.
func fit(sections []*section, room int, seeAll string) (text string, leftOut bool) {
	room -= len(leftOutLine(sections, seeAll)) // the line is longest while nothing is shown
	for _, s := range sections {
		room = s.take(room, 2*s.share, 1)
	}
	for _, s := range sections {
		room = s.take(room, s.share, unlimited)
	}
	var out strings.Builder
	for _, s := range sections {
		room = s.take(room, unlimited, unlimited)
		out.WriteString(s.String())
	}
	last := leftOutLine(sections, seeAll)
	return out.String() + last, last != ""
}

func leftOutLine(sections []*section, seeAll string) string {
	counts, nouns := map[string]int{}, []string{"item"}
	for _, s := range sections {
		for _, e := range s.entries {
			if !e.shown {
				counts[e.noun]++
				if !slices.Contains(nouns, e.noun) {
					nouns = append(nouns, e.noun)
				}
			}
		}
	}
	var parts []string
	for _, noun := range nouns {
		if counts[noun] == 0 {
			continue
		}
		part := plain.Plural(counts[noun], "more "+noun)
		if noun == "rule" {
			part += " (read before you act)"
		}
		parts = append(parts, part)
	}
	return plain.Enclosed("", strings.Join(parts, ", "), ": "+seeAll+"\n")
}
