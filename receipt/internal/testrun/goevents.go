package testrun

import (
	"bytes"
	"encoding/json"
)

// goEvents sums up the events of go test -json, whose packages interleave.
type goEvents struct {
	runCounts
	// results only tells finish that there were events. A package without test files has a result too,
	// and under -cover that is a pass. It is not "ok".
	results, packagesOK, packagesUnmatched int
	// running counts the tests that have begun and have no result.
	running             int
	benchmarked, listed bool
}

// goEventLine reads an event of go test -json. It relies on the order of the fields, since decoding
// each line would be many times too slow.
func (p *parser) goEventLine(line []byte) {
	if !has(line, `{"Time":"`) {
		if has(line, `{"ImportPath":"`) && ends(line, `"Action":"build-fail"}`) {
			p.tally(goTest).fail()
		}
		return
	}
	action := nextField(line)
	if !has(action, `"Action":"`) {
		return
	}
	action = action[len(`"Action":"`):]
	switch {
	case has(action, `output","Package":"`):
		if output := nextField(action[len(`output",`):]); has(output, `"Output":"`) {
			p.goPackageOutput(output[len(`"Output":"`):])
		}
	case has(action, `run","Package":"`) && has(nextField(action[len(`run",`):]), `"Test":"Test`):
		p.current().goEvents.running++
	case has(action, `pass","Package":"`), has(action, `fail","Package":"`), has(action, `skip","Package":"`):
		f := p.current()
		f.goEvents.result(&f.tallies[goTest], action[0], nextField(action[len(`pass",`):]))
		if p.sink != nil {
			p.sink.goEvent(line)
		}
	}
}

// goEvent notes the result in an event. A package's pass is taken from its "ok" line, which also says if no test ran.
func (l *Listing) goEvent(line []byte) {
	var event struct{ Action, Package, Test string }
	_ = json.Unmarshal(line, &event) // a broken event names nothing
	l.test([]byte(event.Package), []byte(event.Test), outcomeOf([]byte(event.Action)))
	if event.Test == "" && event.Action == "fail" {
		l.goPackage([]byte(event.Package), Failed)
	}
}

// nextField skips a field whose value holds no comma: a time or an import path.
func nextField(fields []byte) []byte { return fields[bytes.IndexByte(fields, ',')+1:] }

func (p *parser) goPackageOutput(output []byte) {
	g := &p.current().goEvents
	switch {
	case has(output, `ok  \t`) && contains(output, "[no tests to run]"):
		g.packagesUnmatched++
	case has(output, `ok  \t`):
		g.packagesOK++
		p.goPassed(output, `\t`)
	case isGoTestName(output) && !contains(output, " "):
		g.listed = true
	case has(output, "goos: "):
		g.benchmarked = true
	}
}

// result counts a test's or a package's result. action is the first letter of pass, fail or skip, and fields follow the package.
func (g *goEvents) result(t *tally, action byte, fields []byte) {
	if action == 'f' {
		t.fail()
	}
	if !has(fields, `"Test":"`) {
		if action != 'f' { // a package that failed may not have been built
			g.results++
		}
		return
	}
	if has(fields, `"Test":"Test`) {
		g.running--
	}
	name := fields[len(`"Test":"`):]
	name = name[:max(0, bytes.IndexByte(name, '"'))]
	switch {
	case bytes.IndexByte(name, '/') >= 0:
	case action == 'p':
		g.passed++
	case action == 's':
		g.skipped++
	default:
		g.failed++
		t.name(name)
	}
}

func (g *goEvents) finish(t *tally) {
	if *g == (goEvents{}) {
		return
	}
	if g.packagesUnmatched > 0 && g.packagesOK == 0 {
		g.passed = 0
	}
	t.record(g.runCounts)
	t.ran = t.ran || g.benchmarked || g.skipped == 0 && g.packagesOK > 0 && !g.listed
	t.unfinished = t.unfinished || g.running > 0
	*g = goEvents{}
}
