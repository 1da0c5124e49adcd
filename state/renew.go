package state

import (
	"cmp"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// A Step is one part of the way back to green: a call of Verify or, with Drop, of DropCheck.
type Step struct {
	// CheckID is the check for whose sake it is taken. Its command may be a better one.
	CheckID string
	Drop    bool
	Argv    []string
	Cwd     string
	// ItemIDs are to be named. If there are none, the run must join no item.
	ItemIDs []string
	// Terms are set only for a command that is no check yet.
	Terms receipt.Terms
	Reuse bool
	// Set are steering variables as NAME=value, and Clear the names of those that must have none.
	Set, Clear []string
	// Before the run, the files in Touch need a new mtime and, with CleansGoCache, Go must forget its results.
	Touch         []string
	CleansGoCache bool
	// Spares are the other checks that it will cover, and that so need no step.
	Spares []string
}

// rerun names an item only where that cannot keep the check from being covered.
func (j *judge) rerun(c Check, position int) Step {
	track := c.standing.Tracks()[position]
	step := Step{CheckID: c.ID, Argv: c.Argv, Cwd: c.Cwd, ItemIDs: c.duty.DeclaredFor}
	if c.Kind == "" && !c.Required {
		step.ItemIDs = c.duty.ItemIDs
	}
	step.ItemIDs = step.ItemIDs[:min(len(step.ItemIDs), 1)]
	step.Set, step.Clear = j.variablesFor(c, track)
	if last := c.standing.Facts[position].Receipt; last != nil {
		bypassCaches(&step, c, last)
	}
	return step
}

// bypassCaches keeps a step from ending in doubt about its tool's cache.
func bypassCaches(step *Step, c Check, last *receipt.Receipt) {
	step.Touch = last.Cache.Backdated
	uncached := c.purpose.Uncached()
	willReplay := last.Cache.Witnessed != nil && (uncached != nil || last.Cache.ReplayedBy != "")
	switch {
	case c.Terms.TrustExit || !willReplay && last.Doubt(receipt.DoubtBlindCache) == nil:
	case uncached != nil && !c.duty.Declared():
		step.Argv = uncached // which covers the check
		step.Terms = c.Terms
	default:
		step.CleansGoCache = true
	}
}

// A need is a track that must end up FRESH or covered, with the run that sees to it.
type need struct {
	check    *Check
	position int
	step     Step
	pass     pass
	// dropsCheck means that the check is to be removed after that run, if it has one.
	dropsCheck bool
}

func (n *need) track() *model.Track { return n.check.standing.Tracks()[n.position] }
func (n *need) facts() rules.Facts  { return n.check.standing.Facts[n.position] }

func (n *need) isFresh() bool {
	found, _ := rules.Decide(n.facts())
	return found == Fresh
}

func (n *need) builds() bool { return n.pass.purpose.Builds() || n.pass.terms.Artifacts != nil }

// mayWriteInScope reports a build that may make the other checks STALE.
func (n *need) mayWriteInScope() bool {
	r := n.facts().Receipt
	wroteNothing := r != nil && r.Result == receipt.Pass && r.Binding != nil && r.Binding.Built == nil && n.pass.terms.Artifacts == nil
	return n.builds() && !wroteNothing
}

// A renewer works out the fewest runs that make some of a session's checks FRESH.
type renewer struct {
	*judge
	checks []Check
}

// steps returns the way back to green for the wanted checks, on code that is healthy.
func (r renewer) steps(wanted func(Check) bool) []Step {
	var open, fresh []*need
	for _, n := range r.needs(wanted) {
		isSameRun := func(other *need) bool {
			return other.check == n.check && slices.Equal(other.pass.environment, n.pass.environment)
		}
		switch {
		case n.isFresh():
			fresh = append(fresh, n)
		case !slices.ContainsFunc(open, isSameRun): // as it is for runs that overlapped
			open = append(open, n)
		}
	}
	var runs []*need
	var drops []Step
	for _, n := range r.withBetterCommands(open) {
		if n.step.Argv != nil {
			runs = append(runs, n)
		}
		if n.dropsCheck && !slices.ContainsFunc(drops, func(drop Step) bool { return drop.CheckID == n.check.ID }) {
			drops = append(drops, Step{CheckID: n.check.ID, Drop: true})
		}
	}
	return append(inOrder(r.withoutCovered(runs), fresh), drops...)
}

// needs are in the order of their last runs.
func (r renewer) needs(wanted func(Check) bool) (needs []*need) {
	for i := range r.checks {
		check := &r.checks[i]
		if !wanted(*check) {
			continue
		}
		for _, position := range check.duty.OpenTracks {
			n := &need{check: check, position: position}
			n.step = r.rerun(*check, position)
			n.pass = r.passOf(check.purpose, check.Terms, n.track().Environment, n.facts().Receipt)
			needs = append(needs, n)
		}
	}
	lastRun := func(n *need) int {
		return model.ReceiptNumber(cmp.Or(n.track().Run, &model.RunRef{}).ReceiptID)
	}
	slices.SortStableFunc(needs, func(a, b *need) int { return lastRun(a) - lastRun(b) })
	return needs
}

// withBetterCommands changes the runs that could never end FRESH as they are.
func (r renewer) withBetterCommands(needs []*need) []*need {
	for _, n := range slices.Clone(needs) {
		known := r.improve(n)
		isAmongNeeds := slices.ContainsFunc(needs, func(other *need) bool { return other.check == known })
		if known != nil && !isAmongNeeds {
			// That check is about to count, with every track that it has.
			more := r.needs(func(c Check) bool { return c.ID == known.ID })
			needs = append(needs, slices.DeleteFunc(more, (*need).isFresh)...)
		}
	}
	return needs
}

// improve returns the session's check that has the better command, if there is one.
func (r renewer) improve(n *need) *Check {
	c, last := n.check, n.facts().Receipt
	if !r.store.Place.Native() || c.Required || c.Terms.TrustExit {
		return nil
	}
	if sound := c.purpose.Sound(); sound != nil {
		better, known := r.withCommand(n, sound)
		if !r.covers(better.pass, c, n.position) {
			better.step.ItemIDs = c.duty.ItemIDs
			better.dropsCheck = true
		}
		*n = better
		return known
	}
	if c.duty.Declared() || last == nil || !last.SelectedNothing {
		return nil
	}
	better, known := r.withCommand(n, c.purpose.Widened())
	switch {
	case better.step.Argv != nil && r.covers(better.pass, c, n.position):
		*n = better
		return known
	case c.standing.OnlySelectedNothing():
		n.step.Argv = nil
		n.dropsCheck = true
	}
	return nil
}

func (r renewer) withCommand(n *need, argv []string) (better need, known *Check) {
	better = *n
	better.step.Argv = argv
	better.step.ItemIDs = nil
	better.pass = r.passOf(r.purpose(argv, n.check.Cwd), n.check.Terms, n.pass.environment, nil)
	at := slices.IndexFunc(r.checks, func(c Check) bool { return c.Cwd == n.check.Cwd && slices.Equal(c.Argv, argv) })
	if at < 0 {
		better.step.Terms = n.check.Terms
		return better, nil
	}
	known = &r.checks[at]
	better.pass.terms = known.Terms
	better.step.Reuse = known.Verdict == Fresh && n.track().LastFailure == ""
	return better, known
}

// withoutCovered leaves out each run that another makes needless. Of two that are as good as each
// other, the newer stays.
func (r renewer) withoutCovered(runs []*need) (kept []*need) {
	var outdone []*need
	for i, n := range runs {
		outdoes := func(other *need) bool { return r.spares(other, n) && !r.spares(n, other) }
		spares := func(other *need) bool { return r.spares(other, n) }
		if slices.ContainsFunc(runs[i+1:], spares) || slices.ContainsFunc(runs[:i], outdoes) {
			outdone = append(outdone, n)
		} else {
			kept = append(kept, n)
		}
	}
	for _, n := range outdone {
		// The run that outdid it may itself have been left out, for one that does not cover this.
		at := slices.IndexFunc(kept, func(other *need) bool { return r.spares(other, n) })
		if at < 0 {
			kept = append(kept, n)
		} else {
			kept[at].step.Spares = append(kept[at].step.Spares, n.check.ID)
		}
	}
	return kept
}

func (r renewer) spares(run, n *need) bool {
	if !r.store.Place.Native() || run.step.Reuse && n.track().LastFailure != "" || n.dropsCheck {
		return false
	}
	return r.covers(run.pass, n.check, n.position)
}

// inOrder puts builds first, and then what binds the gates. What a build may make STALE follows it
// once more, to be run only if it has to be.
func inOrder(runs, fresh []*need) (steps []Step) {
	rank := func(n *need) int { return slices.Index([]bool{n.builds(), n.check.duty.Binds, true}, true) }
	slices.SortStableFunc(runs, func(a, b *need) int { return rank(a) - rank(b) })
	lastWriter := -1
	for i, n := range runs {
		if n.mayWriteInScope() {
			lastWriter = i
		}
	}
	for i, n := range runs {
		steps = append(steps, n.step)
		if i != lastWriter {
			continue
		}
		for _, earlier := range slices.Concat(runs[:i], fresh) {
			again := earlier.step
			again.Reuse = true
			steps = append(steps, again)
		}
	}
	return steps
}
