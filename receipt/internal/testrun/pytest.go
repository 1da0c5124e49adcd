package testrun

import (
	"bytes"
	"slices"
)

type pytestReader struct{}

func (pytestReader) read(p *parser, line []byte) bool {
	switch {
	case line[0] == '=' && ends(line, "="):
		p.pytestBanner(line)
	case line[0] == '_':
		p.current().pytest.readHeading(line)
	case line[0] == '!':
		p.pytestInterruption(line)
	case line[0] == 'n' || isDigit(line[0]):
		p.pytestSummary(line, false)
	case has(line, "INTERNALERROR> "):
		p.tally(pytest).fail()
	case has(line, "FAILED ") && !has(line, "FAILED ("):
		p.pytestFailure(line[len("FAILED "):])
	case has(line, "ERROR "):
		p.pytestFailure(line[len("ERROR "):])
	default:
		p.pytestProgress(line)
	}
	return false
}

func (p *parser) pytestProgress(line []byte) {
	switch counts, rest := readMarks(line); {
	case len(rest) == len(line):
	case len(rest) == 0:
		p.current().pytest.progress.add(counts)
	case has(rest, " ") && ends(rest, "]"):
		p.current().pytest.progress.add(counts)
		p.current().pytest.reachedEnd = ends(rest, "[100%]")
	}
}

// pytestRun is what pytest has printed before its last line.
type pytestRun struct {
	inFailures, inSummary, hasWarned bool
	// headings name the failures, for a run whose short summary does not, as under -rs.
	headings  names
	hasListed bool
	// progress counts the marks of the tests, which is all that -qq prints.
	progress   runCounts
	reachedEnd bool
}

// readHeading reads "____ TestA.test_a ____", but not the "_ _ _" between two frames.
func (run *pytestRun) readHeading(line []byte) {
	if name := bytes.Trim(line, "_"); run.inFailures && !run.headings.full() && has(name, " ") && ends(name, " ") && !has(name, " _ ") {
		run.headings.add(string(bytes.TrimSpace(name)))
	}
}

// finish counts the progress marks if no last line came. The command must be known to be pytest, since anything might print dots.
func (pytestReader) finish(p *parser) {
	run, t := p.outer.pytest, &p.outer.tallies[pytest]
	switch {
	case p.tool != "pytest" || run.progress == runCounts{} || t.passed.given:
	case run.reachedEnd:
		t.record(run.progress)
	default:
		t.breakOff()
	}
}

// pytestInterruption reads the line that pytest.exit prints. The summary after it looks complete, but is not.
func (p *parser) pytestInterruption(line []byte) {
	if ends(line, "!") && contains(line, " _pytest.outcomes.Exit: ") {
		p.current().tallies[pytest].breakOff()
		outer := &p.outer.tallies[pytest]
		outer.unfinished = outer.unfinished || p.enclosure.depth <= 1
	}
}

// pytestBanner reads a line such as "===== test session starts =====".
func (p *parser) pytestBanner(line []byte) {
	title := bytes.Trim(line, "= ")
	switch string(title) {
	case "":
	case "test session starts":
		p.open(pytest)
	case "FAILURES":
		p.current().pytest.inFailures = true
	case "short test summary info":
		p.current().pytest.inSummary = true
	case "warnings summary":
		p.current().pytest.hasWarned = true
	default:
		p.pytestSummary(title, true)
	}
}

// pytestSummary reads "1 failed, 2 passed in 0.05s", which -q prints without a banner.
func (p *parser) pytestSummary(line []byte, banner bool) {
	if !ends(line, "s") && !ends(line, ")") {
		return
	}
	list, duration, _ := cut(line, " in ")
	if !isPytestDuration(duration) {
		return
	}
	o, ok := parseRunCounts(list, ", ")
	collectedOnly := contains(list, "test collected") || contains(list, "tests collected")
	if !ok && !collectedOnly && string(list) != "no tests ran" {
		return
	}
	if !p.isPytestsOwn(list) && !collectedOnly {
		return
	}
	if f := p.current(); !f.pytest.hasListed {
		f.tallies[pytest].names.merge(f.pytest.headings)
	}
	if banner {
		p.close(pytest)
	}
	f := p.current()
	f.tallies[pytest].record(o)
	f.pytest = pytestRun{}
}

// isPytestsOwn reports whether a list of counts is pytest's, and not a linter's "0 errors, 2 warnings".
func (p *parser) isPytestsOwn(list []byte) bool {
	run := p.current().pytest
	if p.within(pytest) || run.inSummary || run.hasWarned || p.tool == "pytest" {
		return true
	}
	hasZero := has(list, "0 ") || contains(list, ", 0 ")
	onlyErrors := !contains(list, ",") && contains(list, " error") // in collecting
	countsTests := slices.ContainsFunc([]string{"passed", "failed", "skipped", "deselected", "no tests ran"}, func(word string) bool {
		return contains(list, word)
	})
	return !hasZero && (countsTests || onlyErrors)
}

// isPytestDuration accepts "0.05s" and "65.12s (0:01:05)".
func isPytestDuration(text []byte) bool {
	_, fraction, ok := number(text)
	return ok && len(fraction) >= 4 && fraction[0] == '.' && isDigit(fraction[1]) && isDigit(fraction[2]) &&
		(string(fraction[3:]) == "s" || has(fraction[3:], "s (") || string(fraction[3:]) == " seconds")
}

// pytestFailure reads an entry of the short summary.
func (p *parser) pytestFailure(entry []byte) {
	f := p.current()
	word, _, _ := cut(entry, " ")
	namesTest := contains(word, ".py::") || f.pytest.inSummary && contains(word, ".")
	if !namesTest {
		return
	}
	name := pytestName(entry)
	f.tallies[pytest].fail()
	f.tallies[pytest].name(name)
	f.pytest.hasListed = true
	p.sink.pytestResult(name, Failed)
}

// pytestName takes the message off "file.py::test[parameters] - message".
func pytestName(entry []byte) []byte {
	name, _, _ := cut(entry, " - ")
	if !contains(name, "[") {
		return name
	}
	if end := bytes.Index(entry, []byte("] - ")); end >= 0 {
		return entry[:end+1]
	}
	return entry
}

// list reports "file.py ..F", "file.py::test PASSED" of -v, and "PASSED file.py::test" of -rA and xdist.
func (pytestReader) list(sink *Listing, line []byte) {
	if has(line, "[gw") { // "[gw0] [ 33%] "
		_, line, _ = cut(line[len("[gw"):], " [")
		_, line, _ = cut(line, "] ")
	}
	first, rest, _ := cut(line, " ")
	switch marks, after := readMarks(rest); {
	case string(first) == "rootdir:":
		sink.root = string(rest)
	case ends(first, ".py") && (len(after) == 0 || has(after, " ") && ends(after, "]")):
		if marks.failed > 0 {
			sink.inFile(first, nil, Failed)
		} else if marks.passed > 0 {
			sink.inFile(first, nil, Passed)
		}
		sink.countUnits(len(sink.Units)) // this form names every file
	case contains(first, ".py::"):
		for word := range bytes.FieldsSeq(rest) {
			if outcome := outcomeOf(word); outcome != Absent && bytes.Equal(word, bytes.ToUpper(word)) {
				name, _, _ := cut(line, " "+string(word))
				sink.pytestResult(name, outcome)
				return
			}
		}
	case outcomeOf(first) != Absent && contains(rest, ".py::"):
		sink.pytestResult(pytestName(rest), outcomeOf(first))
	}
}

func (l *Listing) pytestResult(id []byte, outcome Outcome) {
	if file, name, _ := cut(bytes.TrimSpace(id), "::"); !contains(file, " ") {
		l.inFile(file, name, outcome)
	}
}
