package schemas

import "bytes"

const maxDepth = 64

// NestsTooDeep reports whether JSON, with or without comments, has values more than 64 deep.
// It looks only at brackets, so it can guard a parser that recurses.
func NestsTooDeep(text []byte) bool {
	depth := 0
	for len(text) > 0 && depth <= maxDepth {
		rest := text[1:]
		switch {
		case text[0] == '[' || text[0] == '{':
			depth++
		case text[0] == ']' || text[0] == '}':
			depth--
		case text[0] == '"':
			rest = afterString(rest)
		case bytes.HasPrefix(text, []byte("//")):
			_, rest, _ = bytes.Cut(text, []byte("\n"))
		case bytes.HasPrefix(text, []byte("/*")):
			_, rest, _ = bytes.Cut(text[2:], []byte("*/"))
		}
		text = rest
	}
	return depth > maxDepth
}

// afterString returns what follows the closing quote of a string that has begun.
func afterString(text []byte) []byte {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return text[i+1:]
		}
	}
	return nil
}
