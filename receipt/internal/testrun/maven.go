package testrun

import "bytes"

// A mavenReader reads the lines of Surefire and Failsafe.
type mavenReader struct{}

func (mavenReader) read(p *parser, line []byte) bool {
	level, text, _ := cut(line, "] ")
	if string(level) != "[INFO" && string(level) != "[WARNING" && string(level) != "[ERROR" {
		return false
	}
	switch {
	case string(text) == " T E S T S":
		p.tally(maven).begin()
	case has(text, "Tests run: "):
		if !contains(text, "Time elapsed") { // a line with a time has one class's counts
			failed := countAfter(text, "Failures:") + countAfter(text, "Errors:")
			p.tally(maven).end(outOf(countAfter(text, "run:"), failed, countAfter(text, "Skipped:")))
		}
	case ends(text, "<<< FAILURE!"), ends(text, "<<< ERROR!"):
		name, _, _ := cut(text, " Time elapsed")
		p.tally(maven).name(bytes.TrimRight(name, " -"))
	case string(text) == "No tests to run.", string(text) == "Tests are skipped.":
		p.tally(maven).record(runCounts{})
		p.tally(maven).incidental = true
	case !has(text, "Failed to execute goal "):
	case contains(text, ": No tests were executed!"), contains(text, ": No tests matching pattern "):
		p.tally(maven).record(runCounts{})
	default:
		p.tally(maven).failures = true // counts only if the output has mentioned tests
	}
	return true
}
