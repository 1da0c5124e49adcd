package testrun

// A parser hands each line of one stream to the runner that could have printed it.
//
// A test may print another run's output. So between a runner's opening line
// and its closing one, findings are held apart. The closing line, which tells
// how those tests really ended, discards them. If it never comes they count.
type parser struct {
	outer, held findings
	enclosure   enclosure

	lines int
	// loneFail is the number of the last line that was just "FAIL".
	loneFail int

	// tool is the runner that the command is known to be, if any.
	tool       string
	replayer   string
	goProgress goProgress
	goPackages map[string]bool
	cargo      cargoTargets
}

// An enclosure is a test or a run that has begun and not yet ended.
type enclosure struct {
	runner runner
	depth  int
	test   []byte // for go test
	used   bool   // whether anything is held
}

// findings are the tallies, and what each runner's reader remembers between lines.
type findings struct {
	tallies   tallies
	goPackage goPackage
	goEvents  goEvents
	unittest  unittestRun
	node      nodeRun

	pytest pytestRun
}

// current returns the findings that the present line belongs to.
func (p *parser) current() *findings {
	if p.enclosure.depth == 0 {
		return &p.outer
	}
	p.enclosure.used = true
	return &p.held
}

func (p *parser) tally(r runner) *tally { return &p.current().tallies[r] }

func (p *parser) within(r runner) bool { return p.enclosure.depth > 0 && p.enclosure.runner == r }

func (p *parser) open(r runner) {
	if p.enclosure.depth == 0 || p.enclosure.runner == r {
		p.enclosure.runner = r
		p.enclosure.depth++
	}
}

// close ends a run of r. Of what was held it keeps the names of r's own
// failures, which are listed before the closing line.
func (p *parser) close(r runner) {
	if !p.within(r) {
		return
	}
	p.enclosure.depth--
	if p.enclosure.depth == 0 && p.enclosure.used {
		if r != goTest {
			p.outer.tallies[r].merge(tally{names: p.held.tallies[r].names})
		}
		p.held, p.enclosure.used = findings{}, false
	}
}

// abandon gives up on an enclosure that will not close, and lets what it held count.
func (p *parser) abandon() {
	p.outer.tallies.merge(p.held.finish())
	p.held, p.enclosure = findings{}, enclosure{}
}

// line takes a line that is not empty. Its first byte narrows the choice, so
// that an ordinary line costs a few comparisons.
func (p *parser) line(line []byte) {
	p.lines++
	switch line[0] {
	case '{':
		p.goEventLine(line)
		p.vitestReport(line)
	case '!':
		p.pytestInterruption(line)
	case '>', 'C':
		p.replayLine(line)
	case 'B':
		p.goProgress.noteListing(line, p.lines)
	case '=':
		if !p.goProgressLine(line) {
			p.pytestBanner(line)
		}
	case '-':
		p.goResultLine(line)
	case ' ':
		p.indentedLine(line)
	case '#', "ℹ"[0]:
		p.nodeLine(line, 0)
	case 't':
		if has(line, "test ") {
			p.cargoLine(line)
		} else if has(line, "testing: ") {
			p.goPackageLine(line)
		}
	case 'r', 'e':
		p.cargoLine(line)
	case 'o', '?', '\t', 'g', 'f':
		p.goPackageLine(line)
	case 'F':
		p.goPackageLine(line)
		p.pythonLine(line)
		p.goProgress.noteListing(line, p.lines)
	case 'E', 'I', 'O', 'R':
		p.pythonLine(line)
		p.goProgress.noteListing(line, p.lines)
	case 'T', 'N':
		p.goProgress.noteListing(line, p.lines)
		p.replayLine(line)
		p.jestLine(line)
		p.vitestLine(line)
		p.pythonLine(line)
	case 'n':
		p.goPackageLine(line)
		p.nodeLine(line, 0)
		p.pytestSummary(line, false)
	case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		p.nodeLine(line, 0)
		p.pytestSummary(line, false)
		p.cargoListing(line)
		p.replayLine(line)
	}
	p.lineEnd(line)
	p.progressLine(line)
}

// lineEnd reads the lines that begin with a test's name, or with whatever that has printed.
func (p *parser) lineEnd(line []byte) {
	switch line[len(line)-1] {
	case 'D':
		p.cargoFailureName(line)
	case 'S':
		p.goProgress.open = p.goProgress.open && !ends(line, "PASS")
	case 'k':
		if ends(line, " ... ok") && !has(line, "test ") {
			p.current().unittest.seenToPass++
		}
	}
}

func (p *parser) indentedLine(line []byte) {
	indent := 1
	for indent < len(line) && line[indent] == ' ' {
		indent++
	}
	if indent == len(line) {
		return
	}
	switch line[indent] {
	case 'T', 'E', 'F', 'R', 'D':
		p.vitestLine(line)
		p.cargoTarget(line[indent:])
	case 'C', 'N':
		p.replayLine(line[indent:])
	case "●"[0]:
		p.jestLine(line)
		p.nodeLine(line[indent:], indent)
	case 'n', 'f':
		p.nodeLine(line[indent:], indent)
	}
}

func (p *parser) finish() tallies {
	if p.within(pytest) || p.within(vitest) {
		p.outer.tallies[p.enclosure.runner].breakOff()
	}
	p.cargo.brokeOff = p.within(cargo)
	if p.goProgress.open {
		p.outer.tallies[goTest].breakOff()
	}
	p.abandon()
	p.outer.pytest.finish(&p.outer.tallies[pytest], p.tool == runnerNames[pytest])
	// One word is too little to go by, unless it is what `go test | tail -1` leaves.
	if p.loneFail > 0 && (p.loneFail == 1 || p.loneFail == p.lines) {
		p.outer.tallies[goTest].fail()
	}
	return p.outer.finish()
}

func (f *findings) finish() tallies {
	f.goPackage.finish(&f.tallies[goTest])
	f.goEvents.finish(&f.tallies[goTest])
	return f.tallies
}
