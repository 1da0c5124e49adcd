package rules

import (
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
)

// A Step is one part of the way back to green: a devstate verify or, with Drop, a devstate drop --check.
type Step struct {
	// CheckID is the check that the step renews. Argv may be a better command than that check's own.
	CheckID string
	Drop    bool
	Argv    []string
	Cwd     string
	// ItemIDs are given with --item. If there are none, the run must join no item.
	ItemIDs []string
	// Terms are set only for a command that is not a check yet.
	Terms receipt.Terms
	Reuse bool
	// Set has the steering variables to set, as NAME=value. Clear has the names of those to unset.
	Set, Clear []string
	// IsTypable means that a hands-free agent can type the command itself, and have it recorded as this step.
	// It need not set the variables in FromProfile, which its shell has anyway.
	IsTypable   bool
	FromProfile []string
	// Sourced are the files that the shell must source first.
	Sourced []string
	// Touch are files that need a new mtime before the run. CleansGoCache means that Go must first forget its results.
	Touch         []string
	CleansGoCache bool
	// Spares are the other checks that the step will cover, so that they need no step of their own.
	Spares []string
}

// Rerun returns the step that runs one of a check's tracks again. It avoids --item where it can:
// --item declares the check, and a declared check cannot be covered.
func (e Evidence) Rerun(c *Ruling, position int) Step {
	itemIDs := c.Duty.DeclaredFor
	if c.Kind() == "" && !c.Required {
		itemIDs = c.Duty.ItemIDs
	}
	step := Step{CheckID: c.ID, Argv: c.Argv, Cwd: c.Cwd, ItemIDs: model.First(itemIDs, 1)}
	step.Set, step.Clear = e.variablesFor(c, c.Tracks()[position])
	step.IsTypable = c.Purpose.Kind() != "" || c.Required
	if last := c.Facts[position].Receipt; last != nil {
		step.IsTypable = step.IsTypable && last.Result != receipt.Unproven && !last.HiddenVariables
		for _, variable := range last.Environment {
			if name, _, _ := strings.Cut(variable, "="); e.Steering.Find(name) == nil && slices.Contains(e.Environment, variable) {
				step.FromProfile = append(step.FromProfile, variable)
			}
		}
		step.bypassCaches(c, last)
		step.Sourced = last.Sourced
		if last.HiddenVariables {
			step.Clear = nil // that run may have had them
		}
		if better := passWithOwnVariables(c, position); better >= 0 && c.Purpose.Verbose() != nil && !c.Duty.Declared() {
			step.Argv, step.Terms = c.Purpose.Verbose(), c.Terms
			step.Set, step.Clear = e.variablesFor(c, c.Tracks()[better])
		}
	}
	return step
}

// bypassCaches changes a step so that its run will not be doubted for its tool's cache.
func (step *Step) bypassCaches(c *Ruling, last *receipt.Receipt) {
	step.Touch = last.Cache.Backdated
	uncached := c.Purpose.Uncached()
	willReplay := last.Cache.Witnessed != nil && (uncached != nil || last.Cache.ReplayedBy != "")
	switch {
	case c.Terms.TrustExit || !willReplay && last.Doubt(receipt.DoubtBlindCache) == nil:
	case uncached != nil && !c.Duty.Declared():
		step.Argv = uncached // this command covers the check
		step.Terms = c.Terms
	default:
		step.CleansGoCache = true
	}
}

// variablesFor returns the variables that a command must set and clear for its run to be on a track.
func (e Evidence) variablesFor(c *Ruling, track *model.Track) (set, cleared []string) {
	// This process may be a hook, which lacks the shell's variables. The other tracks show what the shell may have.
	mayBeSet := slices.Clone(e.Environment)
	for _, other := range c.Tracks() {
		mayBeSet = append(mayBeSet, other.Environment...)
	}
	// A value that is masked though its name is no secret's was never typed, so the reader's shell provides it.
	set = slices.DeleteFunc(slices.Clone(track.Environment), func(variable string) bool {
		name, isMasked := strings.CutSuffix(variable, "="+receipt.Masked)
		return isMasked && !receipt.IsSecretName(name)
	})
	kept := variableNames(track.Environment)
	for _, name := range variableNames(mayBeSet) {
		switch variable := e.Steering.Find(name); {
		case slices.Contains(kept, name):
		case variable != nil && variable.IsPrivate && variable.Usual != "": // a new shell has the usual value
		case variable != nil && variable.Usual != "":
			set = append(set, name+"="+variable.Usual)
		default:
			cleared = append(cleared, name)
		}
	}
	return set, cleared
}

func variableNames(environment []string) (names []string) {
	for _, variable := range environment {
		name, _, _ := strings.Cut(variable, "=")
		names = append(names, name)
	}
	return model.SortedSet(names)
}

// passWithOwnVariables returns the position of a track that has passed with the project's own variables since a track
// failed for want of them, or -1. Running the failed one again as it was could never pass.
func passWithOwnVariables(c *Ruling, failed int) int {
	failure := c.Facts[failed].Receipt
	return slices.IndexFunc(c.Facts, func(facts Facts) bool {
		r := facts.Receipt
		isLaterPass := r != nil && r.Result == receipt.Pass && failure.Failure != nil && r.StartedAt.After(failure.StartedAt)
		return isLaterPass && len(r.OwnVariables) > 0 && r.MayStandIn(failure.Environment)
	})
}
