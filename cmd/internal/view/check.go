package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
)

// unlimited is a limit that no text reaches.
const unlimited = 1 << 30

// commandOf shows a command with its folder.
func commandOf(argv []string, cwd string, limit int) string {
	text := cut(quoteAll(argv), limit)
	if cwd != "." && cwd != "" {
		text += " (in " + Clip(cwd, limit/2) + ")"
	}
	return text
}

// checkLine is a verdict with all that must stand beside it. limit bounds each of its parts.
func (s Style) checkLine(c state.Check, now time.Time, limit int) string {
	line := fmt.Sprintf("%s %s %s", s.verdict(shownVerdict(c)), c.ID, commandOf(c.Argv, c.Cwd, limit))
	if c.Running {
		return fmt.Sprintf("%s, for %s: wait for it, do not start it again", line, span(now.Sub(c.StartedAt)))
	}
	line += ": " + outcome(c, now, 2*limit)
	if remarks := remarks(c); remarks != "" {
		line += " [" + cut(remarks, 2*limit) + "]"
	}
	if c.Verdict == state.Failed && c.Receipt != nil {
		line += ". Output: " + s.Command("show", c.Receipt.ID)
	}
	return line
}

func outcome(c state.Check, now time.Time, limit int) string {
	reason := Clip(c.Reason, limit)
	r := c.Receipt
	switch {
	case r == nil && c.StartedAt.IsZero():
		return reason
	case r == nil:
		return "started " + ago(c.StartedAt, now) + "; " + reason
	case r.Result != receipt.Pass:
		return reason + ", " + ago(r.FinishedAt, now)
	case c.Verdict == state.Fresh:
		return joined(", ", "passed "+ago(r.FinishedAt, now), testCounts(r.Tests))
	case c.Verdict == state.Unknown && len(r.Doubts) > 0:
		return fmt.Sprintf("exit %d, %s; %s", *cmp.Or(r.ExitCode, new(0)), ago(r.FinishedAt, now), reason)
	}
	return "passed " + ago(r.FinishedAt, now) + "; " + reason
}

func testCounts(t *receipt.Tests) string {
	if t == nil {
		return ""
	}
	var counts []string
	if t.Passed != nil {
		counts = append(counts, plural(*t.Passed, "test")+" ok")
	}
	if t.Failed != nil && *t.Failed > 0 {
		counts = append(counts, fmt.Sprintf("%d failed", *t.Failed))
	}
	if t.Skipped != nil && *t.Skipped > 0 {
		counts = append(counts, fmt.Sprintf("%d skipped", *t.Skipped))
	}
	return strings.Join(counts, ", ")
}

// remarks is everything that makes a verdict mean less, or more, than it seems to.
func remarks(c state.Check) string {
	var parts []string
	if c.Flaky {
		parts = append(parts, "flaky: it has passed and failed on the same bytes")
	}
	if c.Required {
		parts = append(parts, "required")
	}
	parts = append(parts, quoteAll(termFlags(c.Terms, ".")))
	if c.Terms.OKExits != nil && !slices.Contains(c.Terms.OKExits, 0) {
		parts = append(parts, "exit 0 fails")
	}
	if r := c.Receipt; r != nil {
		if c.Terms.TrustExit && len(r.Doubts) > 0 {
			parts = append(parts, "doubt set aside: "+OneLine(r.Doubts[0].Reason))
		}
		if r.Binding != nil {
			parts = append(parts, labelled("no file matches ", quoteAll(r.Binding.Unmatched)))
		}
		parts = append(parts, labelled("config ignores ", quoteAll(r.ProjectIgnore)), labelled("with ", quoteAll(r.Environment)))
	}
	return joined("; ", parts...)
}

// A remedy is a command, and when to run it.
type remedy struct{ label, command string }

// remedies returns what would make c FRESH, the likeliest first.
func (s Style) remedies(c state.Check) []remedy {
	if c.Running || c.Verdict == state.Fresh {
		return nil
	}
	firstItem := c.ItemIDs[:min(len(c.ItemIDs), 1)]
	again := remedy{"To renew", s.verify(c, firstItem, nil, c.Argv)}
	switch c.Verdict {
	case state.Pending:
		again.label = "To run"
	case state.Failed:
		again.label = "After a fix"
	}
	if slices.ContainsFunc(c.Argv, func(arg string) bool { return strings.Contains(arg, "[masked]") }) {
		again.label += ", with the secret put back"
	}
	redefined := func(label string, flags ...string) remedy {
		return remedy{label, s.verify(c, firstItem, slices.Concat([]string{"--redefine"}, termFlags(c.Terms, c.Cwd), flags), c.Argv)}
	}
	inDoubt := c.Verdict == state.Unknown && c.Receipt != nil && len(c.Receipt.Doubts) > 0
	switch {
	case c.Required && (c.ChangedDuringRun || inDoubt):
		return []remedy{again, {"Or correct DEV_STATE/config.json, which can also ignore files", s.Command("schema", "config")}}
	case c.ChangedDuringRun:
		flags := []string{"--ignore", "GLOB"}
		if c.ChangedCount <= 3 {
			flags = nil
			for _, path := range c.ChangedPaths {
				flags = append(flags, "--ignore", path)
			}
		}
		return []remedy{again, redefined("If every run writes that itself", flags...)}
	case inDoubt:
		return append(s.soundRemedies(c, again), redefined("To trust the exit code anyway", "--trust-exit"))
	}
	return []remedy{again}
}

func (s Style) soundRemedies(c state.Check, again remedy) []remedy {
	drop := remedy{"Then drop this one", s.Command("drop", "--check", c.ID)}
	for _, doubt := range c.Receipt.Doubts {
		if doubt.Sound != nil {
			return []remedy{{"Run instead", s.verify(c, c.ItemIDs, termFlags(c.Terms, c.Cwd), doubt.Sound)}, drop}
		}
	}
	if slices.ContainsFunc(c.Receipt.Doubts, func(d receipt.Doubt) bool { return d.Code == "NO_TEST_RAN" }) {
		return []remedy{{"Run instead, with a filter that matches", s.verify(c, c.ItemIDs, nil, []string{"CMD"})}, drop}
	}
	if c.Receipt.Doubts[0].Code == "FAILURES_REPORTED" {
		again.label = "Fix the tests, and let the runner's exit code through; then"
	}
	return []remedy{again}
}

// checkWithRemedies is checkLine, with each remedy on a line of its own below it.
func (s Style) checkWithRemedies(c state.Check, now time.Time, margin string) string {
	text := margin + s.checkLine(c, now, unlimited/4)
	for _, r := range s.remedies(c) {
		text += "\n" + margin + "  " + r.label + ": " + r.command
	}
	return text
}

// fileLine is an observed file's verdict, and its remedy if it needs one.
func (s Style) fileLine(f state.File, limit int) (line, remedy string) {
	what, flags := "authority "+Clip(f.Path, limit), []string{"--authority"}
	if f.ItemID != "" {
		what, flags = fmt.Sprintf("file %s of %s", Clip(f.Path, limit), f.ItemID), []string{"--item", f.ItemID}
	}
	line = fmt.Sprintf("%s %s: %s", s.verdict(f.Verdict), what, Clip(f.Reason, limit))
	switch {
	case f.Verdict == state.Fresh:
		return "Observed " + what + ": unchanged", ""
	case f.Reason == "missing":
		return line, "If it is gone for good: " + s.Command("drop", "--file", from(s.WorkDir, f.Path))
	}
	return line, "Read it, then: " + s.Command(slices.Concat([]string{"observe"}, flags, []string{from(s.WorkDir, f.Path)})...)
}

func effectLine(e state.Effect, now time.Time, limit int) string {
	what := fmt.Sprintf("%s (%s)", Clip(e.Key, limit), commandOf(e.Argv, "", limit))
	switch {
	case e.Running:
		return fmt.Sprintf("RUNNING once %s, for %s: do not start it again", what, span(now.Sub(e.StartedAt)))
	case e.Result == receipt.Pass:
		return fmt.Sprintf("Once: %s ran %s; do not repeat it", what, ago(e.StartedAt, now))
	case e.Result.Failed():
		return fmt.Sprintf("Once: %s did not succeed, %s; it runs again only with --retry", what, ago(e.StartedAt, now))
	}
	return fmt.Sprintf("Once: %s was interrupted %s, outcome unknown; find out before you --retry", what, ago(e.StartedAt, now))
}

func subagentLine(agent state.Subagent, now time.Time) string {
	what := fmt.Sprintf("Sub-agent %s, started %s", joined(" ", Clip(agent.Type, 64), Clip(agent.ID, 64)), ago(agent.StartedAt, now))
	if agent.Unconfirmed {
		return what + ", unconfirmed: its end was never seen, so look for its work before you send that out again"
	}
	return what + ": collect its work, do not send it out again"
}
