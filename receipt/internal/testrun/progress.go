package testrun

// progressLine reads a row of marks, one for each test, as pytest and unittest print them.
func (p *parser) progressLine(line []byte) {
	var counts runCounts
	marks := 0
reading:
	for ; marks < len(line); marks++ {
		switch line[marks] {
		case '.':
			counts.passed++
		case 's':
			counts.skipped++
		case 'x', 'X', 'u', 'R':
			counts.expected++
		case 'F', 'E':
			counts.failed++
		default:
			break reading
		}
	}
	switch rest := line[marks:]; {
	case marks == 0:
	case len(rest) == 0:
		p.current().unittest.seenToPass += counts.passed
		p.current().pytest.progress.add(counts)
	case has(rest, " ") && ends(rest, "]"):
		p.current().pytest.progress.add(counts)
		p.current().pytest.reachedEnd = ends(rest, "[100%]")
	}
}
