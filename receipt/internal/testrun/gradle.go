package testrun

import "bytes"

// A gradleReader reads Gradle, which prints counts only after a failure.
type gradleReader struct {
	testTasks int
}

func (g *gradleReader) read(p *parser, line []byte) bool {
	n, rest := counted(line, "")
	switch {
	case has(line, "> Task :"):
		task, outcome, _ := cut(line[bytes.LastIndexByte(line, ':')+1:], " ")
		g.task(p, task, string(outcome))
		return true
	case has(rest, "tests completed, "), has(rest, "test completed, "):
		p.tally(gradle).record(outOf(n, countBefore(rest, "failed"), countBefore(rest, "skipped")))
	case has(rest, "actionable task") && !contains(rest, " executed"):
		p.replayer = "Gradle"
	case has(line, "Execution failed for task "):
		p.listener = g
	}
	return false
}

func (g *gradleReader) task(p *parser, name []byte, outcome string) {
	isTest := string(name) == "test" || ends(name, "Test") && !has(name, "compile")
	// Only test and check tasks count as replayed, since nearly every build has some task that is up to date.
	if (isTest || string(name) == "check") && (outcome == "UP-TO-DATE" || outcome == "FROM-CACHE") {
		p.replayer = "Gradle"
	}
	t := p.tally(gradle)
	switch {
	case !isTest:
	case outcome == "NO-SOURCE" || outcome == "SKIPPED":
		t.ended(false)
		t.incidental = true
	default:
		g.testTasks++
		if outcome != "FAILED" {
			t.ended(true)
		}
		// The counts would be those of the failing tasks alone.
		t.passed.missing, t.skipped.missing = g.testTasks > 1, g.testTasks > 1
	}
}

// follow reads why a task has failed.
func (g *gradleReader) follow(p *parser, line []byte) bool {
	if has(line, "> No tests found for given includes") {
		p.tally(gradle).record(runCounts{})
	} else {
		p.tally(gradle).failures = true // counts only if the output has mentioned tests
	}
	return true
}

// readEnd reads "AddTest > adds FAILED".
func (g *gradleReader) readEnd(p *parser, line []byte) {
	if name, failed := bytes.CutSuffix(line, []byte(" FAILED")); failed && contains(name, " > ") && prefixLength(line) == 0 {
		p.tally(gradle).name(name)
	}
}
