package receipt

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/testrun"
)

// A Purpose is what a command line is for, as far as its words and the project's files tell.
// Where they leave doubt, its methods answer no.
type Purpose struct {
	argv []string
	line command.Line
	// masked means that two commands may look alike and yet differ in a secret.
	masked bool
}

// PurposeOf reads a command that runs in a folder, which is absolute. It runs nothing.
func PurposeOf(argv []string, folder string) Purpose {
	return Purpose{argv: argv, line: command.Read(argv, folder), masked: strings.Contains(strings.Join(argv, " "), "[masked]")}
}

// Kind is test, lint, types, build or format. It is empty for a command that is not known as a check.
func (p Purpose) Kind() string { return string(p.line.Kind) }

// Changes reports whether the command changes things, never ends, or only pretends to run.
func (p Purpose) Changes() bool { return p.line.Changes }

// Builds reports whether the command is a check that is meant to write files.
func (p Purpose) Builds() bool { return p.line.Builds }

// ReadsProse is false only for tests, type checks and builds.
func (p Purpose) ReadsProse() bool { return p.line.ReadsProse }

// Narrowed reports whether the command is told to look at only a part of what its tool would.
func (p Purpose) Narrowed() bool { return p.line.Narrowed() }

// Widened returns the command without its selection, or nil.
func (p Purpose) Widened() []string { return p.line.Widened() }

// Sound returns a command to run in place of a shell script that can hide a failure, or nil.
func (p Purpose) Sound() []string {
	if hazard := hiddenFailure(p.argv, p.line); hazard != nil {
		return hazard.Sound
	}
	return nil
}

// Uncached returns a go test that replays no result, if this is one that may. Otherwise it is nil.
func (p Purpose) Uncached() []string { return p.line.Uncached() }

// Follows reports whether this is the same tool as an earlier command, in its folder or above.
// If that one selected nothing, it may have misnamed its script as well, and it is enough that
// its tool wrote this command's output. tests are of that output, and may be nil.
func (p Purpose) Follows(earlier Purpose, selectedNothing bool, tests *Tests) bool {
	if selectedNothing {
		return p.line.Corrects(earlier.line) || tests != nil && earlier.line.IsRunnerBelow(tests.Runner, p.line.Folder)
	}
	return p.line.Follows(earlier.line)
}

// Includes reports whether this command certainly runs all that another does, in the same way, if
// both have these steering variables.
func (p Purpose) Includes(other Purpose, environment []string, selectedNothing, stillFails bool) bool {
	if p.masked || other.masked || other.line.Overrides(environment) {
		return false
	}
	return p.line.Includes(other.line) || selectedNothing && p.line.IncludesAnySelectionOf(other.line)
}

// MayShow reports whether this command's output can stand for a run of another: this one hides its
// options or has none, and the other has only a selection and harmless ones.
func (p Purpose) MayShow(other Purpose) bool {
	unfiltered := p.line.OnlySelects() && p.line.Filters == nil && p.line.Tool == other.line.Tool
	plainWrapper := p.line.Wraps() && !p.line.Changes && p.line.Options == nil && p.line.Filters == nil
	return other.line.OnlySelects() && !other.masked && (plainWrapper || unfiltered)
}

// Shows returns a test of whether this command's output has another's packages or files as passing
// and, if that one failed, each of its failed tests. The other's output must be whole.
func (p Purpose) Shows(own Output) func(other Purpose, theirs Output, failed bool) bool {
	shown := testrun.List(own.Stdout, own.Stderr, p.line.Folder)
	return func(other Purpose, theirs Output, failed bool) bool {
		ran := testrun.List(theirs.Stdout, theirs.Stderr, other.line.Folder)
		units, known := other.unitsOf(ran)
		notPassing := func(unit string) bool { return shown.Units[unit] != testrun.Passed }
		return known && !slices.ContainsFunc(units, notPassing) && (!failed || namesEveryFailure(shown, ran))
	}
}

// unitsOf returns the packages or files that a run took, if its command or its output has them all.
func (p Purpose) unitsOf(ran testrun.Listing) (units []string, known bool) {
	// A quiet reporter names only what failed. Go's never does.
	known = len(ran.Units) > 0 && (p.line.Tool == "go test" || len(ran.Units) == ran.StatedUnits)
	for unit, outcome := range ran.Units {
		units = append(units, unit)
		known = known || outcome == testrun.Passed
	}
	isFolder := func(path string) bool { return filepath.Ext(path) != ".py" }
	if p.line.Tool == "pytest" && p.line.Paths != nil && !slices.ContainsFunc(p.line.Paths, isFolder) {
		for _, path := range p.line.Paths {
			units = append(units, filepath.ToSlash(path))
		}
		known = true
	}
	return units, known
}

// namesEveryFailure says no to a failure without a name, such as that of a build.
func namesEveryFailure(shown, ran testrun.Listing) bool {
	explained := map[string]bool{}
	for test, outcome := range ran.Tests {
		if outcome != testrun.Failed {
			continue
		}
		if shown.Tests[test] != testrun.Passed {
			return false
		}
		explained[test.Unit] = true
	}
	for unit, outcome := range ran.Units {
		if outcome == testrun.Failed && !explained[unit] {
			return false
		}
	}
	return len(explained) > 0
}

// FailedTests returns the names of the tests that a run failed, if those are all that it failed.
func (p Purpose) FailedTests(r *Receipt, output Output) (names []string) {
	listing := testrun.List(output.Stdout, output.Stderr, p.line.Folder)
	explained := map[string]bool{}
	for test, outcome := range listing.Tests {
		if outcome == testrun.Failed {
			names = append(names, test.Unit+" "+test.Name)
			explained[test.Unit] = true
		}
	}
	if r.Tests == nil || r.Tests.Failed == nil || r.Stdout.Truncated || r.Stderr.Truncated || r.Result == Interrupted || r.CauseCode != "" {
		return nil
	}
	for unit, outcome := range listing.Units {
		if outcome == testrun.Failed && !explained[unit] && !explained[""] {
			return nil // it did not build, or did not load
		}
	}
	if names == nil {
		names = r.Tests.FirstFailures
	}
	if len(names) < *r.Tests.Failed {
		return nil
	}
	return slices.Sorted(slices.Values(names))
}
