package testrun

import (
	"bytes"
	"path"

	"example.com/devstate.git/receipt/internal/kit"
)

type jestReader struct{}

func (jestReader) read(p *parser, line []byte) bool {
	switch {
	case has(line, "Tests: ") && ends(line, " total"):
		if o, ok := parseRunCounts(bytes.TrimSpace(line[len("Tests: "):]), ", "); ok {
			p.tally(jest).record(o)
		}
	case has(line, "Test Suites: "):
		p.sink.countUnits(countBefore(line, "total"))
		// A file that does not load fails no test.
		if o, _ := parseRunCounts(line[len("Test Suites: "):], ", "); o.failed > 0 {
			p.tally(jest).fail()
		}
	case has(line, "No tests found, exiting with code "), has(line, "No tests found related to files changed "):
		p.tally(jest).record(runCounts{})
	case has(line, "  ●  process.exit called with "):
		p.tally(jest).breakOff()
	case has(line, "  ● "):
		if name := line[len("  ● "):]; string(name) != "Console" && string(name) != "Test suite failed to run" {
			p.tally(jest).name(name)
		}
	}
	return false
}

// list reports "PASS file", and below it the file's tests and the headings of its failures. A heading also
// has the test's groups, which are dropped, since the line of a passing test has none.
func (jestReader) list(sink *Listing, line []byte) {
	mark, text, _ := cut(unindented(line), " ")
	file, _, _ := cut(unindented(text), " ")
	switch outcome := outcomeOf(mark); {
	case (string(mark) == "PASS" || string(mark) == "FAIL") && isScript(file) && !contains(text, " > "):
		sink.jestFile = bytes.Clone(file)
		sink.inFile(file, nil, outcome)
	case has(line, "  ● ") && string(text) != "Console":
		groups := bytes.Split(text, []byte(" › "))
		sink.inFile(sink.jestFile, groups[len(groups)-1], Failed)
	case has(line, "  ") && (string(mark) == "✓" || string(mark) == "✕"):
		sink.inFile(sink.jestFile, withoutTime(text), outcome)
	case has(line, "  ") && has(unindented(line), "○ skipped "):
		sink.inFile(sink.jestFile, text[len("skipped "):], Skipped)
	}
}

// withoutTime takes Jest's " (3 ms)" or Vitest's " 3ms" off a test's name.
func withoutTime(name []byte) []byte {
	return kit.Regexp(` (\([\d.]+ m?s\)|\d+m?s)$`).ReplaceAll(name, nil)
}

// isScript reports whether text is the path of a JavaScript or TypeScript file.
func isScript(text []byte) bool {
	switch path.Ext(string(text)) {
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return !contains(text, " ")
	}
	return false
}
