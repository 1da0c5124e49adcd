package rules

import (
	"cmp"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
)

// A need is a track that must end up FRESH or covered, with the run that is planned for it.
type need struct {
	check    *Ruling
	position int
	step     Step
	run      Candidate
	// dropsCheck means that the check is to be dropped after the run, if there is a run.
	dropsCheck bool
}

func (n *need) track() *model.Track { return n.check.Tracks()[n.position] }
func (n *need) facts() Facts        { return n.check.Facts[n.position] }
func (n *need) isFresh() bool       { return n.facts().IsFresh() }
func (n *need) builds() bool        { return n.run.purpose.Builds() || n.run.terms.Artifacts != nil }

// mayWriteInScope reports whether the run is a build that may make the other checks STALE.
func (n *need) mayWriteInScope() bool {
	r := n.facts().Receipt
	wroteNothing := r != nil && r.Result == receipt.Pass && r.Binding != nil && r.Binding.Built == nil && n.run.terms.Artifacts == nil
	return n.builds() && !wroteNothing
}

// Renewal returns the fewest steps that make a gate's checks FRESH, provided that the code is healthy.
func (e Evidence) Renewal(gate Gate) []Step {
	var open, fresh []*need
	for _, n := range e.needs(gate) {
		// Runs that overlapped have a track each, and one new run renews them all.
		isSameRun := func(other *need) bool {
			return other.check == n.check && slices.Equal(other.run.environment, n.run.environment)
		}
		switch {
		case n.isFresh():
			fresh = append(fresh, n)
		case !slices.ContainsFunc(open, isSameRun):
			open = append(open, n)
		}
	}
	var runs []*need
	var drops []Step
	for _, n := range e.withBetterCommands(open) {
		if n.step.Argv != nil {
			runs = append(runs, n)
		}
		if n.dropsCheck && !slices.ContainsFunc(drops, func(drop Step) bool { return drop.CheckID == n.check.ID }) {
			drops = append(drops, Step{CheckID: n.check.ID, Drop: true})
		}
	}
	return append(inOrder(e.withoutCovered(runs), fresh), drops...)
}

// needs returns the open tracks of a gate's checks, in the order of their last runs.
func (e Evidence) needs(gate Gate) (needs []*need) {
	for _, check := range e.Checks {
		if !gate(check) {
			continue
		}
		for _, position := range check.Duty.OpenTracks {
			n := &need{check: check, position: position, step: e.Rerun(check, position)}
			n.run = NewCandidate(e.Reader, check.Purpose, check.Terms, n.track().Environment, n.facts().Receipt)
			needs = append(needs, n)
		}
	}
	lastRun := func(n *need) int {
		return model.ReceiptNumber(cmp.Or(n.track().Run, &model.RunRef{}).ReceiptID)
	}
	slices.SortStableFunc(needs, func(a, b *need) int { return lastRun(a) - lastRun(b) })
	return needs
}

// withBetterCommands replaces the commands that could never end FRESH.
func (e Evidence) withBetterCommands(needs []*need) []*need {
	for _, n := range slices.Clone(needs) {
		known := e.improve(n)
		isAmongNeeds := slices.ContainsFunc(needs, func(other *need) bool { return other.check == known })
		if known != nil && !isAmongNeeds {
			// The better command is a check already. It is about to count, with every track that it has.
			more := e.needs(func(c *Ruling) bool { return c == known })
			needs = append(needs, slices.DeleteFunc(more, (*need).isFresh)...)
		}
	}
	return needs
}

// improve gives a need a better command if its own hides failures, or selects nothing.
// If the session already has a check with the better command, improve returns that check.
func (e Evidence) improve(n *need) *Ruling {
	c, last := n.check, n.facts().Receipt
	if !e.Set.ProjectChecks || c.Required || c.Terms.TrustExit {
		return nil
	}
	if sound := c.Purpose.Sound(); sound != nil {
		better, known := e.withCommand(n, sound)
		better.step.IsTypable = false
		if !e.covers(better.run, c, n.position) {
			better.step.ItemIDs = c.Duty.ItemIDs
			better.dropsCheck = true
		}
		*n = better
		return known
	}
	if c.Duty.Declared() || last == nil || !last.SelectedNothing {
		return nil
	}
	better, known := e.withCommand(n, c.Purpose.Widened())
	switch {
	case better.step.Argv != nil && e.covers(better.run, c, n.position):
		*n = better
		return known
	case c.OnlySelectedNothing():
		n.step.Argv = nil
		n.dropsCheck = true
	}
	return nil
}

// withCommand returns a copy of a need that runs argv, and the session's check for argv if there is one.
func (e Evidence) withCommand(n *need, argv []string) (better need, known *Ruling) {
	better = *n
	better.step.Argv = argv
	better.step.ItemIDs = nil
	better.run = Candidate{purpose: e.Reader.Purpose(argv, n.check.Cwd), terms: n.check.Terms, environment: n.run.environment}
	at := slices.IndexFunc(e.Checks, func(c *Ruling) bool { return c.Cwd == n.check.Cwd && slices.Equal(c.Argv, argv) })
	if at < 0 {
		better.step.Terms = n.check.Terms
		return better, nil
	}
	known = e.Checks[at]
	better.run.terms = known.Terms
	better.step.Reuse = known.Verdict == model.Fresh && n.track().LastFailure == ""
	return better, known
}

// withoutCovered leaves out each run that another will cover. If two cover each other, the newer stays.
func (e Evidence) withoutCovered(runs []*need) (kept []*need) {
	var needless []*need
	for i, n := range runs {
		spares := func(other *need) bool { return e.spares(other, n) }
		isWider := func(other *need) bool { return e.spares(other, n) && !e.spares(n, other) }
		if slices.ContainsFunc(runs[i+1:], spares) || slices.ContainsFunc(runs[:i], isWider) {
			needless = append(needless, n)
		} else {
			kept = append(kept, n)
		}
	}
	for _, n := range needless {
		// The run that covers n may itself have been left out, in favour of a run that does not cover n.
		at := slices.IndexFunc(kept, func(other *need) bool { return e.spares(other, n) })
		if at < 0 {
			kept = append(kept, n)
		} else {
			kept[at].step.Spares = append(kept[at].step.Spares, n.check.ID)
		}
	}
	return kept
}

// spares reports whether the run that is planned for one need will also cover another.
func (e Evidence) spares(planned, n *need) bool {
	if !e.Set.ProjectChecks || planned.step.Reuse && n.track().LastFailure != "" || n.dropsCheck {
		return false
	}
	return e.covers(planned.run, n.check, n.position)
}

// inOrder puts builds first, and then the checks that close the gates. A build may make earlier passes STALE,
// so those are repeated after the last build, with --reuse.
func inOrder(runs, fresh []*need) (steps []Step) {
	rank := func(n *need) int { return slices.Index([]bool{n.builds(), n.check.Duty.Binds, true}, true) }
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
