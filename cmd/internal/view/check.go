package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/cmd/internal/shellword"
	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// unlimited is a limit that no text reaches.
const unlimited = 1 << 30

// commandOf shows a command with its folder.
func commandOf(argv []string, cwd string, limit int) string {
	return withFolder(shellword.Join(argv), cwd, limit)
}

func withFolder(command, cwd string, limit int) string {
	text := plain.Cut(command, limit)
	if cwd != "." && cwd != "" {
		text += " (in " + plain.Clip(cwd, limit/2) + ")"
	}
	return text
}

// checkLine words a check's verdict, command, finding and remarks. limit bounds each part.
func (s Style) checkLine(c judge.Check, now time.Time, limit int) string {
	line := fmt.Sprintf("%s %s %s", s.verdict(shownVerdict(c)), c.ID, withFolder(s.join(c.Argv...), c.Cwd, limit))
	if c.Running {
		return fmt.Sprintf("%s, for %s: wait for it, do not start it again", line, plain.Span(now.Sub(c.StartedAt)))
	}
	line += ": " + finding(c, now, 2*limit)
	if c.CoveredBy != nil {
		line += "; covered by " + *c.CoveredBy
	}
	line += plain.Enclosed(" [", plain.Cut(remarks(c), 2*limit), "]")
	if c.Verdict == model.Failed && c.Receipt != nil {
		line += ". Output: " + s.inSession(c.From).Command("show", c.Receipt.ID)
	}
	for _, message := range c.Messages {
		line += "\n    | " + plain.Clip(message, min(2*limit, plainText))
	}
	return line
}

// finding says how a check's last run ended, and why that result does or does not hold.
func finding(c judge.Check, now time.Time, limit int) string {
	reason := plain.Clip(c.Reason, limit)
	r := c.Receipt
	switch {
	case r == nil && c.StartedAt.IsZero():
		return reason
	case r == nil:
		return "started " + plain.Ago(c.StartedAt, now) + "; " + reason
	case r.Result != receipt.Pass:
		return plain.Joined("; ", reason+startAdvice(r)+", "+plain.Ago(r.FinishedAt, now), changedSince(c, limit))
	case c.Verdict == model.Fresh:
		return plain.Joined(", ", "passed "+plain.Ago(r.FinishedAt, now), testCounts(r.Tests))
	case c.Verdict == model.Unknown && len(r.Doubts) > 0, r.ShowsFailure(), r.SelectedNothing:
		return fmt.Sprintf("exit %d, %s; %s", *cmp.Or(r.ExitCode, new(0)), plain.Ago(r.FinishedAt, now), reason)
	}
	return "passed " + plain.Ago(r.FinishedAt, now) + "; " + reason
}

// changedSince names the files changed since a failure, which may have fixed it already.
func changedSince(c judge.Check, limit int) string {
	const named = 5
	return plain.Labelled("changed since: ", someOf(model.First(c.ChangedPaths, named), c.ChangedCount, ", ", limit))
}

func testCounts(t *receipt.Tests) string {
	if t == nil {
		return ""
	}
	var counts []string
	if t.Passed != nil {
		counts = append(counts, plain.Plural(*t.Passed, "test")+" ok")
	}
	if t.Failed != nil && *t.Failed > 0 {
		counts = append(counts, fmt.Sprintf("%d failed", *t.Failed))
	}
	if t.Skipped != nil && *t.Skipped > 0 {
		counts = append(counts, fmt.Sprintf("%d skipped", *t.Skipped))
	}
	return strings.Join(counts, ", ")
}

// remarks lists all that qualifies a check's verdict: its remarks, terms, ignored files and variables.
func remarks(c judge.Check) string {
	var parts []string
	for _, remark := range c.Remarks {
		parts = append(parts, remarkText(remark))
		if remark.Code == model.OnlyNarrowed && c.Tests != nil && c.Tests.Passed != nil {
			parts[len(parts)-1] += ", only " + plain.Plural(*c.Tests.Passed, "test")
		}
	}
	parts = append(parts, plain.Labelled("run by chat ", plain.OneLine(c.From)))
	if c.Preexisting {
		parts = append(parts, "pre-existing: it failed so before the work began")
	}
	if c.Required {
		parts = append(parts, "required")
	}
	parts = append(parts, shellword.Join(termFlags(c.Terms, ".")))
	if c.Terms.OKExits != nil && !slices.Contains(c.Terms.OKExits, 0) {
		parts = append(parts, "exit 0 fails")
	}
	if r := c.Receipt; r != nil {
		if c.Terms.TrustExit && len(r.Doubts) > 0 {
			parts = append(parts, "doubt set aside: "+plain.OneLine(r.Doubts[0].Reason))
		}
		if r.Binding != nil {
			parts = append(parts, plain.Labelled("no file matches ", shellword.Join(r.Binding.Unmatched)))
		}
		parts = append(parts, plain.Labelled("config ignores ", shellword.Join(r.ProjectIgnore)), plain.Labelled("prose ", shellword.Join(r.Prose)),
			plain.Labelled("with ", shellword.Join(r.Environment)))
	}
	return plain.Joined("; ", parts...)
}

// checkWithRemedies returns an indented checkLine, with a line for each remedy below.
func (s Style) checkWithRemedies(c judge.Check, beside renewal, now time.Time) string {
	text := "  " + s.checkLine(c, now, unlimited/4)
	for _, r := range s.remediesBeside(beside, c) {
		text += "\n    " + r.Label + ": " + r.Command
	}
	return text
}

// fileLine words an observed file's verdict, and its remedy if the file is not FRESH.
func (s Style) fileLine(f judge.File, limit int) (line, remedy string) {
	what, flags := "authority "+plain.Clip(f.Path, limit), []string{"--authority"}
	if f.ItemID != "" {
		what, flags = fmt.Sprintf("file %s of %s", plain.Clip(f.Path, limit), f.ItemID), []string{"--item", f.ItemID}
	}
	line = fmt.Sprintf("%s %s: %s", s.verdict(f.Verdict), what, plain.Clip(f.Reason, limit))
	switch {
	case f.Verdict == model.Fresh:
		return "Observed " + what + ": unchanged", ""
	case f.Cause == rules.FileMissing:
		return line, "If it is gone for good: " + s.Command("drop", "--file", from(s.WorkDir, f.Path))
	}
	return line, "Read it, then: " + s.Command(slices.Concat([]string{"observe"}, flags, []string{from(s.WorkDir, f.Path)})...)
}

func effectLine(e judge.Effect, now time.Time, limit int) string {
	what := fmt.Sprintf("%s (%s)", plain.Clip(e.Key, limit), commandOf(e.Argv, "", limit))
	switch {
	case e.Running:
		return fmt.Sprintf("RUNNING once %s, for %s: do not start it again", what, plain.Span(now.Sub(e.StartedAt)))
	case e.Result == receipt.Pass:
		return fmt.Sprintf("Once: %s ran %s; do not repeat it", what, plain.Ago(e.StartedAt, now))
	case e.Result.Failed():
		return fmt.Sprintf("Once: %s did not succeed, %s; it runs again only with --retry", what, plain.Ago(e.StartedAt, now))
	}
	return fmt.Sprintf("Once: %s was interrupted %s, outcome unknown; find out before you --retry", what, plain.Ago(e.StartedAt, now))
}

func subagentLine(agent chat.Subagent, now time.Time) string {
	what := fmt.Sprintf("Sub-agent %s, started %s", plain.Joined(" ", plain.Clip(agent.Type, 64), plain.Clip(agent.ID, 64)), plain.Ago(agent.StartedAt, now))
	if agent.Task != "" {
		what += fmt.Sprintf(" on %q", plain.Clip(agent.Task, plainText/2))
	}
	if agent.Unconfirmed {
		return what + ", unconfirmed: its end was never seen, so look for its work before you send that out again"
	}
	return what + ": collect its work, do not send it out again"
}
