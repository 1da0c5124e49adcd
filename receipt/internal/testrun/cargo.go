package testrun

func (p *parser) cargoLine(line []byte) {
	switch {
	case has(line, "running "):
		if _, rest, ok := number(line[len("running "):]); ok && (string(rest) == " tests" || string(rest) == " test") {
			p.open(cargo)
		}
	case has(line, "test result: "):
		verdict, list, _ := cut(line[len("test result: "):], ". ")
		if o, ok := parseRunCounts(list, "; "); ok {
			p.close(cargo)
			p.tally(cargo).record(o)
			if string(verdict) == "FAILED" {
				p.tally(cargo).fail()
			}
		}
	case has(line, "error: test failed, to rerun pass "),
		has(line, "error: doctest failed, to rerun pass "),
		has(line, "error: could not compile `"),
		has(line, "error: ") && (ends(line, " target failed:") || ends(line, " targets failed:")):
		p.tally(cargo).fail()
	}
}

// cargoFailureName reads "test name ... FAILED", or "name --- FAILED" under -q.
func (p *parser) cargoFailureName(line []byte) {
	switch {
	case has(line, "test ") && ends(line, " ... FAILED") && len(line) > len("test  ... FAILED"):
		line = line[len("test "):]
	case ends(line, " --- FAILED") && p.within(cargo):
	default:
		return
	}
	t := p.tally(cargo)
	t.fail()
	t.name(line[:len(line)-len(" ... FAILED")])
}
