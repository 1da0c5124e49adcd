package testrun

type rspecReader struct{}

func (rspecReader) read(p *parser, line []byte) bool {
	n, rest := counted(line, "")
	switch {
	case (has(rest, "example, ") || has(rest, "examples, ")) && contains(rest, " failure"):
		p.tally(rspec).record(outOf(n, countBefore(rest, "failure"), countBefore(rest, "pending")))
		if contains(rest, " outside of examples") {
			p.tally(rspec).fail()
		}
	case has(line, "rspec ./"), has(line, "rspec './"):
		if _, name, isNamed := cut(line, " # "); isNamed {
			p.tally(rspec).fail()
			p.tally(rspec).name(name)
		}
	}
	return false
}
