package testrun

// appleSymbol is the first byte of the signs that Swift Testing takes from Apple's own font.
const appleSymbol = "\xf4"

// A swiftReader reads XCTest and Swift Testing, under swift test or xcodebuild. Both report in one run, even if
// one has no test. It gives no counts: each suite repeats those of the suites in it, and a parallel run has none.
type swiftReader struct{}

func (swiftReader) read(p *parser, line []byte) bool {
	switch {
	case has(line, "** TEST ") && ends(line, " FAILED **"), has(line, "Test Suite '") && contains(line, " tests' failed at "):
		p.tally(swift).fail()
	case has(line, "Test Case '"), has(line, "Test case '"):
		name, result, _ := cut(line[len("Test Case '"):], "' ")
		if has(result, "failed ") {
			p.tally(swift).name(name)
		}
		if has(result, "passed ") || has(result, "failed ") {
			p.tally(swift).ended(true)
		}
	case contains(line, " Executed ") && contains(line, " unexpected) in "):
		skipped := countBefore(line, "test skipped") + countBefore(line, "tests skipped")
		p.tally(swift).ended(countAfter(line, " Executed") > skipped)
	case contains(line, " Test run with ") && contains(line, " failed after "):
		p.tally(swift).fail()
	case contains(line, " Test run with ") && contains(line, " passed after "):
		p.tally(swift).ended(countAfter(line, " Test run with") > 0)
	case has(line, "warning: No matching test cases were run"):
		p.tally(swift).ended(false)
	case has(line, "[") && contains(line, "] Testing "): // swift test --parallel, which alone does not identify it
		p.tally(swift).ran = true
	}
	return false
}
