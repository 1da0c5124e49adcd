package testrun

import "bytes"

type vitestReader struct{}

// read takes Vitest's totals and failures. It relies on the labels being aligned to the right.
func (vitestReader) read(p *parser, line []byte) bool {
	const labelWidth = len(" Test Files  ")
	switch {
	case has(line, `{"numTotalTestSuites":`):
		p.vitestReport(line)
	case has(line, " RUN  v"):
		p.open(vitest)
	case has(line, "No test files found, exiting with code "):
		p.close(vitest)
		p.tally(vitest).record(runCounts{})
	case has(line, "      Tests  "):
		if o, ok := vitestCounts(line[labelWidth:]); ok || string(line[labelWidth:]) == "no tests" {
			p.tally(vitest).record(o)
		}
	case has(line, " Test Files  "), has(line, "     Errors  "), has(line, "Type Errors  "):
		if has(line, " Test Files  ") {
			p.close(vitest)
			p.sink.countUnits(countAfter(line, "("))
		}
		if o, _ := vitestCounts(line[labelWidth:]); o.failed > 0 {
			p.tally(vitest).fail()
		}
	case has(line, " FAIL  "):
		// In colour Jest begins a line this way too, but names only a file.
		if name, _, wholeFile := cut(line[len(" FAIL  "):], " [ "); wholeFile || contains(name, " > ") {
			p.tally(vitest).fail()
			p.tally(vitest).name(name)
		}
	}
	return false
}

// list reports " ✓ file (2 tests)", and " ✓ file > test" of the verbose reporter and of the list of failures.
func (vitestReader) list(sink *Listing, line []byte) {
	if !has(line, " ") || has(line, "  ") {
		return
	}
	mark, text, _ := cut(line[1:], " ")
	file, rest, _ := cut(unindented(text), " ")
	switch {
	case string(mark) == "RUN" && has(file, "v"):
		sink.root = string(bytes.TrimSpace(rest))
	case isScript(file) && has(rest, "> "):
		sink.inFile(file, withoutTime(rest[len("> "):]), outcomeOf(mark))
	case isScript(file) && has(rest, "(") && contains(rest, " test"):
		sink.inFile(file, nil, outcomeOf(mark))
	}
}

// vitestCounts reads "1 failed | 2 passed (3)".
func vitestCounts(text []byte) (runCounts, bool) {
	list, _, _ := cut(text, " (")
	return parseRunCounts(bytes.TrimSpace(list), " | ")
}

// vitestReport reads the counts that the JSON reporter's one line begins with.
func (p *parser) vitestReport(line []byte) {
	field := func(name string) int { return countAfter(line, `"num`+name+`":`) }
	t := p.tally(vitest)
	t.record(runCounts{passed: field("PassedTests"), failed: field("FailedTests"), skipped: field("PendingTests") + field("TodoTests")})
	if field("FailedTestSuites") > 0 {
		t.fail()
	}
}
