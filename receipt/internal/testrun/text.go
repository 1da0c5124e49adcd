package testrun

import "bytes"

// has and ends take constant strings, and compile to a few comparisons once inlined.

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

// number reads the digits that text begins with: at most nine, so that n cannot overflow.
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

func unindented(line []byte) []byte {
	indent := 0
	for indent < len(line) && line[indent] == ' ' {
		indent++
	}
	return line[indent:]
}

// counted splits a line such as "  3 passing", which must have exactly this indent. word is empty for any other line.
func counted(line []byte, indent string) (n int, word []byte) {
	if !has(line, indent) {
		return 0, nil
	}
	n, rest, ok := number(line[len(indent):])
	if !ok || !has(rest, " ") {
		return 0, nil
	}
	return n, rest[1:]
}

// countAfter returns the number that follows a label, as in "Failures: 2", or 0.
func countAfter(line []byte, label string) int {
	_, value, _ := cut(line, label)
	n, _, _ := number(unindented(value))
	return n
}

// countBefore returns the number that precedes a word, as in "2 failures", or 0.
func countBefore(line []byte, word string) int {
	before, _, found := cut(line, " "+word)
	n, _, _ := number(before[len(bytes.TrimRight(before, digits)):])
	if !found {
		return 0
	}
	return n
}

// withoutDuration takes off the " [1.5ms]" that ends a test's name.
func withoutDuration(name []byte) []byte {
	if open := bytes.LastIndex(name, []byte(" [")); open >= 0 && ends(name, "s]") {
		return name[:open]
	}
	return name
}

// outOf returns the counts of a run that states its total, and not its passes.
func outOf(total, failed, skipped int) runCounts {
	return runCounts{passed: max(0, total-failed-skipped), failed: failed, skipped: skipped}
}
