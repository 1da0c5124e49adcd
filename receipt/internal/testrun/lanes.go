package testrun

import "bytes"

// Workspace tools put a task's name before each of its lines, and interleave the tasks. So each prefix is a
// lane, with a parser of its own.

const (
	// maxLanes keeps memory flat. Further prefixes share one lane.
	maxLanes = 500
	// maxPrefixes is how deep workspace tools may be nested.
	maxPrefixes    = 3
	maxPrefixBytes = 160
)

// offerToLanes strips the prefixes from a line that no runner has claimed, and gives the rest to their lanes.
func (s *stream) offerToLanes(line []byte) {
	end := 0
	for range maxPrefixes {
		length := prefixLength(line[end:])
		end += length
		if length == 0 || end == len(line) {
			return
		}
		lane := s.lane(line[:end])
		if lane.line(line[end:]) || lane.enclosure.depth > 0 {
			return
		}
	}
}

func (s *stream) lane(prefix []byte) *parser {
	lane := s.lanes[string(prefix)]
	if lane == nil && len(s.lanes) >= maxLanes {
		return s.parsers[len(s.parsers)-1]
	}
	if lane == nil {
		lane = &parser{}
		s.lanes[string(prefix)] = lane
		s.parsers = append(s.parsers, lane)
	}
	return lane
}

// prefixLength measures "[task] " of mise, "web-1  | " of docker compose, "pkg:task: " of turbo, "pkg: " of nx,
// and "folder script: " of pnpm. It returns 0 for a line that has none.
func prefixLength(line []byte) int {
	line = line[:min(len(line), maxPrefixBytes)]
	first := bytes.IndexByte(line, ' ')
	if first < 1 {
		return 0
	}
	if line[first-1] == ':' || line[0] == '[' && line[first-1] == ']' {
		return first + 1
	}
	rest := line[first+1:]
	if has(rest, " ") || has(rest, "|") {
		if rest = unindented(rest); has(rest, "| ") {
			return len(line) - len(rest) + len("| ")
		}
		return 0
	}
	if second := bytes.IndexByte(rest, ' '); second > 0 && rest[second-1] == ':' {
		return first + second + 2
	}
	return 0
}
