package view

import (
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// A Remedy is a command, and when to run it.
type Remedy struct{ Label, Command string }

// remedies returns what would make c FRESH, the likeliest first.
func (s Style) remedies(c judge.Check) []Remedy {
	if c.Running || c.Verdict == model.Fresh || c.CoveredBy != nil {
		return nil
	}
	again := s.runAgain(c)
	inDoubt := c.Cause == rules.InDoubt
	unreadable := c.Cause == rules.FileUnreadable
	switch {
	case c.Required && (c.Cause == rules.ChangedDuringRun || inDoubt):
		again.Label = "It is required, so tell the user if this recurs. " + again.Label
	case c.Verdict == model.Failed && c.Receipt != nil && c.Receipt.SelectedNothing && !c.Required:
		again.Label = "It selected nothing; correct the command or, if it is right"
	case c.Cause == rules.ChangedDuringRun:
		return []Remedy{again, s.redefine(c, "If every run writes that itself", flagsFor("--ignore", c.ChangedPaths)...)}
	case unreadable && !c.Required:
		return []Remedy{again, s.redefine(c, "If it cannot be made readable", "--ignore", "GLOB")}
	case inDoubt:
		return append(s.doubtRemedies(c, again), s.redefine(c, "To trust the exit code anyway", "--trust-exit"))
	}
	return []Remedy{again}
}

func (s Style) runAgain(c judge.Check) Remedy {
	label := "To renew"
	switch c.Verdict {
	case model.Pending:
		label = "To run"
	case model.Failed:
		label = "After a fix"
	}
	command := s.step(c.Rerun)
	return Remedy{withSecretHint(label, command), command}
}

// redefine returns the command that runs a check again with more terms.
func (s Style) redefine(c judge.Check, label string, moreTerms ...string) Remedy {
	flags := slices.Concat([]string{"--redefine"}, termFlags(c.Terms, c.Cwd), moreTerms)
	step := c.Rerun
	step.Argv = c.Argv
	step.Terms = receipt.Terms{}
	return Remedy{label, s.step(step, flags...)}
}

// flagsFor repeats a flag for up to three paths. For none or more, it gives the placeholder GLOB.
func flagsFor(flag string, paths []string) []string {
	if len(paths) == 0 || len(paths) > 3 {
		return []string{flag, "GLOB"}
	}
	return repeated(flag, paths)
}

func (s Style) doubtRemedies(c judge.Check, again Remedy) []Remedy {
	r := c.Receipt
	drop := Remedy{"Then drop this one", s.Command("drop", "--check", c.ID)}
	if hidden := r.Doubt(receipt.DoubtHiddenFailure); hidden != nil && hidden.Sound != nil {
		return []Remedy{{"Run instead", s.step(instead(c, hidden.Sound, c.Terms))}, drop}
	}
	has := func(code string) bool { return r.Doubt(code) != nil }
	switch outside := r.Doubt(receipt.DoubtOutsideScope); {
	case outside != nil && outside.Paths != nil:
		return []Remedy{s.redefine(c, "To bind it to those files", flagsFor("--also", outside.Paths)...)}
	case outside != nil:
		return []Remedy{{"Run devstate in that checkout instead, and drop this one", drop.Command}}
	case has(receipt.DoubtReadInput):
		return []Remedy{{"Keep the input in a file of the project, and run instead", s.step(instead(c, []string{"sh", "-c", "CMD <FILE"}, c.Terms))}, drop}
	case has(receipt.DoubtNoTestRan):
		return []Remedy{{"Run instead, with a filter that matches", s.step(instead(c, []string{"CMD"}, receipt.Terms{}))}, drop}
	case has(receipt.DoubtFailuresReported):
		again.Label = "Fix the tests, and let the runner's exit code through; then"
	case has(receipt.DoubtUnfinished):
		again.Label = "Let the runner reach its end and print its summary; then"
	case has(receipt.DoubtFilesListed):
		again.Label = "Format those files; then"
	case has(receipt.DoubtRewritten):
		return []Remedy{again, s.redefine(c, "If the command itself does that", flagsFor("--rewrites", r.Doubt(receipt.DoubtRewritten).Paths)...)}
	case has(receipt.DoubtBlindCache), has(receipt.DoubtBackdated):
		again.Label = "To bypass the cache"
	}
	return []Remedy{again}
}

// instead returns the step that runs another command in a check's place, for the same items.
func instead(c judge.Check, argv []string, terms receipt.Terms) rules.Step {
	step := c.Rerun
	step.Argv = argv
	step.Terms = terms
	step.ItemIDs = c.ItemIDs
	step.IsTypable = false
	return step
}

// startAdvice returns a hint for a command that could not start. The hint is empty or begins with "; ".
func startAdvice(r *receipt.Receipt) string {
	if r == nil || len(r.Argv) == 0 {
		return ""
	}
	program := plain.Clip(r.Argv[0], plainText)
	variable, _, assigns := strings.Cut(program, "=")
	switch {
	case r.CauseCode == receipt.CauseNoInterpreter:
		return "; a script needs a #! line, or its interpreter in front"
	case r.CauseCode != receipt.CauseNoSuchProgram:
		return ""
	case assigns && !strings.ContainsAny(variable, " /"):
		return "; no shell is added, so set variables with env: -- env " + variable + "=... CMD"
	case strings.ContainsAny(program, " |;&"):
		return "; no shell is added, so give each word as an argument of its own, or use: -- sh -ec 'SCRIPT'"
	}
	return ""
}
