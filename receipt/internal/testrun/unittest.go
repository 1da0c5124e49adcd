package testrun

import "bytes"

type unittestReader struct{}

func (unittestReader) read(p *parser, line []byte) bool {
	if counts, rest := readMarks(line); len(rest) == 0 {
		p.current().unittest.seenToPass += counts.passed
	} else {
		p.unittestLine(line)
	}
	return false
}

func (unittestReader) readEnd(p *parser, line []byte) {
	if ends(line, " ... ok") && !has(line, "test ") {
		p.current().unittest.seenToPass++
	}
}

// unittestRun is what unittest has printed before its last line.
type unittestRun struct {
	total   int
	totalAt int // the number of the line that gave the total
	// failedTests counts the failures listed that are whole tests. Subtests and
	// fixtures fail without being part of the total.
	failedTests int
	// seenToPass counts the passes in the progress output, since a class that is skipped whole is not in the total.
	seenToPass int
}

func (p *parser) unittestLine(line []byte) {
	switch {
	case has(line, "Ran "):
		if n, rest, ok := number(line[len("Ran "):]); ok && (has(rest, " tests in ") || has(rest, " test in ")) {
			run := &p.current().unittest
			run.total, run.totalAt = n, p.lines
		}
	case has(line, "FAIL: "), has(line, "ERROR: "):
		_, name, _ := cut(line, ": ")
		method, place, found := cut(name, " (")
		if !found || contains(method, " ") || !contains(place, ".") {
			return
		}
		f := p.current()
		f.tallies[unittest].name(name)
		if !contains(place, " ") && !has(method, "setUp") && !has(method, "tearDown") {
			f.unittest.failedTests++
		}
	case string(line) == "OK", has(line, "OK ("), has(line, "FAILED ("), has(line, "NO TESTS RAN"):
		p.unittestVerdict(line)
	}
}

// unittestVerdict reads a line such as "FAILED (failures=1, skipped=2)".
func (p *parser) unittestVerdict(line []byte) {
	var o runCounts
	_, details, _ := cut(line, "(")
	for detail := range bytes.SplitSeq(details, []byte(", ")) {
		label, value, _ := cut(detail, "=")
		n, _, _ := number(value)
		switch string(label) {
		case "failures", "errors", "unexpected successes":
			o.failed += n
		case "skipped":
			o.skipped += n
		case "expected failures":
			o.expected += n
		}
	}
	f := p.current()
	run, t := f.unittest, &f.tallies[unittest]
	hasTotal := run.totalAt > 0 && run.totalAt == p.lines-1
	if !hasTotal && o.failed == 0 {
		return
	}
	o.passed = max(0, run.total-o.failed-o.skipped-o.expected)
	if o.skipped > 0 {
		o.passed = max(o.passed, min(run.seenToPass, run.total))
	}
	t.record(o)
	t.passed.missing = t.passed.missing || !hasTotal || run.failedTests != o.failed
	f.unittest = unittestRun{}
}
