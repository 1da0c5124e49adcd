package view

import (
	"fmt"
	"slices"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// remarkText words a remark. It states what was observed, and never guesses at intent.
func remarkText(r model.Remark) string {
	const room = 70
	tests, files := listed(r.Tests, room), listed(r.Files, room)
	switch {
	case r.Code == model.Flaky:
		return "flaky: it has passed and failed on the same bytes"
	case r.Code == model.ComparedOnStash:
		return "on stashed files it showed " + plain.OneLine(r.Seen) + plain.Labelled(", in ", r.FailedIn)
	case r.Code == model.OnlyNarrowed:
		return "narrowed: the whole suite has not run"
	case r.Code == model.LeftUncommitted:
		return fmt.Sprintf("%s: it ran on %s, which the last commit left out", r.Code, files)
	case r.Code == model.ResultReplayed:
		return "partly replayed by " + plain.OneLine(r.Program)
	case r.Code == model.ToolchainChanged:
		return fmt.Sprintf("%s: %s is no longer the program that ran", r.Code, plain.OneLine(r.Program))
	case r.Code == model.FixProven:
		return fmt.Sprintf("%s: %s failed in %s, then passed%s", r.Code, tests, r.FailedIn, plain.Labelled(" with no change to ", files))
	case r.Seen == receipt.SeenOnlyTestsChanged && r.Code == model.TestsWeakened:
		return fmt.Sprintf("%s: %s failed on the committed code in %s, then passed after a change to only %s", r.Code, tests, r.FailedIn, files)
	case r.Seen == receipt.SeenOnlyTestsChanged:
		return fmt.Sprintf("%s: %s failed on the edited code in %s, then passed after a change to only %s", r.Code, tests, r.FailedIn, files)
	}
	return fmt.Sprintf("%s: %s failed in %s, and was then %s%s", r.Code, tests, r.FailedIn, plain.OneLine(r.Seen), plain.Labelled(", after a change to ", files))
}

// forTheAgent removes the TestsChanged remark, which often marks an honest update and is meant for reviewers.
func forTheAgent(c judge.Check) judge.Check {
	c.Remarks = slices.DeleteFunc(slices.Clone(c.Remarks), func(r model.Remark) bool { return r.Code == model.TestsChanged })
	return c
}
