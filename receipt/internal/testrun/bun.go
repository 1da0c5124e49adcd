package testrun

type bunReader struct {
	// totals are held until the closing line, since any program might print " 1 pass".
	totals  runCounts
	crashed bool
}

func (b *bunReader) read(p *parser, line []byte) bool {
	n, word := counted(unindented(line), "")
	switch {
	case string(word) == "pass":
		*b = bunReader{totals: runCounts{passed: n}}
	case string(word) == "skip", string(word) == "todo":
		b.totals.skipped += n
	case string(word) == "fail":
		b.totals.failed = n
	case string(word) == "error", string(word) == "errors":
		b.crashed = true
	case has(line, "bun test v"):
		p.tally(bun).begin()
	case has(line, "(fail) "), has(line, "✗ "):
		_, name, _ := cut(line, " ")
		p.tally(bun).name(withoutDuration(name))
	case has(line, "Ran ") && contains(line, " across ") && ends(line, "s]"):
		p.tally(bun).end(b.totals)
		if b.crashed {
			p.tally(bun).fail()
		}
		*b = bunReader{}
	case has(line, "The following filters did not match any test files"), has(line, "error: regex ") && contains(line, " matched 0 tests."):
		p.tally(bun).end(runCounts{})
	}
	return false
}
