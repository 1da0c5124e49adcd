package receipt

import (
	"cmp"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/testfile"
	"example.com/devstate.git/receipt/internal/testrun"
)

// A Turn says how a failure of some tests turned into a pass.
type Turn struct {
	Code string `json:"code"`
	// Seen is skipped, gone, or only_tests_changed. It is empty for a proven fix.
	Seen  string   `json:"seen,omitempty"`
	Tests []string `json:"tests"`
	// Files are the changed tests and settings. For a proven fix they are the tests' files, which did not change.
	Files []string `json:"files"`
	// Rewritten means that the text of those very tests had changed.
	Rewritten bool `json:"rewritten,omitempty"`
}

// The codes of turns.
const (
	TestsWeakened = "TESTS_WEAKENED"
	TestsChanged  = "TESTS_CHANGED"
	FixProven     = "FIX_PROVEN"
)

// What a turn may have seen.
const (
	SeenSkipped          = "skipped"
	SeenGone             = "gone"
	SeenOnlyTestsChanged = "only_tests_changed"
)

// A Passing is a run that has just passed on the present files, prepared for comparison with earlier failures.
type Passing struct {
	project  *Project
	receipt  *Receipt
	outcomes map[testrun.TestName]testrun.Outcome
	// passedIn has each unit in which the output names a passing test. It is empty if the output was cut.
	passedIn map[string]bool
	script   string
	sources  map[string]testfile.Source
}

// Passing prepares a pass for comparison. It returns nil if the output still reports failures, as it may when
// the check's terms accept another exit code.
func (p *Project) Passing(r *Receipt, output Output) *Passing {
	if r.Tests != nil && (r.Tests.FirstFailures != nil || isPositive(r.Tests.Failed)) || r.Doubt(DoubtFailuresReported) != nil {
		return nil
	}
	line := p.lineOf(r)
	pass := &Passing{
		project: p, receipt: r, outcomes: p.outcomes(output, line.Folder), script: p.shortName(line.Tool),
		passedIn: map[string]bool{}, sources: map[string]testfile.Source{},
	}
	for test, outcome := range pass.outcomes {
		if outcome == testrun.Passed && !r.Stdout.Truncated && !r.Stderr.Truncated {
			pass.passedIn[test.Unit] = true
		}
	}
	return pass
}

// A comparison sets a pass beside one earlier failure.
type comparison struct {
	*Passing
	failed *Receipt
	// changed are the files that differ between the two, and byRole has the same files by their role.
	changed []string
	byRole  map[testfile.Role][]string
}

func (pass *Passing) beside(failed *Receipt, changed []string) comparison {
	c := comparison{Passing: pass, failed: failed, changed: changed, byRole: map[testfile.Role][]string{}}
	for _, file := range changed {
		role := roleOf(file, pass.script)
		c.byRole[role] = append(c.byRole[role], file)
	}
	return c
}

// TurnFrom says how a failure became this pass, or returns nil if that cannot be told. failed must have a
// Failure. changed are all the files that differ between the two runs.
func (pass *Passing) TurnFrom(failed *Receipt, changed []string) *Turn {
	c := pass.beside(failed, changed)
	tests := failed.Failure.Tests
	testsAndSettings := slices.Concat(c.byRole[testfile.Test], c.byRole[testfile.Settings])
	for _, seen := range []string{SeenGone, SeenSkipped} {
		if missing := kit.Keep(tests, func(test FailedTest) bool { return c.fateOf(test) == seen }); len(missing) > 0 {
			own := kit.Keep(filesOf(missing), func(file string) bool { return slices.Contains(changed, file) })
			if len(own) == 0 {
				own = testsAndSettings
			}
			return c.turn(TestsWeakened, seen, missing, slices.Concat(own, c.byRole[testfile.Settings]))
		}
	}
	committed := kit.Keep(tests, func(test FailedTest) bool { return test.Committed })
	switch {
	case c.byRole[testfile.Code] != nil && c.provesFix():
		return c.turn(FixProven, "", tests, filesOf(tests))
	case c.byRole[testfile.Code] != nil || len(committed) == 0 || len(testsAndSettings) == 0:
		return nil
	case failed.Failure.OnCommittedCode:
		return c.turn(TestsWeakened, SeenOnlyTestsChanged, committed, testsAndSettings)
	}
	return c.turn(TestsChanged, SeenOnlyTestsChanged, committed, testsAndSettings)
}

// StillHolds reports whether an earlier turn from a failure still applies. A proven fix lapses when its files
// change. Any other turn lapses when the tests pass in their original form.
func (pass *Passing) StillHolds(turn Turn, failed *Receipt, changed []string) bool {
	c := pass.beside(failed, changed)
	tests := kit.Keep(failed.Failure.Tests, func(test FailedTest) bool { return slices.Contains(turn.Tests, test.Name) })
	differing := kit.Keep(turn.Files, func(file string) bool { return slices.Contains(changed, file) })
	isSkipped := slices.ContainsFunc(tests, func(test FailedTest) bool { return c.outcomeOf(test) == testrun.Skipped })
	switch {
	case turn.Code == FixProven:
		return len(differing) == 0 && c.byRole[testfile.Settings] == nil && !isSkipped
	case turn.Rewritten && !slices.ContainsFunc(tests, c.isRewritten):
		// The tests are back, and their files may have gained others meanwhile.
		differing = kit.Keep(differing, func(file string) bool { return !slices.Contains(filesOf(tests), file) })
	}
	return len(differing) > 0 || isSkipped
}

func (c comparison) turn(code, seen string, tests []FailedTest, files []string) *Turn {
	turn := &Turn{Code: code, Seen: seen, Rewritten: slices.ContainsFunc(tests, c.isRewritten)}
	for _, test := range tests {
		turn.Tests = append(turn.Tests, test.Name)
	}
	turn.Files = append([]string{}, MaskedPaths(kit.SortedSet(files))...)
	return turn
}

// outcomeOf returns a test's outcome in the pass. A Go subtest counts as skipped if its parent was skipped.
func (c comparison) outcomeOf(test FailedTest) testrun.Outcome {
	parent, _, _ := strings.Cut(test.Name, "/")
	if c.outcomes[testrun.TestName{Unit: test.Unit, Name: parent}] == testrun.Skipped {
		return testrun.Skipped
	}
	return c.outcomes[test.key()]
}

// digestNow returns the digest of the test's present text, or "" if the test is gone. It looks in the test's old
// file, and then in the changed files, to which the test may have moved.
func (c comparison) digestNow(test FailedTest) string {
	moved := kit.Keep(c.changed, testfile.MayDefine)
	for _, file := range append([]string{test.File}, moved[:min(len(moved), maxSearchedFiles)]...) {
		if digest := c.source(file).Digest(test.Name); digest != "" {
			return digest
		}
	}
	return ""
}

func (pass *Passing) source(file string) testfile.Source {
	if _, isRead := pass.sources[file]; !isRead {
		pass.sources[file] = testfile.Parse(pass.project.readSource(file))
	}
	return pass.sources[file]
}

func (c comparison) isRewritten(test FailedTest) bool {
	return test.Digest != "" && c.digestNow(test) != test.Digest
}

// fateOf returns SeenSkipped or SeenGone if the pass did not run the test. It returns "" if the test seems to have passed.
func (c comparison) fateOf(test FailedTest) string {
	fileChanged := slices.Contains(c.changed, test.File)
	couldBeAffected := fileChanged || c.byRole[testfile.Settings] != nil || test.File == "" && c.byRole[testfile.Test] != nil
	switch outcome := c.outcomeOf(test); {
	case outcome == testrun.Skipped:
		return SeenSkipped
	case outcome == testrun.Passed || !couldBeAffected:
		return ""
	case c.isDeletedCase(test):
		return SeenGone
	case fileChanged && test.Digest != "" && c.digestNow(test) == "":
		if !test.Committed && c.source(test.File).Definitions() >= test.Definitions {
			return "" // it was a draft, and has only been renamed
		}
		return SeenGone
	case c.skipsMore() && c.isRewritten(test) && c.source(test.File).SpeaksOfSkipping(test.Name):
		// A wider run may skip other tests too, so its count alone would not do.
		return SeenSkipped
	}
	if c.passedIn[test.Unit] && test.Digest != "" && !c.hasPassingKin(test) {
		return cmp.Or(c.fateByCounts(), SeenGone)
	}
	return c.fateByCounts()
}

// hasPassingKin reports whether another case of the same test function passed. A case's name often holds
// its values, so a fix may rename the case.
func (c comparison) hasPassingKin(test FailedTest) bool {
	function := testfile.Identifier(test.Name)
	for other, outcome := range c.outcomes {
		if outcome == testrun.Passed && testfile.Identifier(other.Name) == function {
			return true
		}
	}
	return false
}

// fateByCounts compares the two runs' counts, for an output that names no passing test. If the failed tests
// had been fixed, more tests would pass now.
func (c comparison) fateByCounts() string {
	before, after := c.failed.Tests, c.receipt.Tests
	switch {
	case !slices.Equal(c.failed.Argv, c.receipt.Argv):
	case after == nil && c.byRole[testfile.Settings] != nil:
		return SeenGone
	case after == nil || before.Passed == nil || after.Passed == nil:
	case c.skipsMore() && *after.Passed < *before.Passed+*cmp.Or(before.Failed, new(1)):
		return SeenSkipped
	case *after.Passed <= *before.Passed:
		return SeenGone
	}
	return ""
}

func (c comparison) skipsMore() bool {
	before, after := c.failed.Tests, c.receipt.Tests
	return after != nil && before.Skipped != nil && after.Skipped != nil && *after.Skipped > *before.Skipped
}

// provesFix reports whether the failed tests passed unchanged. Other files of tests may have changed, but no
// settings, helper, fixture or snapshot.
func (c comparison) provesFix() bool {
	failure := c.failed.Failure
	mayBeShared := func(file string) bool {
		text := c.project.readSource(file)
		return failure.More || !testfile.HoldsOnlyTests(file) || text == "" || strings.Contains(text, "TestMain(")
	}
	if c.byRole[testfile.Settings] != nil || slices.ContainsFunc(c.byRole[testfile.Test], mayBeShared) || c.receipt.Tests == nil {
		return false
	}
	return !slices.ContainsFunc(failure.Tests, func(test FailedTest) bool { return !c.passedUnchanged(test) })
}

// passedUnchanged reports whether the test passed and its file did not change. It says no if the test's file is
// unknown, since any changed file may hold the test.
func (c comparison) passedUnchanged(test FailedTest) bool {
	isShown := c.outcomeOf(test) == testrun.Passed
	isMissed := c.passedIn[test.Unit] || c.fateByCounts() != "" && len(c.failed.Failure.Tests) == 1
	return (isShown || !isMissed) && test.File != "" && !slices.Contains(c.changed, test.File)
}

func filesOf(tests []FailedTest) (files []string) {
	for _, test := range tests {
		if test.File != "" {
			files = append(files, test.File)
		}
	}
	return files
}
