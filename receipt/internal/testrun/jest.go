package testrun

import "bytes"

type jestReader struct{ lineByLine }

func (jestReader) read(p *parser, line []byte) bool {
	switch {
	case has(line, "Tests: ") && ends(line, " total"):
		if o, ok := parseRunCounts(bytes.TrimSpace(line[len("Tests: "):]), ", "); ok {
			p.tally(jest).record(o)
		}
	case has(line, "Test Suites: "):
		// A file that does not load fails no test.
		if o, _ := parseRunCounts(line[len("Test Suites: "):], ", "); o.failed > 0 {
			p.tally(jest).fail()
		}
	case has(line, "No tests found, exiting with code "), has(line, "No tests found related to files changed "):
		p.tally(jest).record(runCounts{})
	case has(line, "  ●  process.exit called with "):
		p.tally(jest).breakOff()
	case has(line, "  ● "):
		if name := line[len("  ● "):]; string(name) != "Console" && string(name) != "Test suite failed to run" {
			p.tally(jest).name(name)
		}
	}
	return false
}
