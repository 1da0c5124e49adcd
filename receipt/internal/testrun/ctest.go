package testrun

import "bytes"

// A ctestReader reads CTest. It holds the totals back, since they include skipped tests that are listed only later.
type ctestReader struct {
	pending                bool
	total, failed, skipped int
	inFailures             bool
}

func (c *ctestReader) read(p *parser, line []byte) bool {
	switch {
	case p.enclosure.depth > 0: // some other runner's test has printed it
	case has(line, "Test project "):
		c.finish(p)
		p.tally(ctest).begin()
	case contains(line, "% tests passed") && contains(line, " out of "):
		c.finish(p)
		*c = ctestReader{pending: true, total: countAfter(line, " out of"), failed: countBefore(line, "tests failed")}
	case has(line, "The following tests "):
		c.inFailures = ends(line, " FAILED:")
		p.listener = c
	case has(line, "No tests were found!!!"), has(line, "Total Tests: "): // the latter ends a listing
		p.tally(ctest).end(runCounts{})
	}
	return false
}

// follow reads "\t  1 - adds (Failed)". A test that is disabled is no part of the total.
func (c *ctestReader) follow(p *parser, line []byte) bool {
	_, entry, _ := cut(line, " - ")
	end := bytes.LastIndex(entry, []byte(" ("))
	if line[0] != '\t' || end < 0 {
		return false
	}
	if c.inFailures {
		p.tally(ctest).fail()
		p.tally(ctest).name(entry[:end])
	} else if has(entry[end:], " (Skipped)") {
		c.skipped++
	}
	p.listener = c
	return true
}

func (c *ctestReader) finish(p *parser) {
	if c.pending {
		p.tally(ctest).end(outOf(c.total, c.failed, c.skipped))
	}
	c.pending = false
}
