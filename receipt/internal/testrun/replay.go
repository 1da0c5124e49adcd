package testrun

import "bytes"

// replayLine reads the lines in which a task runner says that it took a result from its cache.
func (p *parser) replayLine(line []byte) {
	switch {
	case has(line, "Cached:") && ends(line, " total"):
		if replayed, _, _ := number(bytes.TrimSpace(line[len("Cached:"):])); replayed > 0 {
			p.replayer = "turbo"
		}
	case has(line, "Nx read the output from the cache"),
		has(line, "> nx run ") && (ends(line, " cache]") || ends(line, "left as is]")):
		p.replayer = "nx"
	case has(line, "> Task :") && (ends(line, " UP-TO-DATE") || ends(line, " FROM-CACHE")):
		// Nearly every build has some task that is up to date, so only those that check count.
		if task := line[bytes.LastIndexByte(line, ':')+1:]; has(task, "test ") || has(task, "check ") || contains(task, "Test ") {
			p.replayer = "Gradle"
		}
	case isDigit(line[0]) && contains(line, " actionable task") && !contains(line, " executed"):
		p.replayer = "Gradle"
	}
}
