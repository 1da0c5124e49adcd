package testrun

import "bytes"

// A tapReader reads the top level of the Test Anything Protocol, as Bats and many reporters write it. Node's
// is left to nodeReader.
type tapReader struct{ run tapRun }

type tapRun struct {
	runCounts
	names                       names
	planned                     int
	hasVersion, hasPlan, bailed bool
	mayBeNodes                  bool
}

func (t *tapReader) read(p *parser, line []byte) bool {
	switch {
	case p.enclosure.depth > 0: // some other runner's test has printed it
	case has(line, "TAP version "):
		t.finish(p)
		t.run.hasVersion = true
	case has(line, "1.."):
		t.plan(p, line[len("1.."):])
	case has(line, "ok ") && !has(line, "ok  "):
		t.result(p, line[len("ok "):], true)
	case has(line, "not ok "):
		t.result(p, line[len("not ok "):], false)
	case has(line, "Bail out!"):
		t.run.bailed = true
	case has(line, "# Subtest: "), has(line, "# suites "):
		t.run.mayBeNodes = true
		p.inOtherTAP = false
	case has(line, "# duration_ms "):
		t.run = tapRun{}
	case p.tool == "bats" && isDigit(line[0]) && contains(line, " test") && contains(line, " failure"): // on a terminal
		p.tally(tap).record(outOf(countBefore(line, "test"), countBefore(line, "failure"), countBefore(line, "skipped")))
	}
	return false
}

func (t *tapReader) plan(p *parser, text []byte) {
	n, rest, ok := number(text)
	if !ok || len(rest) > 0 && !has(rest, " #") {
		return
	}
	if t.run.hasPlan && !t.run.hasVersion {
		t.finish(p)
	}
	t.run.hasPlan = true
	t.run.planned = n
	p.inOtherTAP = !t.run.mayBeNodes
}

func (t *tapReader) result(p *parser, text []byte, ok bool) {
	_, entry, isNumbered := number(text)
	if !isNumbered {
		return
	}
	p.inOtherTAP = !t.run.mayBeNodes
	name, directive, _ := cut(entry, " # ")
	directive = directive[:min(len(directive), len("skip"))]
	switch {
	case bytes.EqualFold(directive, []byte("skip")), bytes.EqualFold(directive, []byte("todo")):
		t.run.skipped++
	case ok:
		t.run.passed++
	default:
		t.run.failed++
		t.run.names.add(string(bytes.TrimPrefix(name, []byte(" - "))))
	}
}

// finish records the run if it has a plan or a version, since anything might print "ok 1".
func (t *tapReader) finish(p *parser) {
	run := t.run
	t.run = tapRun{}
	p.inOtherTAP = false
	if !run.hasPlan && !run.hasVersion {
		return
	}
	tally := p.tally(tap)
	tally.record(run.runCounts)
	tally.names.merge(run.names)
	results := run.passed + run.failed + run.skipped
	switch {
	case run.bailed:
		tally.fail()
	case !run.hasPlan || results < run.planned:
		tally.breakOff()
	}
}
