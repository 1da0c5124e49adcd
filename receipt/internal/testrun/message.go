package testrun

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"example.com/devstate.git/receipt/internal/kit"
)

// This file picks from a failed run's output the few lines that say what went wrong, and where. It knows no runner:
// it goes by the forms that compilers, linters and test runners have in common.

const (
	maxMessages     = 2
	maxScannedLines = 20_000
	// A message's place is looked for within so many lines after it, or before it.
	linesAfter, linesBefore = 30, 6
)

const (
	// placePattern captures a file and a line number. placeAtHead also captures the rest of the line.
	placePattern = `((?:[A-Za-z]:)?[\w@./\\-]*\w\.[a-zA-Z]\w{0,5})(?::line |", line |, line |[:(])(\d+)`
	placeAtHead  = `^(?:vet: |\[ERROR\] |e: )?` + placePattern + `[\d:,)\[\]]*\s*(.*)`
	// foreignPattern matches a place outside the project's own code.
	foreignPattern   = `node_modules|site-packages|/lib/python|node:|/go/src/|/rustc/|/gems/|^\s*at (?:org\.junit|java\.|new |async Promise)`
	complaintPattern = `^E\s+\S|^(?:Uncaught )?[\w.]*(?:Error|Exception)(?: \[\w+\])?: |^(?i:error|fatal error)(?:\[\w+\])?: |^panic: |panicked at |` +
		`^expect\(|^\d+:\d+ +error |^(?i:would reformat|\[warn\] \S+$)|^Failure/Error: |^(?:Failed asserting|Assert\.\w+\(\)|Expected:? )`
	// noisePattern matches a line that only sums up, or warns.
	noisePattern = `(?i)^error: (?:test failed|could not compile|aborting|script |\d+ targets? failed|test run failed|'|\|)|^(?:FAIL|ok|PASS|exit status|npm |make|#|\$|>|=== |--- )|warning:|^ERROR: \w+ \(`
)

// A messageReader has the lines of an output.
type messageReader struct{ lines []string }

// Messages returns up to two lines, each with a message and, where the output tells it, its file and line.
func Messages(output []byte) (messages []string) {
	r := messageReader{linesOfFailure(output)}
	for at := range r.lines {
		if message := r.messageAt(at); message != "" && !slices.Contains(messages, message) {
			messages = append(messages, message)
		}
		if len(messages) == maxMessages {
			break
		}
	}
	if messages == nil {
		return r.fewWords()
	}
	return messages
}

// linesOfFailure returns an output's lines that are not empty, without colours and without what Go's passing tests have logged.
func linesOfFailure(output []byte) (lines []string) {
	testBegan := -1
	for line := range bytes.Lines(output) {
		var event struct{ Output string }
		if bytes.HasPrefix(line, []byte(`{"`)) && json.Unmarshal(line, &event) == nil { // from go test -json
			line = []byte(event.Output)
		}
		text := strings.TrimSpace(string(AppendPlain(nil, line[:min(len(line), 1000)])))
		switch {
		case strings.HasPrefix(text, "=== RUN"):
			testBegan = len(lines)
		case testBegan >= 0 && (strings.HasPrefix(text, "--- PASS") || strings.HasPrefix(text, "--- SKIP")):
			lines, testBegan = lines[:testBegan], -1
		case strings.HasPrefix(text, "--- FAIL"):
			testBegan = -1
		case text != "" && len(lines) < maxScannedLines:
			lines = append(lines, strings.Join(strings.Fields(text), " "))
		}
	}
	return lines
}

// messageAt returns the message that begins in a line, or "".
func (r messageReader) messageAt(at int) string {
	line := r.lines[at]
	if kit.Matches(noisePattern, line) || kit.Matches(foreignPattern, line) {
		return ""
	}
	if head := kit.Regexp(placeAtHead).FindStringSubmatch(line); head != nil {
		rest := head[len(head)-1]
		isFrame := strings.HasPrefix(rest, "in ") || strings.HasPrefix(rest, "+0x") || strings.HasPrefix(rest, "› ") ||
			strings.HasSuffix(rest, "Error") && !strings.Contains(rest, " ")
		switch {
		case isFrame:
			return ""
		case rest != "":
			return line
		case at+2 < len(r.lines) && strings.HasPrefix(r.lines[at+1], "Error Trace:"):
			return line + " " + r.lines[at+2]
		}
		return ""
	}
	if !kit.Matches(complaintPattern, line) || at > 0 && kit.Matches(complaintPattern, r.lines[at-1]) && line[0] == 'E' {
		return ""
	}
	if strings.HasSuffix(line, ":") && at+1 < len(r.lines) {
		line += " " + r.lines[at+1]
	}
	line = strings.TrimPrefix(line, "E ")
	if place := r.placeNear(at); place != "" && !kit.Matches(placePattern, line) {
		return place + ": " + line
	}
	return line
}

// placeNear returns the project's file and line that a complaint is about, or "".
func (r messageReader) placeNear(at int) string {
	before := slices.Clone(r.lines[max(0, at-linesBefore):at])
	slices.Reverse(before)
	candidates := slices.Concat(r.lines[at+1:min(len(r.lines), at+linesAfter)], before)
	if slices.ContainsFunc(before, func(line string) bool { return strings.HasPrefix(line, `File "`) }) {
		candidates = before // Python's traceback ends with its message
	}
	if unicode.IsDigit(rune(r.lines[at][0])) { // ESLint names a file once, above its findings
		for _, line := range slices.Backward(r.lines[:at]) {
			if !unicode.IsDigit(rune(line[0])) {
				return line
			}
		}
	}
	for _, line := range candidates {
		if found := kit.Regexp(placePattern).FindStringSubmatch(line); found != nil && !kit.Matches(foreignPattern, line) {
			return found[1] + ":" + found[2]
		}
	}
	return ""
}

// fewWords is for an output that has no known form. It is quoted only if it is short, or a formatter's list of files.
func (r messageReader) fewWords() []string {
	const short = 4
	lines := slices.DeleteFunc(slices.Clone(r.lines), kit.Regexp(noisePattern).MatchString)
	if len(lines) > short && slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, " ") }) {
		return nil
	}
	return lines[:min(len(lines), maxMessages)]
}
