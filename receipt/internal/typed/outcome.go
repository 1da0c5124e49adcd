package typed

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/testrun"
)

// A Report is what a host says of a whole line once that has ended.
type Report struct {
	// Output has both streams. IsCut means that the host has left out some of it.
	Output string
	IsCut  bool
	// ExitCode is nil if the host does not tell it.
	ExitCode *int
	// WasStopped means that a timeout or the user has ended the line.
	WasStopped bool
	// StartedAt is zero if it is not known.
	StartedAt time.Time
}

// A Fate is what became of a check.
type Fate int

// The fates.
const (
	// Exited means that the check's own exit code is known.
	Exited Fate = iota
	// Failed means that it has failed, or may have, with a code that is not known.
	Failed
	Stopped
	// Unproven means that it showed no failure, which proves no pass.
	Unproven
)

// An Outcome is what a report says of one check.
type Outcome struct {
	*Step
	Fate     Fate
	ExitCode int
	// Why explains any fate but Exited.
	Why string
	// Output is what the check may have printed. IsPartial means that it may have printed more.
	Output    string
	IsPartial bool
	// HasForeignSummary means that a test runner's summary in the output is not, or not only, this check's.
	HasForeignSummary bool
}

// IsFailure reports whether the check has failed, or may have.
func (o Outcome) IsFailure() bool { return o.Fate == Failed || o.Fate == Stopped || o.ExitCode != 0 }

// A Capture is a run that a shell function has recorded during the call.
type Capture struct{ Passed, Failed bool }

// A finding is what is known about one check while the outcomes are worked out.
type finding struct {
	*Step
	line    command.Line
	capture *Capture
	output  string
	// isPartial means that output may lack some of the check's.
	isPartial bool
	// summary is from the output, if the check may be the runner that printed it.
	summary *testrun.Summary
	// sharesSummary means that another command may have printed some of that.
	sharesSummary bool
	showsFailure  bool
}

// An inquest works out from a report what became of each of a line's checks.
type inquest struct {
	*Line
	Report
	findings []*finding
	// succeeded and failed are the steps of which that is certain.
	succeeded, failed map[*Step]bool
}

// Outcomes returns an outcome for each check that ran. It leaves out a check for which captureOf has a run,
// unless that run has passed and the report is certain of a failure: it was then another call's.
func (l *Line) Outcomes(report Report, captureOf func(*Step) *Capture) (outcomes []Outcome) {
	report.Output = plain(report.Output)
	q := &inquest{Line: l, Report: report, succeeded: map[*Step]bool{}, failed: map[*Step]bool{}}
	for _, check := range l.Checks() {
		f := &finding{Step: check, line: command.Read(check.words, check.Dir), capture: captureOf(check)}
		f.readOutput(report)
		q.findings = append(q.findings, f)
	}
	q.attributeOutput()
	q.noteCertainties()
	blamed := q.blamed()
	for _, f := range q.findings {
		outcome, ran := q.outcomeOf(f, blamed)
		contradictsCapture := f.capture != nil && f.capture.Passed && outcome.Fate == Exited && outcome.ExitCode != 0
		if ran && (f.capture == nil || contradictsCapture) {
			outcomes = addOutcome(outcomes, outcome)
		}
	}
	return outcomes
}

// addOutcome adds an outcome in place of an earlier one of the same check, as a later run would replace it.
func addOutcome(outcomes []Outcome, later Outcome) []Outcome {
	outcomes = slices.DeleteFunc(outcomes, func(earlier Outcome) bool {
		return slices.Equal(earlier.Argv, later.Argv) && earlier.Dir == later.Dir && slices.Equal(earlier.Variables, later.Variables)
	})
	return append(outcomes, later)
}

// noteCertainties fills in which steps have certainly succeeded, and which have certainly failed.
func (q *inquest) noteCertainties() {
	succeed := func(steps []*Step) {
		for _, step := range steps {
			q.succeeded[step] = true
		}
	}
	hasPassed := q.ExitCode != nil && *q.ExitCode == 0 && !q.WasStopped
	if hasPassed {
		succeed(q.proven)
		for _, step := range q.proven {
			succeed(step.after)
		}
	}
	for _, f := range q.findings {
		if f.hasShownItself() {
			succeed(f.after)
		}
		q.failed[f.Step] = f.capture != nil && f.capture.Failed || wasNotFound(f.Step, q.Output)
	}
	if q.dialect.IsPowerShell() && q.IsCut || q.showsShellError() {
		maps.DeleteFunc(q.succeeded, func(step *Step, _ bool) bool { return !hasPassed || !slices.Contains(q.provenDespiteErrors, step) })
	}
	if q.misread {
		clear(q.succeeded)
	}
	for _, step := range q.Steps {
		q.failed[step] = q.failed[step] || step.Program() == "false" || step.Program() == "cd" && !step.isHarmless && !q.succeeded[step]
	}
}

// showsShellError reports an error of PowerShell's. It goes on with the next statement, and keeps the exit code of an earlier one.
func (q *inquest) showsShellError() bool {
	return q.dialect.IsPowerShell() && kit.Matches(powerShellError, q.Output)
}

// hasShownItself reports whether there is direct evidence that the check has started.
func (f *finding) hasShownItself() bool {
	return f.capture != nil || f.summary != nil && !f.sharesSummary
}

func (q *inquest) wasNeverReached(step *Step) bool {
	return slices.ContainsFunc(step.after, func(earlier *Step) bool { return q.failed[earlier] })
}

// blamed returns the steps that may have caused the line's non-zero exit code.
func (q *inquest) blamed() []*Step {
	const pipeClosed = 141
	if q.ExitCode == nil || *q.ExitCode == 0 || *q.ExitCode == pipeClosed || q.WasStopped {
		return nil
	}
	suspects := q.suspects
	if q.showsShellError() && !q.hidesExitCode { // the code is that of a program which has run
		suspects = kit.Keep(union(suspects, q.suspectsAfterErrors), func(step *Step) bool { return !wasNotFound(step, q.Output) })
	}
	suspects = kit.Keep(suspects, func(step *Step) bool { return !step.isHarmless && !q.succeeded[step] && !q.wasNeverReached(step) })
	if len(suspects) < 2 {
		return suspects
	}
	isEvident := func(step *Step) bool {
		f := q.findingOf(step)
		return q.failed[step] || f != nil && f.showsFailure
	}
	complained := func(step *Step) bool { return !step.IsCheck && complains(step, q.Output) }
	mayHaveFailedUnseen := func(step *Step) bool {
		f := q.findingOf(step)
		return f == nil || f.capture == nil && (f.isPartial || !alwaysShowsFailure(f.line))
	}
	for _, evidence := range []func(*Step) bool{isEvident, complained} {
		if likelier := kit.Keep(suspects, evidence); len(likelier) > 0 {
			return likelier
		}
	}
	// A command that prepares a check, and has not complained, has most likely succeeded.
	suspects = kit.Keep(suspects, func(step *Step) bool {
		return step.IsCheck || !slices.ContainsFunc(q.findings, func(f *finding) bool { return slices.Contains(f.after, step) })
	})

	if likelier := kit.Keep(suspects, mayHaveFailedUnseen); len(likelier) > 0 {
		return likelier
	}
	return suspects
}

func (q *inquest) findingOf(step *Step) *finding {
	at := slices.IndexFunc(q.findings, func(f *finding) bool { return f.Step == step })
	if at < 0 {
		return nil
	}
	return q.findings[at]
}

// outcomeOf decides on one check. ran is false if there is no reason to think that it has run to its end.
func (q *inquest) outcomeOf(f *finding, blamed []*Step) (outcome Outcome, ran bool) {
	outcome = Outcome{Step: f.Step, Output: f.output, IsPartial: f.isPartial}
	outcome.HasForeignSummary = f.summary == nil || f.sharesSummary && !f.showsFailure
	because := func(fate Fate, format string, args ...any) (Outcome, bool) {
		outcome.Fate = fate
		outcome.Why = fmt.Sprintf(format, args...)
		return outcome, true
	}
	// A step may follow a check that has shown a failure only if the line ignores that failure.
	followsFailure := slices.ContainsFunc(f.after, func(earlier *Step) bool {
		other := q.findingOf(earlier)
		return !q.succeeded[earlier] && (other != nil && other.showsFailure && !f.sharesSummary || len(blamed) == 1 && blamed[0] == earlier)
	})
	isReached := !f.isConditional && !slices.ContainsFunc(f.after, q.mayHaveFailed)
	switch {
	case q.wasNeverReached(f.Step), followsFailure && !f.hasShownItself() && !f.showsFailure, wasNotFound(f.Step, q.Output):
		return outcome, false
	case q.dialect.IsPowerShell() && !f.showsFailure && kit.Matches(powerShellRefusal, q.Output) && q.ExitCode != nil && *q.ExitCode != 0:
		return outcome, false
	case q.succeeded[f.Step]:
		return q.outcomeOfSuccess(f, outcome), true
	case f.mayFailFalsely && !f.showsFailure && slices.Contains(blamed, f.Step):
		return because(Unproven, "its line failed, as Windows PowerShell has it do for any text on a redirected stderr")
	case slices.Equal(blamed, []*Step{f.Step}) && !q.hidesExitCode && !q.misread && (f.showsFailure || len(kit.Keep(q.suspects, canFail)) == 1 && slices.Contains(q.suspects, f.Step)):
		outcome.ExitCode = *q.ExitCode
		return outcome, true
	case f.showsFailure:
		return because(Failed, "its output shows a failure")
	case slices.Equal(blamed, []*Step{f.Step}) && q.hidesExitCode:
		return because(Failed, "its line failed, and PowerShell did not pass its exit code on")
	case slices.Contains(blamed, f.Step):
		return because(Failed, "the line that ran it ended with exit %d, perhaps because of another of its commands", *q.ExitCode)
	case f.inBackground, !f.isExact, !isReached && !f.hasShownItself() && !q.mayHaveRun(f):
		return outcome, false
	case q.WasStopped:
		return because(Stopped, "it was ended from outside")
	case q.ExitCode == nil:
		return because(Unproven, "the host did not report its exit code")
	case q.misread:
		return because(Unproven, "the line that ran it has a form that devstate cannot follow")
	}
	return because(Unproven, "the line that ran it hid its exit code")
}

func (q *inquest) mayHaveFailed(step *Step) bool { return !step.isHarmless && !q.succeeded[step] }

func canFail(step *Step) bool { return !step.isHarmless }

// mayHaveRun reports a check that follows other commands of which none seems to have failed.
func (q *inquest) mayHaveRun(f *finding) bool {
	isSilentRunner := f.line.Kind == command.Test && f.line.IsBareTool() && !f.isPartial
	hasComplaint := slices.ContainsFunc(f.after, func(earlier *Step) bool {
		return !earlier.IsCheck && !earlier.isHarmless && complains(earlier, q.Output)
	})
	return !f.isConditional && !isSilentRunner && !hasComplaint && (q.ExitCode == nil || *q.ExitCode == 0 || !slices.Contains(q.suspects, f.Step))
}

// outcomeOfSuccess decides on a check that has exited with 0. That is a pass only if the output, too, can be
// examined as it is for any other run.
func (q *inquest) outcomeOfSuccess(f *finding, outcome Outcome) Outcome {
	needsOutput := f.line.Kind == command.Test || f.line.ListsFaults
	hasRunTests := f.summary != nil && !f.summary.NoTests && !f.summary.Unfinished
	switch {
	case f.line.RunsElsewhere:
		outcome.Why = "it passed in a container or on another machine, whose files may differ"
	case f.isLost:
		outcome.Why = "it passed in a folder that only its shell knew"
	case slices.ContainsFunc(f.premises, q.mayHaveFailed):
		outcome.Why = "it passed, but its folder or its settings depend on a command that may have failed"
	case needsOutput && f.isPartial && !hasRunTests:
		outcome.Why = "it exited with 0, but its output was not seen"
	case f.sharesSummary && (mayHaveRunNothing(f.output) || f.summary.Failures && !f.line.IsBareTool()):
		outcome.Why = "it exited with 0, but its output was mixed with another command's"
	default:
		outcome.HasForeignSummary = f.summary == nil || f.sharesSummary
		return outcome
	}
	outcome.Fate = Unproven
	if f.showsFailure && !f.sharesSummary {
		outcome.Fate, outcome.Why = Failed, "its output shows a failure"
	}
	return outcome
}
