package testrun

type phpunitReader struct {
	// inFailures is set in the lists of failures and errors, and not in the lists of warnings and skips.
	inFailures bool
}

func (u *phpunitReader) read(p *parser, line []byte) bool {
	_, entry, isNumbered := number(line)
	switch {
	case has(line, "PHPUnit ") && contains(line, " by Sebastian Bergmann"):
		p.tally(phpunit).begin()
	case has(line, "OK (") && contains(line, " assertion"):
		p.tally(phpunit).end(runCounts{passed: countAfter(line, "(")})
	case has(line, "Tests: ") && contains(line, ", Assertions: "):
		failed := countAfter(line, "Failures:") + countAfter(line, "Errors:")
		p.tally(phpunit).end(outOf(countAfter(line, "Tests:"), failed, countAfter(line, "Skipped:")+countAfter(line, "Incomplete:")))
	case string(line) == "No tests executed!", has(line, "Available test"):
		p.tally(phpunit).end(runCounts{})
	case has(line, "There was "), has(line, "There were "):
		u.inFailures = countBefore(line, "failure")+countBefore(line, "error") > 0
	case u.inFailures && isNumbered && has(entry, ") ") && contains(entry, "::"):
		p.tally(phpunit).name(entry[1:])
	}
	return false
}
