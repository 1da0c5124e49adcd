package view

import (
	"cmp"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/rules"
)

// RenewalLine returns one shell line that runs the steps in order, and stops at the first failure.
func (s Style) RenewalLine(steps []rules.Step) string {
	var commands []string
	for _, step := range steps {
		commands = append(commands, s.step(step))
	}
	return s.inTurn(commands...)
}

// step returns the shell command for a step. flags are extra flags for verify.
func (s Style) step(step rules.Step, flags ...string) string {
	if step.Drop {
		return s.Command("drop", "--check", step.CheckID)
	}
	if s.types(step) && flags == nil {
		return s.goingThere(s.typed(step))
	}
	args := append([]string{"verify"}, repeated("--item", step.ItemIDs)...)
	if len(step.ItemIDs) == 0 {
		args = append(args, "--no-item")
	}
	if step.Cwd != "." || cmp.Or(s.WorkDir, ".") != "." {
		args = append(args, "--cwd", step.Cwd)
	}
	if step.Reuse {
		args = append(args, "--reuse")
	}
	there := s
	there.Project = ""
	command := there.Command(slices.Concat(args, flags, termFlags(step.Terms, step.Cwd), []string{"--"}, step.Argv)...)
	command = s.withVariables(step.Set, step.Clear, command)
	return s.goingThere(s.prepared(step, s.afterSourcing(step.Sourced, command)))
}

// types reports whether the reader can type a step's command without devstate verify.
func (s Style) types(step rules.Step) bool {
	needsVerify := step.Reuse || !step.Terms.Equal(receipt.Terms{}) || step.Clear != nil || step.Sourced != nil || step.Touch != nil
	return s.IsHandsFree && step.IsTypable && !needsVerify
}

// typed returns a step as the agent would type it.
func (s Style) typed(step rules.Step) string {
	step.Set = slices.DeleteFunc(slices.Clone(step.Set), func(variable string) bool { return slices.Contains(step.FromProfile, variable) })
	command := s.prepared(step, s.withVariables(step.Set, step.Clear, s.join(step.Argv...)))
	if dir := from(s.WorkDir, step.Cwd); dir != "." {
		return s.inFolder(dir, command)
	}
	return command
}

// prepared puts before a step's command whatever must run so that its tool's cache misses no change.
func (s Style) prepared(step rules.Step, command string) string {
	var commands, touched []string
	if step.CleansGoCache {
		commands = append(commands, "go clean -testcache")
	}
	for _, path := range step.Touch {
		touched = append(touched, from(s.WorkDir, path))
	}
	if touched != nil {
		commands = append(commands, s.touching(touched))
	}
	return s.inTurn(append(commands, command)...)
}

// A renewal is the steps that would make the listed checks FRESH.
type renewal []rules.Step

// spares reports whether another check's step covers this check, which then needs no run of its own.
func (r renewal) spares(checkID string) bool {
	runsIt := func(step rules.Step) bool { return step.CheckID == checkID }
	coversIt := func(step rules.Step) bool { return slices.Contains(step.Spares, checkID) }
	return slices.ContainsFunc(r, coversIt) && !slices.ContainsFunc(r, runsIt)
}

// renewAll returns the renewal line with its label, or "" if the line would only repeat one check's remedy.
func (s Style) renewAll(r renewal, checks []judge.Check) string {
	line := s.RenewalLine(r)
	repeatsRemedy := func(c judge.Check) bool {
		return c.ID == r[0].CheckID && r[0].Spares == nil && !s.types(r[0]) && slices.ContainsFunc(s.remedies(c), func(remedy Remedy) bool { return remedy.Command == line })
	}
	switch {
	case len(r) == 0:
		return ""
	case s.IsHandsFree && !slices.ContainsFunc(r, func(step rules.Step) bool { return !s.types(step) }):
		return withSecretHint("Before you say that they pass, run", line) + ": " + line
	case slices.ContainsFunc(checks, repeatsRemedy):
		return ""
	}
	return withSecretHint("To renew all", line) + ": " + line
}

// remediesBeside returns a check's remedies, or none if the renewal covers the check. Nor does it repeat a command
// that the renewal has as the agent would type it.
func (s Style) remediesBeside(r renewal, c judge.Check) []Remedy {
	remedies := s.remedies(c)
	isInRenewal := func(step rules.Step) bool { return s.types(step) && s.step(step) == remedies[0].Command }
	if r.spares(c.ID) || len(remedies) == 1 && slices.ContainsFunc(r, isInRenewal) {
		return nil
	}
	return remedies
}

func withSecretHint(label, command string) string {
	if strings.Contains(command, receipt.Masked) {
		return label + ", with the secret put back"
	}
	return label
}
