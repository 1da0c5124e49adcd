package judge

import (
	"cmp"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// checkReason says in words why a check has its verdict. It states facts only: advice is for package view.
func checkReason(c Check, facts rules.Facts) string {
	switch c.Cause {
	case rules.NeverRun:
		return "never run"
	case rules.StillRunning:
		return "still running"
	case rules.Interrupted:
		return "interrupted, with no result; the command itself may still be running"
	case rules.Distrusted:
		if c.Verdict == model.Failed {
			return "it failed, and " + facts.Run.Distrusted
		}
		return facts.Run.Distrusted
	case rules.ReceiptUnusable:
		return facts.ReceiptErr.Error()
	case rules.RunFailed:
		return model.DescribeFailure(facts.Receipt)
	case rules.NoResult:
		return cmp.Or(facts.Receipt.Cause, "it has no result")
	case rules.OtherTerms:
		return "its last pass had other options"
	case rules.ChangedDuringRun:
		return "changed during the run: " + model.NameSome(c.ChangedPaths, c.ChangedCount)
	case rules.FileUnreadable, rules.NotCompared:
		return facts.DriftErr.Error()
	case rules.ChangedSince:
		changes := facts.Drift.Stamps
		if c.ChangedCount > 0 {
			changes = append([]string{"changed since: " + model.NameSome(c.ChangedPaths, c.ChangedCount)}, changes...)
		}
		return cmp.Or(strings.Join(changes, "; "), "files changed since; the cache no longer has their names")
	case rules.EmptyScope:
		return "its scope holds no file, so the pass is bound to nothing"
	case rules.InDoubt:
		return "in doubt: " + describeDoubts(facts.Receipt.Doubts)
	case rules.SameBytes:
		return "passed on these bytes"
	}
	return string(c.Cause)
}

func fileReason(cause rules.Cause, facts rules.FileFacts) string {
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
