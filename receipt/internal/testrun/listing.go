package testrun

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// An Outcome is how a test, a file or a package ended. If a name has two outcomes, the greater holds.
type Outcome int

// The outcomes. A name that the output does not mention is Absent.
const (
	Absent Outcome = iota
	Passed
	Skipped
	Failed
)

// A TestName is a test in its unit. Cargo does not show which unit a test is in.
type TestName struct{ Unit, Name string }

// A Listing is the sink to which runners report each package, file and test by name. It grows with the
// output, so a live run has none, and List reads a stored log when one is needed. Reports to a nil
// Listing are dropped.
type Listing struct {
	// Units are Go's packages, Cargo's test programs, and otherwise files by their absolute path.
	Units map[string]Outcome
	Tests map[TestName]Outcome

	// unitCount is how many units the run is known to have taken, or 0.
	unitCount int
	// root is the folder that the runner's paths start from.
	root string
	// jestFile is the file whose tests Jest is listing.
	jestFile []byte
	// goTests holds results until the line that names their package.
	goTests map[string]Outcome
}

// List reads the output of a command that ran in a folder.
func List(stdout, stderr []byte, folder string) *Listing {
	l := &Listing{Units: map[string]Outcome{}, Tests: map[TestName]Outcome{}, root: folder, goTests: map[string]Outcome{}}
	for _, output := range [][]byte{stdout, stderr} {
		s := newStream("")
		s.parser.sink = l
		_, _ = s.Write(output)
		s.flush()
	}
	return l
}

// HasEveryUnit reports whether Units has every unit of the run. A quiet reporter names only the failed units.
func (l *Listing) HasEveryUnit() bool {
	return len(l.Units) > 0 && len(l.Units) == l.unitCount || slices.Contains(slices.Collect(maps.Values(l.Units)), Passed)
}

// Failures returns the failed tests. areAll is false if a unit failed without a failed test, as when it did not build.
func (l *Listing) Failures() (tests []TestName, areAll bool) {
	unexplained := maps.Clone(l.Units)
	for test, outcome := range l.Tests {
		if outcome == Failed {
			tests = append(tests, test)
			delete(unexplained, test.Unit)
		}
	}
	return tests, !slices.Contains(slices.Collect(maps.Values(unexplained)), Failed)
}

// outcomeOf reads the word or sign with which a runner marks a result.
func outcomeOf(mark []byte) Outcome {
	switch string(mark) {
	case "PASS", "PASSED", "pass", "ok", "✓":
		return Passed
	case "FAIL", "FAILED", "ERROR", "fail", "✕", "×", "❯":
		return Failed
	case "SKIP", "SKIPPED", "XFAIL", "XPASS", "skip", "ignored", "↓", "○":
		return Skipped
	}
	return Absent
}

// unit notes a unit's outcome. A unit with both passed and skipped tests has passed.
func (l *Listing) unit(name []byte, outcome Outcome) {
	if l != nil && (outcome == Passed || outcome == Failed) {
		l.Units[string(name)] = max(l.Units[string(name)], outcome)
	}
}

func (l *Listing) test(unit, name []byte, outcome Outcome) {
	if l != nil && outcome != Absent && len(name) > 0 {
		key := TestName{string(unit), string(name)}
		l.Tests[key] = max(l.Tests[key], outcome)
	}
}

// inFile notes the outcome of a file, and of the test in it if name is not empty.
func (l *Listing) inFile(file, name []byte, outcome Outcome) {
	if l != nil && len(file) > 0 {
		unit := []byte(path.Join(strings.ReplaceAll(l.root, `\`, "/"), strings.ReplaceAll(string(file), `\`, "/")))
		l.unit(unit, outcome)
		l.test(unit, name, outcome)
	}
}

func (l *Listing) countUnits(n int) {
	if l != nil {
		l.unitCount = n
	}
}
