package testrun

import "bytes"

type goReader struct{}

func (goReader) read(p *parser, line []byte) bool {
	switch line[0] {
	case '=':
		return p.goProgressLine(line)
	case '-':
		return p.goResultLine(line)
	case '{':
		p.goEventLine(line)
		return has(line, `{"Time":"`)
	case 't':
		if !has(line, "testing: ") {
			return false // most likely the path of a test
		}
	}
	if isGoTestName(line) && bytes.IndexByte(line, ' ') < 0 {
		p.goProgress.listedAt = p.lines
	}
	p.goPackageLine(line)
	return false
}

// readEnd finds a package's closing PASS, which follows whatever its last test has printed.
func (goReader) readEnd(p *parser, line []byte) {
	p.goProgress.open = p.goProgress.open && !ends(line, "PASS")
}

func (goReader) finish(p *parser) {
	if p.goProgress.open {
		p.outer.tallies[goTest].breakOff()
	}
	// A bare FAIL counts only as the first or last line, which is what `go test | tail -1` leaves.
	if p.loneFail > 0 && (p.loneFail == 1 || p.loneFail == p.lines) {
		p.outer.tallies[goTest].fail()
	}
}

// goPackage is what go test has printed since the last package's result.
// Only top-level tests are counted.
type goPackage struct {
	runCounts
	benchmarked bool
	unmatched   bool // it warned that there were no tests to run
}

// goProgress distinguishes a package that passed from a package that exited early or only listed its tests.
type goProgress struct {
	// open means that a test has begun, and the "PASS" that ends its package has not come.
	open bool
	// listedAt is the number of the last line that was only a test's name.
	listedAt int
}

func isGoTestName(name []byte) bool {
	return has(name, "Test") || has(name, "Example") || has(name, "Fuzz") || has(name, "Benchmark")
}

// goPassed notes a line such as "ok  \tm/a\t(cached)". tab is a tab, or its JSON escape.
func (p *parser) goPassed(line []byte, tab string) {
	name, result, _ := cut(line[len("ok  ")+len(tab):], tab)
	if contains(result, "[no tests to run]") {
		p.sink.goPackage(name, Skipped)
		return
	}
	p.sink.goPackage(name, Passed)
	if len(p.goPackages) < maxGoPackages {
		p.goPackages = withPackage(p.goPackages, string(name), has(result, "(cached)"))
	}
}

// goPackage notes a package's outcome, and gives it the tests that were listed before its line.
func (l *Listing) goPackage(name []byte, outcome Outcome) {
	if l == nil {
		return
	}
	l.unit(name, outcome)
	l.unitCount = len(l.Units) // go test names every package
	for test, result := range l.goTests {
		l.test(name, []byte(test), result)
	}
	clear(l.goTests)
}

// list reports the results of tests and of subtests, which are indented.
func (goReader) list(sink *Listing, line []byte) {
	if name, outcome := goResult(unindented(line)); outcome != Absent {
		sink.goTests[string(name)] = max(sink.goTests[string(name)], outcome)
	}
}

// goResult splits a line such as "--- PASS: TestName (0.00s)". The outcome of any other line is Absent.
func goResult(line []byte) (name []byte, outcome Outcome) {
	const start, markEnd = len("--- "), len("--- PASS")
	if len(line) < markEnd || !has(line, "--- ") || !has(line[markEnd:], ": ") {
		return nil, Absent
	}
	name = line[markEnd+len(": "):]
	if end := bytes.IndexByte(name, ' '); end >= 0 {
		name = name[:end]
	}
	return name, outcomeOf(line[start:markEnd])
}

func withPackage(packages map[string]bool, name string, replayed bool) map[string]bool {
	if packages == nil {
		packages = map[string]bool{}
	}
	packages[name] = packages[name] || replayed
	return packages
}

// goProgressLine reads the "=== RUN" and "=== PAUSE" lines of go test -v.
func (p *parser) goProgressLine(line []byte) bool {
	if has(line, "=== RUN   ") {
		name := line[len("=== RUN   "):]
		p.goProgress.open = true
		if p.isOpenGoTest(name) {
			p.abandon() // the open test crashed, and this test has the same name in another package
		}
		if p.enclosure.depth == 0 && bytes.IndexByte(name, '/') < 0 {
			p.open(goTest)
			p.enclosure.test = append(p.enclosure.test[:0], name...)
		}
		return true
	}
	// Parallel tests interleave, so what follows is no longer this test's alone.
	if has(line, "=== PAUSE ") && p.isOpenGoTest(line[len("=== PAUSE "):]) {
		p.close(goTest)
		return true
	}
	return false
}

func (p *parser) isOpenGoTest(name []byte) bool {
	return p.within(goTest) && bytes.Equal(name, p.enclosure.test)
}

// goResultLine counts the result of a top-level test.
func (p *parser) goResultLine(line []byte) (taken bool) {
	name, outcome := goResult(line)
	if outcome == Absent || !isGoTestName(name) {
		return false
	}
	if p.isOpenGoTest(name) {
		p.close(goTest)
	}
	f := p.current()
	switch outcome {
	case Passed:
		f.goPackage.passed++
	case Failed:
		f.goPackage.failed++
		f.tallies[goTest].name(name)
	default:
		f.goPackage.skipped++
	}
	return true
}

// goPackageLine reads the lines about a whole package.
func (p *parser) goPackageLine(line []byte) {
	switch {
	case has(line, "ok  \t"):
		f := p.current()
		onlyListed := p.goProgress.listedAt > 0 && p.goProgress.listedAt == p.lines-1
		f.goPackage.unmatched = f.goPackage.unmatched || ends(line, "[no tests to run]") || onlyListed
		if p.goProgress.open {
			f.tallies[goTest].breakOff()
		}
		p.goProgress.open = false
		p.goPassed(line, "\t")
		f.goPackage.end(&f.tallies[goTest])
	case has(line, "FAIL\t") && (ends(line, "s") || ends(line, " failed]")):
		f := p.current()
		t := &f.tallies[goTest]
		t.fail()
		name := line[len("FAIL\t"):]
		p.sink.goPackage(name[:max(0, bytes.IndexAny(name, "\t "))], Failed)
		p.goProgress.open = false
		t.failed.missing = t.failed.missing || f.goPackage.failed == 0
		if ends(line, "s") {
			f.goPackage.end(t)
		}
	case string(line) == "FAIL":
		p.loneFail = p.lines
	case has(line, "?   \t") && ends(line, "[no test files]"),
		has(line, "\t") && ends(line, "\t\tcoverage: 0.0% of statements"),
		string(line) == "no packages to test":
		p.tally(goTest).record(runCounts{})
	case string(line) == "testing: warning: no tests to run":
		p.current().goPackage.unmatched = true
	case has(line, "goos: "), has(line, "fuzz: elapsed: "):
		p.current().goPackage.benchmarked = true
	}
}

func (g *goPackage) end(t *tally) {
	switch {
	case g.unmatched:
		// A parent passes though the filter matched none of its subtests.
		t.record(runCounts{failed: g.failed})
	case g.passed+g.skipped > 0:
		t.record(g.runCounts)
	default:
		// Without -v only failures are listed.
		t.record(runCounts{failed: g.failed, expected: 1})
		t.passed.missing, t.skipped.missing = true, true
	}
	t.ran = t.ran || g.benchmarked
	*g = goPackage{}
}

// finish counts the tests of a package whose result never came, as when a test
// binary is run by itself.
func (g *goPackage) finish(t *tally) {
	if g.runCounts != (runCounts{}) || g.unmatched {
		g.end(t)
	}
}
