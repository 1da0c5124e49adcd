package state

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// Callers of this package get each cause as a sentence too. These sentences state facts. What to
// do about one depends on the caller's commands, so that is left to the caller.

func checkReason(c Check, facts rules.Facts) string {
	switch c.Cause {
	case rules.NeverRun:
		return "never run"
	case rules.StillRunning:
		return "still running"
	case rules.Interrupted:
		return "interrupted, with no result; the command itself may still be running"
	case rules.Distrusted:
		if c.Verdict == Failed {
			return "it failed, and " + facts.Run.Distrusted
		}
		return facts.Run.Distrusted
	case rules.ReceiptUnusable:
		return facts.ReceiptErr.Error()
	case rules.RunFailed:
		return describeFailure(facts.Receipt)
	case rules.NoResult:
		return cmp.Or(facts.Receipt.Cause, "it has no result")
	case rules.OtherTerms:
		return "its last pass was on other terms"
	case rules.ChangedDuringRun:
		return "changed during the run: " + model.NameSome(c.ChangedPaths, c.ChangedCount)
	case rules.FileUnreadable, rules.NotCompared:
		return facts.DriftErr.Error()
	case rules.ChangedSince:
		if c.ChangedCount == 0 {
			return "files changed since; the cache no longer has their names"
		}
		return "changed since: " + model.NameSome(c.ChangedPaths, c.ChangedCount)
	case rules.EmptyScope:
		return "its scope holds no file, so the pass is bound to nothing"
	case rules.InDoubt:
		return "in doubt: " + describeDoubts(facts.Receipt.Doubts)
	case rules.SameBytes:
		return "passed on these bytes"
	}
	return string(c.Cause)
}

func fileReason(cause Cause, facts rules.FileFacts) string {
	switch cause {
	case rules.NotObserved:
		return "not observed yet"
	case rules.Distrusted:
		return facts.Observed.Run.Distrusted
	case rules.ReceiptUnusable:
		return facts.ReceiptErr.Error()
	case rules.FileMissing:
		return "missing"
	case rules.FileUnreadable:
		return "cannot be read: " + facts.ReadErr.Error()
	case rules.ChangedSince:
		return "changed since it was observed"
	case rules.SameBytes:
		return "unchanged"
	}
	return string(cause)
}

func describeDoubts(doubts []receipt.Doubt) string {
	var reasons []string
	for _, doubt := range doubts {
		reasons = append(reasons, doubt.Reason)
	}
	return strings.Join(reasons, "; and ")
}

func describeFailure(r *receipt.Receipt) string {
	text := r.Cause
	if text == "" && r.ExitCode != nil {
		text = fmt.Sprintf("exit %d", *r.ExitCode)
	}
	tests := r.Tests
	if tests == nil {
		return text
	}
	failed := *cmp.Or(tests.Failed, new(0))
	switch {
	case tests.Passed != nil && tests.Failed != nil && *tests.Passed+failed == 0:
		return text + ", no test ran"
	case failed > 0 && tests.Passed != nil:
		text += fmt.Sprintf(", %d of %d failed", failed, failed+*tests.Passed)
	case failed > 0:
		text += fmt.Sprintf(", %d failed", failed)
	}
	if len(tests.FirstFailures) > 0 {
		text += " (" + model.NameSome(tests.FirstFailures, max(len(tests.FirstFailures), failed)) + ")"
	}
	return text
}

// caveatOf is what the history adds to a pass that may prove nothing.
func caveatOf(r *receipt.Receipt) string {
	switch {
	case r.Result != receipt.Pass:
		return ""
	case r.Binding.ChangedCount > 0:
		return ", but files changed during the run"
	case len(r.Doubts) == 0:
		return ""
	case r.Terms.TrustExit:
		return ", trusted though " + r.Doubts[0].Reason
	}
	return ", in doubt: " + r.Doubts[0].Reason
}

func describeCovered(checkIDs []string) string {
	if len(checkIDs) == 0 {
		return ""
	}
	return ", which covers " + model.NameSome(checkIDs, len(checkIDs))
}

func describeObstacle(obstacle model.JoinObstacle, activeItem string) string {
	switch obstacle {
	case model.NoActiveItem:
		return "no item is active"
	case model.ActiveItemHasCheck:
		return "the active item " + activeItem + " already has a check"
	case model.WorkIsDelegated:
		return "work is delegated, so the run may be someone else's"
	}
	return ""
}
