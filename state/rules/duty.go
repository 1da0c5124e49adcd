package rules

import (
	"slices"

	"example.com/devstate.git/state/model"
)

// A Standing is a check with all that is known of it.
type Standing struct {
	// Check has, in each of its tracks, what that track's receipt says.
	model.Check
	Required bool
	// IsProjectCheck means that it tests, lints or builds the project, so that its failures last.
	IsProjectCheck bool
	// Facts has an entry for each of the check's tracks, in their order.
	Facts []Facts
}

// A Duty says what rests on a check. The headline and every gate go by it, and by nothing else.
type Duty struct {
	// Required means that every item needs it to be marked done.
	Required bool
	// DeclaredFor are the items for which someone named it.
	DeclaredFor []string
	// OpenTracks are the positions of the tracks that no other check covers.
	OpenTracks []int
	Load
}

// A Load is the part of a duty that passes to a check's cover.
type Load struct {
	// ItemIDs are the items whose evidence it is. Each needs it to be marked done.
	ItemIDs []string
	// ClaimedBy are those of them that are said to be done on their evidence.
	ClaimedBy []string
	// Failures are the receipts of the failures that it answers for, waived or not.
	Failures []string
	// Counts means that it sets the status. A debugging run does not.
	Counts bool
	// Binds means that check and the Stop gate stay closed while it is not FRESH.
	Binds bool
	// StandsFor are the checks whose load this is. One that is not covered is among them itself.
	StandsFor []string
}

// Declared reports whether someone asked for this very command, so that no other can stand for it.
func (d Duty) Declared() bool { return d.Required || len(d.DeclaredFor) > 0 }

// Duties returns the duty of each check, in the same order.
func Duties(items []model.Item, checks []Standing) []Duty {
	p := newPlan(items, checks)
	duties := make([]Duty, len(checks))
	for i := range checks {
		duties[i] = Duty{Required: checks[i].Required, DeclaredFor: p.declaredFor[checks[i].ID]}
		for position, track := range checks[i].Tracks() {
			if track.CoveredBy == "" || duties[i].Declared() {
				duties[i].OpenTracks = append(duties[i].OpenTracks, position)
			}
		}
	}
	for i := range checks {
		load := p.ownLoad(&checks[i], duties[i].OpenTracks)
		for _, bearer := range p.bearers(i, checks, duties) {
			duties[bearer].add(load)
		}
	}
	return duties
}

// A plan is what the items say of the checks, by each check's id.
type plan struct {
	positions                       map[string]int
	itemIDs, claimedBy, declaredFor map[string][]string
	waived                          map[string]bool
	// choosesChecks means that some check is required or an item's. Until then, all count.
	choosesChecks bool
}

func newPlan(items []model.Item, checks []Standing) plan {
	p := plan{
		positions: map[string]int{}, waived: map[string]bool{},
		itemIDs: map[string][]string{}, claimedBy: map[string][]string{}, declaredFor: map[string][]string{},
	}
	for i := range checks {
		p.positions[checks[i].ID] = i
		p.choosesChecks = p.choosesChecks || checks[i].Required
	}
	for _, it := range items {
		for _, id := range it.CheckIDs {
			p.choosesChecks = true
			p.itemIDs[id] = append(p.itemIDs[id], it.ID)
			if it.Claimed() {
				p.claimedBy[id] = append(p.claimedBy[id], it.ID)
			}
			if !slices.Contains(it.Joined, id) {
				p.declaredFor[id] = append(p.declaredFor[id], it.ID)
			}
		}
		for _, id := range it.Waived {
			p.waived[id] = true
		}
	}
	return p
}

// ownLoad is what would rest on a check if nothing covered it.
func (p plan) ownLoad(check *Standing, openTracks []int) Load {
	load := Load{ItemIDs: p.itemIDs[check.ID], ClaimedBy: p.claimedBy[check.ID], StandsFor: []string{check.ID}}
	hasFailed := false
	for _, track := range check.Tracks() {
		if check.IsProjectCheck && track.LastFailure != "" {
			load.Failures = append(load.Failures, track.LastFailure)
			hasFailed = hasFailed || !p.waived[track.LastFailure]
		}
	}
	failsNow := slices.ContainsFunc(openTracks, func(i int) bool { return mayStillFail(check.Facts[i]) })
	countsAlone := len(load.ItemIDs) == 0 && !check.GaveWay && (!p.choosesChecks || failsNow)
	load.Binds = check.Required || len(load.ClaimedBy) > 0 || hasFailed || countsAlone
	load.Counts = load.Binds || len(load.ItemIDs) > 0
	return load
}

// mayStillFail sets a failure aside only if the files are known to differ.
func mayStillFail(f Facts) bool {
	verdict, _ := Decide(f)
	return verdict == model.Failed && (f.Drift == nil || !f.Drift.Changed)
}

// bearers follows a check's covers, and theirs, and returns those on the way that have an open track.
func (p plan) bearers(start int, checks []Standing, duties []Duty) (bearers []int) {
	reached := []int{start}
	for next := 0; next < len(reached); next++ {
		i := reached[next]
		if len(duties[i].OpenTracks) > 0 {
			bearers = append(bearers, i)
		}
		for _, track := range checks[i].Tracks() {
			cover, isCovered := p.positions[track.CoveredBy]
			if isCovered && !duties[i].Declared() && !slices.Contains(reached, cover) {
				reached = append(reached, cover)
			}
		}
	}
	if bearers == nil {
		// Only a forged state has covers that go round in a circle. They cover nothing.
		duties[start].OpenTracks = []int{0}
		return []int{start}
	}
	return bearers
}

func (l *Load) add(more Load) {
	l.ItemIDs = model.Distinct(append(l.ItemIDs, more.ItemIDs...))
	l.ClaimedBy = model.Distinct(append(l.ClaimedBy, more.ClaimedBy...))
	l.Failures = append(l.Failures, more.Failures...)
	l.StandsFor = append(l.StandsFor, more.StandsFor...)
	l.Counts = l.Counts || more.Counts
	l.Binds = l.Binds || more.Binds
}

// Deciding returns the position of the track whose verdict is the check's: the worst of the open
// ones, and of equals the newest. That of a covered check is its newest.
func Deciding(check *Standing, duty Duty) int {
	rank := func(track int) int {
		verdict, _ := Decide(check.Facts[track])
		return slices.Index(Order(), verdict)
	}
	if len(duty.OpenTracks) == 0 {
		return 0
	}
	return slices.MinFunc(duty.OpenTracks, func(a, b int) int { return rank(a) - rank(b) })
}
