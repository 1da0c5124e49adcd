package testrun

// A dotnetReader reads the console logger of VSTest, and the last lines of the terminal logger.
type dotnetReader struct {
	// totals come from the verbose form, which prints one to a line.
	totals runCounts
	// dotnet test restores a project without tests, and then skips it silently.
	restored, spokeOfTests bool
}

func (d *dotnetReader) read(p *parser, line []byte) bool {
	switch {
	case contains(line, "! ") && contains(line, " - Failed: ") && contains(line, ", Total: "):
		p.tally(dotnet).record(runCounts{
			passed: countAfter(line, "Passed:"), failed: countAfter(line, "Failed:"), skipped: countAfter(line, "Skipped:"),
		})
	case has(line, "Test summary: total: "):
		p.tally(dotnet).record(outOf(countAfter(line, "total:"), countAfter(line, "failed:"), countAfter(line, "skipped:")))
	case has(line, "Total tests: "):
		d.totals = runCounts{}
		p.listener = d
	case has(line, "No test matches the given testcase filter"), has(line, "No test is available in "):
		p.tally(dotnet).record(runCounts{})
	case has(line, "Test Run Failed."), has(line, "Test Run Aborted"):
		p.tally(dotnet).fail()
	case has(line, "  Failed ") && ends(line, "]"):
		p.tally(dotnet).name(withoutDuration(line[len("  Failed "):]))
	case has(line, "  Determining projects to restore"):
		d.restored = true
	case has(line, "Test run "):
		d.spokeOfTests = true
	}
	return false
}

func (d *dotnetReader) follow(p *parser, line []byte) bool {
	label, _, _ := cut(unindented(line), ": ")
	switch n := countAfter(line, ":"); string(label) {
	case "Passed":
		d.totals.passed = n
	case "Failed":
		d.totals.failed = n
	case "Skipped":
		d.totals.skipped = n
	case "Total time":
		p.tally(dotnet).record(d.totals)
		return true
	default:
		return false
	}
	p.listener = d
	return true
}

func (d *dotnetReader) finish(p *parser) {
	if t := p.tally(dotnet); p.tool == "dotnet test" && d.restored && !d.spokeOfTests && !t.seen {
		t.breakOff()
	}
}
