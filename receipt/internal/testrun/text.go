package testrun

import "bytes"

// These take constant strings, and compile to a few comparisons once inlined.

func has(line []byte, prefix string) bool {
	return len(line) >= len(prefix) && string(line[:len(prefix)]) == prefix
}

func ends(line []byte, suffix string) bool {
	return len(line) >= len(suffix) && string(line[len(line)-len(suffix):]) == suffix
}

func contains(line []byte, part string) bool { return bytes.Contains(line, []byte(part)) }

func cut(line []byte, separator string) (before, after []byte, found bool) {
	return bytes.Cut(line, []byte(separator))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// number reads the digits that text begins with. Nine are too few to overflow.
func number(text []byte) (n int, rest []byte, ok bool) {
	i := 0
	for ; i < len(text) && i < 9 && isDigit(text[i]); i++ {
		n = n*10 + int(text[i]-'0')
	}
	return n, text[i:], i > 0
}

// runCounts are the counts of one run.
type runCounts struct {
	passed, failed, skipped int
	expected                int // ran, and were marked as expected to fail
}

// parseRunCounts reads a list such as "1 failed, 2 passed". It reports whether
// the list begins with a count and holds a word that test runners use.
func parseRunCounts(list []byte, separator string) (o runCounts, ok bool) {
	for len(list) > 0 {
		var part []byte
		part, list, _ = cut(list, separator)
		n, word, counted := number(part)
		if !counted {
			break
		}
		switch string(word) {
		case " passed":
			o.passed += n
		case " failed", " error", " errors", " subtests failed":
			o.failed += n
		case " skipped", " ignored", " todo":
			o.skipped += n
		case " xfailed", " xpassed", " expected fail", " measured":
			o.expected += n
		case " deselected", " total", " warning", " warnings":
		default:
			continue
		}
		ok = true
	}
	return o, ok
}

func (c *runCounts) add(more runCounts) {
	c.passed += more.passed
	c.failed += more.failed
	c.skipped += more.skipped
	c.expected += more.expected
}
