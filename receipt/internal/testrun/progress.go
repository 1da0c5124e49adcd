package testrun

// readMarks reads a row of marks, one for each test, as pytest and unittest print them.
func readMarks(line []byte) (counts runCounts, rest []byte) {
	for i, mark := range line {
		switch mark {
		case '.':
			counts.passed++
		case 's':
			counts.skipped++
		case 'x', 'X', 'u', 'R':
			counts.expected++
		case 'F', 'E':
			counts.failed++
		default:
			return counts, line[i:]
		}
	}
	return counts, nil
}
