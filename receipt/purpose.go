package receipt

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/testrun"
)

// A Purpose says what a command line is for, going by its words and the project's files. When in doubt,
// its methods answer no.
type Purpose struct {
	argv []string
	line command.Line
	// masked means that a secret was taken out of the command, so two that look alike may differ.
	masked bool
}

// PurposeOf reads a command that runs in folder, which is an absolute path. It runs nothing.
func PurposeOf(argv []string, folder string) Purpose {
	return Purpose{argv: argv, line: command.Read(argv, folder), masked: strings.Contains(strings.Join(argv, " "), Masked)}
}

// Kind is test, lint, types, build or format. It is empty for a command that is not known as a check.
func (p Purpose) Kind() string { return string(p.line.Kind) }

// Changes reports whether the command changes things, never ends, or only pretends to run.
func (p Purpose) Changes() bool { return p.line.Changes }

// Builds reports whether the command is a check that is meant to write files.
func (p Purpose) Builds() bool { return p.line.Builds }

// ReadsProse reports whether documentation can change the command's result. It cannot for tests, type checks and builds.
func (p Purpose) ReadsProse() bool { return p.line.ReadsProse }

// Folder is where the command's tool works, which an option such as -C may have chosen.
func (p Purpose) Folder() string { return p.line.Folder }

// LoadsVariables reports whether a wrapper such as direnv gives the command variables that its words do not show.
func (p Purpose) LoadsVariables() bool { return p.line.LoadsVariables }

// Narrowed reports whether the command is told to look at only a part of what its tool would.
func (p Purpose) Narrowed() bool { return p.line.Narrowed() }

// Wraps reports whether the command runs other programs, which its words do not show.
func (p Purpose) Wraps() bool { return p.line.Wraps() }

// IsPlain reports whether the command has no option that makes it a variant of its tool's usual run, such as -race.
func (p Purpose) IsPlain() bool { return p.line.Options == nil }

// Widened returns the command without its selection, or nil.
func (p Purpose) Widened() []string { return p.line.Widened() }

// Sound returns a command to run in place of a shell script that can hide a failure, or nil.
func (p Purpose) Sound() []string {
	if hazard := hiddenFailure(p.argv, p.line); hazard != nil {
		return hazard.Sound
	}
	return nil
}

// Uncached returns the command changed so that its tool replays no result, or nil if there is no such change.
func (p Purpose) Uncached() []string { return p.line.Uncached() }

// Verbose returns the command changed so that it names each test that passes, or nil if that is not known.
func (p Purpose) Verbose() []string { return p.line.Verbose() }

// Follows reports whether this command runs the same tool as an earlier one, in the same folder or above.
// An earlier command that selected nothing may have misnamed its script too. Then it is enough that its tool
// wrote this command's output, which tests describes. tests may be nil.
func (p Purpose) Follows(earlier Purpose, selectedNothing bool, tests *Tests) bool {
	if selectedNothing {
		return p.line.Corrects(earlier.line) || tests != nil && earlier.line.IsRunnerBelow(tests.Runner, p.line.Folder)
	}
	return p.line.Follows(earlier.line)
}

// Includes reports whether this command runs all that another does, in the same way, when both have these
// steering variables. If the other still fails, it says no unless this command cannot have skipped the failure.
func (p Purpose) Includes(other Purpose, environment []string, selectedNothing, stillFails bool) bool {
	if p.masked || other.masked {
		return false
	}
	return p.line.Includes(other.line, environment, stillFails) || selectedNothing && p.line.IncludesAnySelectionOf(other.line, environment)
}

// MayShow reports whether this command's output is worth reading for proof that it covers another. It is if
// the other has only a selection and harmless options, and this one is the same tool or a wrapper, unfiltered.
// It also is if this one is the same command with a wider selection.
func (p Purpose) MayShow(other Purpose) bool {
	unfiltered := p.line.OnlySelects() && p.line.Filters == nil && p.line.Tool == other.line.Tool
	plainWrapper := p.line.Wraps() && !p.line.Changes && p.line.Options == nil && p.line.Filters == nil
	if other.line.OnlySelects() && !other.masked && (plainWrapper || unfiltered) {
		return true
	}
	return p.line.Kind == command.Test && p.Includes(other, nil, false, false)
}

// Shows returns a function that looks in this command's output for proof that it covers another. The output
// must have the other's packages or files as passing and, if the other failed, each failed test too.
// The other's output must be whole.
func (p Purpose) Shows(own Output) func(other Purpose, theirs Output, failed bool) bool {
	shown := testrun.List(own.Stdout, own.Stderr, p.line.Folder)
	return func(other Purpose, theirs Output, failed bool) bool {
		ran := testrun.List(theirs.Stdout, theirs.Stderr, other.line.Folder)
		units := slices.Collect(maps.Keys(ran.Units))
		namedFiles := other.line.NamedFiles()
		for _, file := range namedFiles {
			units = append(units, filepath.ToSlash(file))
		}
		unitIsMissing := func(unit string) bool { return shown.Units[unit] != testrun.Passed }
		if namedFiles == nil && !ran.HasEveryUnit() || slices.ContainsFunc(units, unitIsMissing) {
			return false
		}
		failures, areAll := ran.Failures()
		testIsMissing := func(test testrun.TestName) bool { return shown.Tests[test] != testrun.Passed }
		return !failed || areAll && failures != nil && !slices.ContainsFunc(failures, testIsMissing)
	}
}

// FailedTests returns the sorted names of the tests that a run failed and, for a wrapper such as make, its other
// complaints. It returns nil if the run may have
// failed in some other way too.
func (p Purpose) FailedTests(r *Receipt, output Output) (names []string) {
	if r.Tests == nil || r.Tests.Failed == nil || r.Stdout.Truncated || r.Stderr.Truncated || r.Result == Interrupted || r.CauseCode != "" {
		return nil
	}
	failures, areAll := testrun.List(output.Stdout, output.Stderr, p.line.Folder).Failures()
	for _, test := range failures {
		names = append(names, test.Unit+" "+test.Name)
	}
	if names == nil {
		names = r.Tests.FirstFailures
	}
	if !areAll || len(names) < *r.Tests.Failed {
		return nil
	}
	if p.line.Wraps() { // it may run other things besides those tests
		names = append(slices.Clone(names), complaintsIn(output)...)
	}
	return kit.SortedSet(names)
}

// complaintsIn returns the lines of an output that speak of an error, without the numbers that differ from run to run.
func complaintsIn(output Output) (lines []string) {
	complaint, number := kit.Regexp(`(?im)^.*\b(errors?|failed)\b.*$`), kit.Regexp(`\d+`)
	for _, line := range complaint.FindAll(slices.Concat(output.Stdout, []byte("\n"), output.Stderr), -1) {
		lines = append(lines, string(number.ReplaceAll(line, nil)))
	}
	return lines
}

// ShowsPassing reports whether a run's output names each test of an earlier failure as passed.
func (p *Project) ShowsPassing(r *Receipt, output Output, failure *Failure) bool {
	outcomes := p.outcomes(output, p.lineOf(r).Folder)
	return !failure.More && !slices.ContainsFunc(failure.Tests, func(test FailedTest) bool {
		return outcomes[test.key()] != testrun.Passed
	})
}
