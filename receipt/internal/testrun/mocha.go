package testrun

import "bytes"

type mochaReader struct {
	// sawTest without sawTotals shows a run that died, since Mocha prints no opening line.
	sawTest, sawTotals bool
	// inFailures is set below the totals, where each failure has a number and then its titles, one to a line.
	inFailures bool
	titles     [][]byte
}

func (m *mochaReader) read(p *parser, line []byte) bool {
	n, word := counted(line, "  ")
	_, entry, isNumbered := number(unindented(line))
	switch {
	case has(word, "passing (") && ends(word, ")"):
		*m = mochaReader{sawTotals: true}
		p.tally(mocha).record(runCounts{passed: n})
	case string(word) == "pending" && m.sawTotals:
		p.tally(mocha).skipped.add(n)
	case string(word) == "failing":
		m.inFailures = true
		p.tally(mocha).failed.add(n)
		p.tally(mocha).fail()
	case m.inFailures && isNumbered && has(entry, ") ") && !has(line, "   "):
		m.titles = nil
		m.follow(p, entry[1:])
	case has(line, "Error: No test files found"):
		p.tally(mocha).record(runCounts{})
	case has(unindented(line), "✔ "):
		m.sawTest = true
	}
	return false
}

func (m *mochaReader) follow(p *parser, line []byte) bool {
	const maxDepth = 20
	title, isLast := bytes.CutSuffix(unindented(line), []byte(":"))
	m.titles = append(m.titles, bytes.Clone(title))
	if isLast {
		p.tally(mocha).name(bytes.Join(m.titles, []byte(" ")))
	} else if len(m.titles) < maxDepth {
		p.listener = m
	}
	return false
}

func (m *mochaReader) finish(p *parser) {
	if m.sawTest && !m.sawTotals && p.tool == "mocha" {
		p.tally(mocha).breakOff()
	}
}
