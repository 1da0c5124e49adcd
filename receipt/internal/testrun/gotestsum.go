package testrun

type gotestsumReader struct{}

func (gotestsumReader) read(p *parser, line []byte) bool {
	switch {
	case has(line, "=== FAIL: "):
		_, entry, _ := cut(line[len("=== FAIL: "):], " ")
		name, _, _ := cut(entry, " ")
		p.outer.tallies[gotestsum].name(name)
	case has(line, "DONE ") && contains(line, " test") && contains(line, " in ") && ends(line, "s"):
		p.gotestsumTotals(line)
	}
	return false
}

// gotestsumTotals reads "DONE 3 tests, 1 skipped, 1 failure in 0.004s". These totals include subtests.
func (p *parser) gotestsumTotals(line []byte) {
	t := &p.outer.tallies[gotestsum]
	// Some of gotestsum's formats repeat the lines of go test, which must not count twice.
	p.abandon()
	repeated := p.outer.finish()[goTest]
	p.outer.tallies[goTest] = tally{}
	p.goProgress = goProgress{}
	p.loneFail = 0
	if contains(line, " runs, ") {
		// The totals of --rerun-fails hide whether a test passed in the end. Only gotestsum's exit code tells.
		t.failures = t.failures && p.tool != "gotestsum"
		t.passed.missing, t.failed.missing = true, true
		return
	}
	t.record(outOf(countBefore(line, "test"), countBefore(line, "failure"), countBefore(line, "skipped")))
	if repeated.failures || countBefore(line, "error") > 0 && countBefore(line, "test") == 0 {
		t.fail()
	}
}
