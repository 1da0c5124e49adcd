package testrun

import "bytes"

type cargoReader struct{}

func (cargoReader) read(p *parser, line []byte) bool {
	switch {
	case line[0] == ' ':
		p.cargoTarget(unindented(line))
	case isDigit(line[0]):
		p.cargoListing(line)
	case line[0] != 't' || has(line, "test "):
		p.cargoLine(line)
	}
	return false
}

// cargoTargets counts the test programs that Cargo starts, and those that report in the usual way.
type cargoTargets struct {
	started, reported int
	filtered          bool // a filter left some test out
	brokeOff          bool
}

func (c cargoTargets) plus(other cargoTargets) cargoTargets {
	return cargoTargets{c.started + other.started, c.reported + other.reported, c.filtered || other.filtered, c.brokeOff || other.brokeOff}
}

func (c cargoTargets) finish(t *tally, isCargo bool) {
	switch {
	case c.brokeOff && (isCargo || c.started > 0 || t.seen):
		t.breakOff()
	case c.started > c.reported && c.reported > 0 && !c.filtered && !t.ran: // a target has a harness of its own
		t.ran = true
		t.passed.missing = true
	}
}

// cargoTarget reads Cargo's own lines, without their indent.
func (p *parser) cargoTarget(line []byte) {
	isTestProgram := ends(line, ")") && (contains(line, "/deps/") || contains(line, `\deps\`))
	switch {
	case has(line, "Running ") && isTestProgram:
		p.cargo.started++
		p.sink.unit(line[bytes.LastIndexAny(line, `/\`)+1:len(line)-1], Passed)
	case has(line, "Doc-tests "):
		p.cargo.started++
		p.sink.unit(line, Passed)
	case has(line, "Executable ") && isTestProgram: // all that --no-run prints
		p.tally(cargo).record(runCounts{})
	}
}

// cargoListing reads the last line of --list, such as "2 tests, 0 benchmarks".
func (p *parser) cargoListing(line []byte) {
	if _, rest, _ := number(line); has(rest, " test") && (ends(rest, " benchmarks") || ends(rest, " benchmark")) {
		p.tally(cargo).record(runCounts{})
		p.cargo.reported++
	}
}

func (p *parser) cargoLine(line []byte) {
	switch {
	case has(line, "running "):
		if _, rest, ok := number(line[len("running "):]); ok && (string(rest) == " tests" || string(rest) == " test") {
			p.open(cargo)
		}
	case has(line, "test result: "):
		verdict, list, _ := cut(line[len("test result: "):], ". ")
		if o, ok := parseRunCounts(list, "; "); ok {
			p.close(cargo)
			p.cargo.reported++
			p.cargo.filtered = p.cargo.filtered || contains(list, " filtered out") && !contains(list, " 0 filtered out")
			p.tally(cargo).record(o)
			if string(verdict) == "FAILED" {
				p.tally(cargo).fail()
			}
		}
	case p.sink != nil && has(line, "test "):
		name, result, _ := cut(line[len("test "):], " ... ")
		mark, _, _ := cut(result, ",") // "ignored, reason"
		p.sink.test(nil, name, outcomeOf(mark))
	case has(line, "error: test failed, to rerun pass "),
		has(line, "error: doctest failed, to rerun pass "),
		has(line, "error: could not compile `"),
		has(line, "error: ") && (ends(line, " target failed:") || ends(line, " targets failed:")):
		p.tally(cargo).fail()
	}
}

// readEnd reads "test name ... FAILED", or "name --- FAILED" under -q.
func (cargoReader) readEnd(p *parser, line []byte) {
	switch {
	case has(line, "test ") && ends(line, " ... FAILED") && len(line) > len("test  ... FAILED"):
		line = line[len("test "):]
	case ends(line, " --- FAILED") && p.within(cargo):
	default:
		return
	}
	t := p.tally(cargo)
	t.fail()
	t.name(line[:len(line)-len(" ... FAILED")])
}
