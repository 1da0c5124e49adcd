package testrun

import (
	"bytes"

	"example.com/devstate.git/receipt/internal/kit"
)

// A playwrightReader reads Playwright's totals. Each total has its own line, and zeros are left out.
type playwrightReader struct {
	begun, open bool
	// failed is held until test names follow, since any program might print "  1 failed".
	failed int
}

func (w *playwrightReader) read(p *parser, line []byte) bool {
	n, word := counted(line, "  ")
	switch {
	case has(line, "Running ") && contains(line, " using ") && contains(line, " worker"):
		w.begun, w.open = true, true
		p.tally(playwright).begin()
	case has(word, "passed (") && ends(word, ")"), w.begun && string(word) == "flaky":
		w.record(p, runCounts{passed: n})
	case w.begun && (string(word) == "skipped" || string(word) == "did not run"):
		w.record(p, runCounts{skipped: n})
	case string(word) == "failed", string(word) == "interrupted":
		w.failed = n
		p.listener = w
	case w.begun && contains(word, " not a part of any test"):
		p.tally(playwright).fail()
	case has(line, "Error: No tests found"), has(line, "Total: ") && contains(line, " in ") && contains(line, " test") && contains(line, " file"):
		p.tally(playwright).record(runCounts{})
	}
	return false
}

func (w *playwrightReader) record(p *parser, o runCounts) {
	if w.open {
		p.tally(playwright).end(o)
	} else {
		p.tally(playwright).record(o)
	}
	w.open = false
}

// follow reads a failed test's name. It drops the line and column, which an edit above the test would change.
func (w *playwrightReader) follow(p *parser, line []byte) bool {
	if !has(line, "    ") || !contains(line, " › ") {
		return false
	}
	w.record(p, runCounts{failed: w.failed})
	w.failed = 0
	if t := p.tally(playwright); !t.names.full() {
		t.name(kit.Regexp(`:\d+:\d+`).ReplaceAll(bytes.TrimRight(line, "─ "), nil))
	}
	p.listener = w
	return true
}
