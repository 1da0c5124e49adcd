package testrun

import "bytes"

type minitestReader struct{}

func (m *minitestReader) read(p *parser, line []byte) bool {
	n, rest := counted(line, "")
	heading := bytes.TrimLeft(line, " )"+digits) // Rails leaves the number out
	switch {
	case string(line) == "# Running:":
		p.tally(minitest).begin()
	case contains(rest, " assertions, ") && ends(rest, " skips"):
		p.tally(minitest).end(outOf(n, countBefore(rest, "failures")+countBefore(rest, "errors"), countBefore(rest, "skips")))
	case string(heading) == "Failure:", string(heading) == "Error:":
		p.listener = m
	}
	return false
}

// follow reads "AddTest#test_adds [test/add_test.rb:4]:".
func (m *minitestReader) follow(p *parser, line []byte) bool {
	if name, _, _ := cut(line, " ["); contains(name, "#test_") {
		p.tally(minitest).name(bytes.TrimSuffix(name, []byte(":")))
	}
	return false
}
