package testrun

import "bytes"

// An avaReader reads AVA's totals. Each total has its own line, and zeros are left out.
type avaReader struct{}

func (avaReader) read(p *parser, line []byte) bool {
	n, word := counted(line, "  ")
	word = bytes.Replace(word, []byte("tests "), []byte("test "), 1)
	switch {
	case has(line, "  ✘ [fail]: "):
		p.tally(ava).name(line[len("  ✘ [fail]: "):])
	case has(line, "  ✘ Couldn’t find any "):
		p.tally(ava).record(runCounts{})
	case has(word, "test passed"):
		p.tally(ava).record(runCounts{passed: n})
	case has(word, "test failed"):
		p.tally(ava).record(runCounts{failed: n})
		p.tally(ava).passed.missing = true
	case string(word) == "test skipped", string(word) == "test todo":
		p.tally(ava).record(runCounts{skipped: n})
	case has(word, "known failure"):
		p.tally(ava).record(runCounts{expected: n})
	case has(word, "hook failed"), has(word, "hooks failed"), has(word, "uncaught exception"), has(word, "unhandled rejection"),
		has(word, "test remained pending"):
		p.tally(ava).fail()
	}
	return false
}
