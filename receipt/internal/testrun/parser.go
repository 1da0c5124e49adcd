package testrun

// A parser hands each line of one stream to the runner that could have printed it.
//
// A test may print another run's output. So findings between a runner's opening and closing
// lines are held apart. The closing line has the real results, and discards them. If that
// line never comes, they count.
type parser struct {
	outer, held findings
	enclosure   enclosure

	lines int
	// loneFail is the number of the last line that was just "FAIL".
	loneFail int

	// tool is the runner that the command is known to be, if any.
	tool    string
	readers [runnerCount]lineReader
	// listener is the runner that gets the next line first, whatever the line begins with.
	listener follower

	// sink is nil unless the output is being listed.
	sink *Listing

	replayer string
	// emptyChooser is the workspace tool that found no package or task.
	emptyChooser string
	// inOtherTAP means that lines which look like Node's counts are another producer's.
	inOtherTAP bool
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

// close ends a run of r, and discards what was held. It keeps the names of r's own failures,
// which are listed before the closing line.
func (p *parser) close(r runner) {
	if !p.within(r) {
		return
	}
	p.enclosure.depth--
	if p.enclosure.depth == 0 && p.enclosure.used {
		if r != goTest {
			p.outer.tallies[r].names.merge(p.held.tallies[r].names)
		}
		p.held, p.enclosure.used = findings{}, false
	}
}

// abandon ends an enclosure that will never close, and counts what was held.
func (p *parser) abandon() {
	p.outer.tallies.merge(p.held.finish())
	p.held, p.enclosure = findings{}, enclosure{}
}

// line reads a line that is not empty, and reports whether a runner has claimed it.
func (p *parser) line(line []byte) (taken bool) {
	p.lines++
	if p.sink != nil {
		for _, r := range listers {
			r.list(p.sink, line)
		}
	}
	if listener := p.listener; listener != nil {
		p.listener = nil
		if listener.follow(p, line) {
			return true
		}
	}
	wanted := byFirst[line[0]]
	if line[0] == ' ' {
		text := unindented(line)
		if len(text) == 0 {
			return true
		}
		wanted = byIndented[text[0]]
	}
	for _, r := range wanted {
		if p.reader(r).read(p, line) {
			return true
		}
	}
	for _, r := range byLast[line[len(line)-1]] {
		p.reader(r).(endReader).readEnd(p, line)
	}
	return false
}

// A finisher is a lineReader that has more to report at the end of the stream.
type finisher interface {
	finish(p *parser)
}

// An endReader is a lineReader whose row has asked for lines by their last byte.
type endReader interface {
	readEnd(p *parser, line []byte)
}

// A lister is a lineReader with lines that only a sink needs, such as those of passing tests. These may begin
// with any byte, so a lister sees every line when there is a sink.
type lister interface {
	list(sink *Listing, line []byte)
}

var listers = []lister{goReader{}, pytestReader{}, jestReader{}, vitestReader{}}

// A follower is a lineReader that sometimes makes itself the parser's listener.
type follower interface {
	follow(p *parser, line []byte) (taken bool)
}

func (p *parser) reader(r runner) lineReader {
	if p.readers[r] == nil {
		p.readers[r] = runners[r].new()
	}
	return p.readers[r]
}

func (p *parser) finish() tallies {
	if p.within(pytest) || p.within(vitest) || p.within(nextest) {
		p.outer.tallies[p.enclosure.runner].breakOff()
	}
	p.cargo.brokeOff = p.within(cargo)
	p.abandon()
	for _, reader := range p.readers {
		if f, ok := reader.(finisher); ok {
			f.finish(p)
		}
	}
	return p.outer.finish()
}

func (f *findings) finish() tallies {
	f.goPackage.finish(&f.tallies[goTest])
	f.goEvents.finish(&f.tallies[goTest])
	return f.tallies
}
