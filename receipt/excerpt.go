package receipt

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"

	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/testrun"
)

// Limits on what a witnessed run stores of its output.
const (
	maxResultLines  = 5000
	maxFailureLines = 80
	maxExcerptLine  = 400
)

const (
	// resultLine matches how runners report a test, a package or a whole run.
	resultLine = `^(ok|not ok|FAIL|PASS|\?)(\s|$)|^\s*(--- )?(PASS|FAIL|SKIP):? |^=== RUN |^test .* \.\.\. \w+|^test result: |^\s+(Running|Doc-tests) |` +
		`^\S+::.* (PASSED|FAILED|SKIPPED|XFAIL|XPASS|ERROR)\b|^\S+\.py [.sxXFE]+ |^\s*[✓✔✕×✖↓○❯] |\b\d+ (passed|failed|passing|failing)\b|^Ran \d+ tests?|^OK$`
	// failureLine matches a line that says what went wrong, or where.
	failureLine = `(?i:\b(fail(s|ed|ure|ures)?|errors?|panic(ked)?|assert\w*|exception|traceback|expected|received|fatal|would reformat)\b)|` +
		`\w(Error|Exception)\b|\.\w+[:(]\d+|, line \d+|^[E>] |^\s*(left|right|got|want):|^\s*● |^\S+\.go$`
)

// keepExcerpt returns the lines of an output that tell results and, for a failed run, what went wrong. The log
// counts as whole if the runners' results can be read from it as they can from the output.
func keepExcerpt(output []byte, hasFailed bool, folder string) ([]byte, Log) {
	isResult, isFailure := kit.Regexp(resultLine), kit.Regexp(failureLine)
	var excerpt []byte
	results, failures := 0, 0
	followsPanic := false // Rust puts a panic's message on the next line
	for line := range bytes.Lines(output) {
		line = bytes.TrimRight(line, "\r\n")
		line = bytes.ToValidUTF8(line[:min(len(line), maxExcerptLine)], nil)
		switch {
		case results < maxResultLines && isResult.Match(line):
			results++
		case hasFailed && failures < maxFailureLines && (followsPanic || isFailure.Match(line)):
			failures++
			followsPanic = bytes.Contains(line, []byte(" panicked at "))
		default:
			continue
		}
		excerpt = append(append(excerpt, line...), '\n')
	}
	stored, log := KeepLog(excerpt)
	all, kept := testrun.List(output, nil, folder), testrun.List(excerpt, nil, folder)
	log.Truncated = !maps.Equal(all.Tests, kept.Tests) || !maps.Equal(all.Units, kept.Units)
	return stored, log
}

// Messages returns the few lines of a failed run's output that say what went wrong, and where. Paths below the
// folder root are made relative.
func (o Output) Messages(root string) []string {
	output := slices.Concat(o.Stdout, []byte("\n"), o.Stderr)
	return testrun.Messages(bytes.ReplaceAll(output, []byte(root+string(filepath.Separator)), nil))
}
