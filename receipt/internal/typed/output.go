package typed

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/testrun"
	"example.com/devstate.git/schemas"
)

// This file works out which check has printed what.

// plain takes the colours and the carriage returns out of an output.
func plain(output string) string {
	var text []byte
	for line := range strings.Lines(output) {
		text = append(testrun.AppendPlain(text, []byte(strings.TrimRight(line, "\r\n"))), '\n')
	}
	return string(text)
}

// readOutput takes the host's output, and the file to which the line has sent the check's.
func (f *finding) readOutput(report Report) {
	const maxLogBytes = 8 << 20
	f.output = report.Output
	f.isPartial = f.isFiltered || report.IsCut || f.logFile != ""
	info, err := os.Stat(f.logFile)
	if err != nil || !info.Mode().IsRegular() || info.ModTime().Before(report.StartedAt.Add(-time.Second)) || f.inBackground {
		return
	}
	file, err := os.Open(f.logFile)
	if err != nil {
		return
	}
	defer file.Close()
	// Windows PowerShell writes UTF-16.
	log, _ := io.ReadAll(schemas.Text(io.NewSectionReader(file, max(0, info.Size()-maxLogBytes), maxLogBytes)))
	f.isPartial = f.isFiltered || info.Size() > maxLogBytes
	f.output = plain(string(log))
	// The host's output has the check's stderr, unless that went to the file too. It may also repeat the file.
	for text := range strings.Lines(report.Output) {
		if !strings.Contains(f.output, strings.TrimSpace(text)) {
			f.output += text
		}
	}
}

// attributeOutput works out which checks may have printed a runner's summary, or another sign of a failure.
func (q *inquest) attributeOutput() {
	isTest := func(f *finding) bool { return f.line.Kind == command.Test }
	hasTests := slices.ContainsFunc(q.findings, isTest)
	var runners []*finding
	for _, f := range q.findings {
		if isTest(f) || !hasTests && !f.line.IsNoRunner() {
			f.summary = summaryOf(f.line, f.output)
			runners = append(runners, f)
		}
	}
	isNamed := func(f *finding) bool {
		return f.summary != nil && f.line.IsBareTool() && strings.HasPrefix(strings.ToLower(f.summary.Runner), toolOf(f.line))
	}
	for _, f := range runners {
		isAnothers := f.summary != nil && !strings.Contains(f.summary.Runner, ",") && !isNamed(f) && f.line.IsBareTool()
		if isAnothers && slices.ContainsFunc(runners, isNamed) {
			f.summary = nil
		}
	}
	hasSummary := slices.ContainsFunc(runners, func(f *finding) bool { return f.summary != nil })
	hasForeignText := slices.ContainsFunc(q.Steps, q.printsForeignLog)
	for _, f := range q.findings {
		f.sharesSummary = f.summary != nil && (hasForeignText || slices.ContainsFunc(runners, func(other *finding) bool {
			return other != f && other.summary != nil && other.logFile == f.logFile
		}))
		owesSummary := f.line.Tool == "go test" && !f.isPartial // even for a package that does not compile
		showsSign := (f.line.Wraps() || len(q.findings) == 1) && kit.Matches(taskFailure, f.output) || f.summary == nil && !owesSummary && showsSignOf(f.line, f.output)
		showsSign = showsSign || isTest(f) && f.isPartial && !hasSummary && kit.Matches(testFailure, f.output)
		f.showsFailure = !hasForeignText && (f.summary != nil && f.summary.Failures || showsSign || f.line.ListedFaults(f.output) != nil)
	}
}

// printsForeignLog reports a step that prints a log which no step of the line has written.
func (q *inquest) printsForeignLog(step *Step) bool {
	isOwnLog := func(writer *Step) bool {
		written := []string{writer.logFile}
		if writer.Program() == "tee" {
			written = writer.words[1:]
		}
		return slices.ContainsFunc(written, func(file string) bool {
			return file != "" && slices.ContainsFunc(step.words, func(word string) bool { return filepath.Base(word) == filepath.Base(file) })
		})
	}
	return printsLog(step) && !slices.ContainsFunc(q.Steps, isOwnLog)
}

func summaryOf(line command.Line, output string) *testrun.Summary {
	reader := testrun.NewReader(line.Runner())
	_, _ = io.WriteString(reader.Stdout(), output)
	return reader.Summary()
}
