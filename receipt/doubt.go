package receipt

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/shell"
	"example.com/devstate.git/receipt/internal/testrun"
)

// findings are what a run showed besides its exit code.
type findings struct {
	argv     []string
	line     command.Line
	output   Output
	summary  *testrun.Summary // from the output
	junit    *testrun.Summary
	junitErr error
	// emptyChooser is the workspace tool that found no package or task to run.
	emptyChooser string
	restored     []string
	// doubts are about the scope and the tools' caches, which takes a look at the project's files.
	doubts []Doubt
}

func (f *findings) readOutput(r *Receipt, tests *testrun.Reader) {
	f.summary = tests.Summary()
	r.Cache.ReplayedBy = tests.Replayer
	f.emptyChooser = tests.EmptyChooser
	switch {
	case f.line.IsNoRunner():
		f.summary = nil
	case f.summary == nil && f.line.ChoosesReporter && bytes.HasPrefix(f.output.Stdout, []byte("<?xml")):
		f.summary, _ = testrun.ReadJUnit(bytes.NewReader(f.output.Stdout))
	case f.summary == nil:
	case f.summary.NoTests && f.summary.Incidental && (f.line.Kind != command.Test || f.line.Builds):
		f.summary = nil
	case f.summary.NoTests && f.line.MayRunOwnHarness():
		f.summary.NoTests = false
		f.summary.Passed = nil
	case slices.Contains(slices.Collect(maps.Values(f.summary.Packages)), true):
		r.Cache.ReplayedBy = cmp.Or(r.Cache.ReplayedBy, firstRunner(f.summary.Runner))
	}
}

// record adds the test counts to r. If r passed, it also adds every reason to doubt the pass.
func (f *findings) record(r *Receipt) {
	counted := cmp.Or(f.junit, f.summary)
	if counted != nil {
		r.Tests = &Tests{Runner: counted.Runner, Passed: counted.Passed, Failed: counted.Failed, Skipped: counted.Skipped}
		for _, name := range counted.FirstFailures {
			r.Tests.FirstFailures = append(r.Tests.FirstFailures, maskedName(name))
		}
	}
	r.SelectedNothing = f.selectedNothing(r.Result, counted)
	if r.Result != Pass {
		return
	}
	doubt := func(code, reason string, sound ...string) {
		r.Doubts = append(r.Doubts, Doubt{Code: code, Reason: Mask(reason), Sound: sound})
	}
	// If the terms accept a non-zero exit code, failures under that code are expected.
	for _, s := range []*testrun.Summary{f.junit, f.summary} {
		if s != nil && s.Failures && *r.ExitCode == 0 {
			doubt(DoubtFailuresReported, s.Runner+" reported failures, though the exit code was 0")
			break
		}
	}
	if listed := f.line.ListedFaults(string(f.output.Stdout)); listed != nil && *r.ExitCode == 0 {
		doubt(DoubtFilesListed, "the formatter would change "+nameFew(listed))
	}
	text := string(f.output.Stdout) + string(f.output.Stderr)
	switch idle := f.line.WhyIdle(text, counted != nil); {
	case idle != "":
		doubt(DoubtNoTestRan, "nothing ran: "+idle)
	case counted != nil && counted.NoTests:
		doubt(DoubtNoTestRan, "no test ran, says "+counted.Runner)
	case r.SelectedNothing && f.emptyChooser != "":
		doubt(DoubtNoTestRan, "nothing ran: "+f.emptyChooser+" found no such package or task")
	case r.SelectedNothing:
		doubt(DoubtNoTestRan, "no test ran: its options say not to run any")
	case f.summary != nil && f.summary.Unfinished && !f.summary.Failures && f.junit == nil:
		doubt(DoubtUnfinished, f.summary.Runner+" began, but never said how the run ended")
	case counted == nil && f.line.OwesSummary():
		doubt(DoubtUnfinished, f.line.Tool+" did not say that it ran any test: it exited early, or an option hid that")
	}
	if r.ReadInput {
		doubt(DoubtReadInput, "it read input from stdin, which is no part of the check")
	}
	if hazard := hiddenFailure(f.argv, f.line); hazard != nil {
		doubt(DoubtHiddenFailure, hazard.Reason, MaskArgs(hazard.Sound)...)
	}
	if ignored := command.IgnoredError(text); ignored != "" {
		doubt(DoubtHiddenFailure, "make went on after an error: "+ignored)
	}
	if unset := f.line.UnsetVariable(text); unset != "" {
		doubt(DoubtHiddenFailure, "a script stopped at an error: "+unset)
	}
	if f.junitErr != nil {
		doubt(DoubtJUnitNotFromRun, f.junitErr.Error())
	}
	if len(f.restored) > 0 {
		reason := "rewritten and restored during the run: " + nameFew(f.restored)
		r.Doubts = append(r.Doubts, Doubt{Code: DoubtRewritten, Reason: Mask(reason), Paths: MaskedPaths(f.restored)})
	}
	r.Doubts = append(r.Doubts, f.doubts...)
}

// hiddenFailure returns how a shell script in the command can hide a failure, or nil. A known tool runs no
// shell, even if one of its arguments is named like a shell.
func hiddenFailure(argv []string, line command.Line) *shell.Hazard {
	if line.IsBareTool() {
		return nil
	}
	return shell.HiddenFailure(argv)
}

// selectedNothing reports whether the command found no test or file to look at. For a failed run it says
// yes only if nothing else can explain the failure.
func (f *findings) selectedNothing(result Result, counted *testrun.Summary) bool {
	noTests := counted != nil && counted.NoTests
	someRan := counted != nil && (isPositive(counted.Passed) || isPositive(counted.Failed))
	switch {
	case result == Pass:
		choseNothing := f.emptyChooser != "" && counted == nil && f.line.Kind != ""
		return (noTests || choseNothing || f.line.RunsNoTest && !someRan) && (f.summary == nil || !f.summary.Failures)
	case result != Fail || f.line.Kind == "" || someRan:
		return false
	case noTests && !counted.Interleaved && (!f.line.Wraps() || f.line.Narrowed()):
		return true
	}
	return f.line.NamesOnlyMissingPaths() || f.line.Rejected(string(f.errors()))
}

// errors returns stderr. If stderr is empty it returns stdout, since the two may have shared a pipe.
func (f *findings) errors() []byte {
	if f.output.Stderr == nil {
		return f.output.Stdout
	}
	return f.output.Stderr
}

func nameFew(paths []string) string {
	const few = 3
	named := strings.Join(paths[:min(few, len(paths))], ", ")
	if len(paths) > few {
		named += fmt.Sprintf(" and %d more", len(paths)-few)
	}
	return named
}
