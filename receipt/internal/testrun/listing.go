package testrun

import (
	"bytes"
	"encoding/json"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// An Outcome is how a test, a file or a package ended. Of two for one name, the greater holds.
type Outcome int

// The outcomes. Absent is that of a name that the output does not have.
const (
	Absent Outcome = iota
	Passed
	Skipped
	Failed
)

// A TestName is a test in its unit. Cargo does not show which unit a test is in.
type TestName struct{ Unit, Name string }

// A Listing is what a run's output says of each package or file, and of each test, by name. Unlike
// a Summary it grows with the output, so it is read from a stored log and only when it is needed.
type Listing struct {
	// Units are Go's packages, Cargo's test programs, and otherwise files by their absolute path.
	Units map[string]Outcome
	Tests map[TestName]Outcome
	// StatedUnits is how many files the runner says that it took, or 0.
	StatedUnits int
}

// List reads the output of a command that ran in a folder.
func List(stdout, stderr []byte, folder string) Listing {
	l := lister{Listing: Listing{Units: map[string]Outcome{}, Tests: map[TestName]Outcome{}}, root: folder}
	for _, stream := range [][]byte{stdout, stderr} {
		for line := range bytes.Lines(stream) {
			l.read(strings.TrimRight(string(AppendPlain(nil, line[:min(len(line), maxLineBytes)])), " \r\n"))
		}
	}
	return l.Listing
}

type lister struct {
	Listing
	// root is the folder that the runner's paths start from.
	root string
	// file is the one whose tests Jest is listing.
	file string
	// goTests wait for the line that names their package.
	goTests []goResult
}

type goResult struct {
	name    string
	outcome Outcome
}

// A lineForm is a kind of line, and what to do with the parts that its pattern captures.
type lineForm struct {
	pattern *regexp.Regexp
	read    func(l *lister, parts []string)
}

var lineForms = sync.OnceValue(func() []lineForm {
	const pytestOutcome = `(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)`
	const scriptFile = `(\S+\.[cm]?[jt]sx?)`
	form := func(pattern string, read func(l *lister, parts []string)) lineForm {
		return lineForm{regexp.MustCompile("^" + pattern), read}
	}
	return []lineForm{
		form(`\s*--- (PASS|FAIL|SKIP): (\S+) \(`, func(l *lister, p []string) { l.goTests = append(l.goTests, goResult{p[2], outcomeOf(p[1])}) }),
		form(`(ok  |FAIL)\t(\S+)(.*)`, (*lister).goPackage),
		form(`\{"Time":.*`, (*lister).goEvent),

		form(`\s+Running .*[/\\]deps[/\\]([\w-]+)`, func(l *lister, p []string) { l.unit(p[1], Passed) }),
		form(`\s+(Doc-tests \S+)$`, func(l *lister, p []string) { l.unit(p[1], Passed) }),
		form(`test (.+) \.\.\. (ok|FAILED|ignored)`, func(l *lister, p []string) { l.test("", p[1], outcomeOf(p[2])) }),

		form(`(?:rootdir: | RUN  v\S+ )(.+)`, func(l *lister, p []string) { l.root = p[1] }),
		form(`(\S+\.py) ([.sxXFE]+)(?:\s+\[.*\])?$`, (*lister).pytestProgress),
		form(`(\S+\.py)::(.+?) `+pytestOutcome, func(l *lister, p []string) { l.testInFile(p[1], p[2], outcomeOf(p[3])) }),
		form(`(?:\[gw.*?\] \[.*?\] )?`+pytestOutcome+` (\S+\.py)::([^\s\[]+(?:\[.*?\])?)(?: - .*)?$`,
			func(l *lister, p []string) { l.testInFile(p[2], p[3], outcomeOf(p[1])) }),
		form(`ERROR (\S+\.py)(?: - .*)?$`, func(l *lister, p []string) { l.unit(l.pathOf(p[1]), Failed) }),

		form(` (✓|×|↓|FAIL )\s*`+scriptFile+` > (.+?)(?: \d+m?s)?$`, func(l *lister, p []string) { l.testInFile(p[2], p[3], outcomeOf(p[1])) }),
		form(` (✓|❯) `+scriptFile+` \(\d+ test`, func(l *lister, p []string) { l.unit(l.pathOf(p[2]), outcomeOf(p[1])) }),
		form(`(?: Test Files .*\(|Test Suites: .* )(\d+)(?:\)| total)$`, func(l *lister, p []string) { l.StatedUnits, _ = strconv.Atoi(p[1]) }),
		form(` ?(PASS|FAIL) +`+scriptFile, (*lister).jestFile),
		form(`\s+(✓|✕|○ skipped) (.+?)(?: \([\d.]+ m?s\))?$`, func(l *lister, p []string) { l.jestTest(p[2], outcomeOf(p[1])) }),
		form(`  ● (?:.* › )?(.+)`, func(l *lister, p []string) { l.jestTest(p[1], Failed) }),
	}
})

func (l *lister) read(line string) {
	for _, form := range lineForms() {
		if parts := form.pattern.FindStringSubmatch(line); parts != nil {
			form.read(l, parts)
			return
		}
	}
}

func outcomeOf(mark string) Outcome {
	switch strings.ToLower(strings.TrimSpace(mark)) {
	case "pass", "passed", "ok", "✓":
		return Passed
	case "fail", "failed", "error", "✕", "×", "❯":
		return Failed
	}
	return Skipped
}

// unit notes a unit's outcome. One that has both passed and skipped tests has passed.
func (l *lister) unit(name string, outcome Outcome) {
	if outcome != Skipped {
		l.Units[name] = max(l.Units[name], outcome)
	}
}

func (l *lister) test(unit, name string, outcome Outcome) {
	key := TestName{unit, name}
	l.Tests[key] = max(l.Tests[key], outcome)
}

func (l *lister) pathOf(file string) string {
	return path.Join(strings.ReplaceAll(l.root, `\`, "/"), strings.ReplaceAll(file, `\`, "/"))
}

func (l *lister) testInFile(file, name string, outcome Outcome) {
	l.unit(l.pathOf(file), outcome)
	l.test(l.pathOf(file), name, outcome)
}

func (l *lister) goPackage(parts []string) {
	name := parts[2]
	if !strings.Contains(parts[3], "[no tests to run]") {
		l.unit(name, outcomeOf(parts[1]))
	}
	for _, result := range l.goTests {
		l.test(name, result.name, result.outcome)
	}
	l.goTests = nil
}

// goEvent takes a package's outcome from its line of output, which also says if no test ran.
func (l *lister) goEvent(parts []string) {
	var event struct{ Action, Package, Test, Output string }
	if json.Unmarshal([]byte(parts[0]), &event) != nil {
		return
	}
	mark, _, isResult := strings.Cut(event.Output, "\t")
	switch {
	case event.Test == "" && isResult && (mark == "ok  " || mark == "FAIL"):
		l.goPackage([]string{event.Output, mark, event.Package, event.Output})
	case event.Test != "" && (event.Action == "pass" || event.Action == "fail" || event.Action == "skip"):
		l.test(event.Package, event.Test, outcomeOf(event.Action))
	}
}

func (l *lister) pytestProgress(parts []string) {
	switch {
	case strings.ContainsAny(parts[2], "FE"):
		l.unit(l.pathOf(parts[1]), Failed)
	case strings.Contains(parts[2], "."):
		l.unit(l.pathOf(parts[1]), Passed)
	}
}

func (l *lister) jestFile(parts []string) {
	l.file = l.pathOf(parts[2])
	l.unit(l.file, outcomeOf(parts[1]))
}

func (l *lister) jestTest(name string, outcome Outcome) {
	if l.file != "" && name != "Console" {
		l.test(l.file, name, outcome)
	}
}
