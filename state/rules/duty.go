package rules

import (
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
)

// A Standing is a check with the facts about it.
type Standing struct {
	// Check is a copy of the stored check. If the project's config requires the check, it has the config's terms.
	model.Check
	Purpose  receipt.Purpose
	Required bool
	// IsProjectCheck means that the command tests, lints or builds the project. Its failures last until they are fixed.
	IsProjectCheck bool
	// IsWhole means that it is a project check that is not narrowed to some files or tests.
	IsWhole bool
	// IsOwed means that the check counts because of a related chat, whatever this session's plan says.
	IsOwed bool
	// IsSettled means that another chat has covered or dropped the check since it failed here.
	IsSettled bool
	// Facts has an entry for each of the check's tracks, in their order.
	Facts []Facts
}

// A Duty says what depends on a check. The status's headline and every gate go by the duties alone.
type Duty struct {
	// Required means that no item can be marked done unless the check is FRESH.
	Required bool
	// DeclaredFor are the items for which someone named the check.
	DeclaredFor []string
	// OpenTracks are the positions of the tracks that no other check covers.
	OpenTracks []int
	Load
}

// A Load is the part of a duty that a covered check hands on to its cover.
type Load struct {
	// ItemIDs are the items that have the check as their evidence.
	ItemIDs []string
	// ClaimedBy are those of the items that are marked done without an override.
	ClaimedBy []string
	// Failures are the ids of the failures that the check has to clear, waived or not.
	Failures []string
	// Counts means that the check affects the status. A debugging run does not.
	Counts bool
	// Binds means that devstate check and the Stop gate stay closed while the check is not FRESH.
	Binds bool
	// StandsFor are the checks whose loads make up this one. A check that is not covered stands for itself.
	StandsFor []string
}

// Declared reports whether someone asked for this very command. No other command can cover it then.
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

// A plan indexes what the items say about the checks. Its maps go by a check's id, except for waived, which goes by a failure's.
type plan struct {
	positions                       map[string]int
	itemIDs, claimedBy, declaredFor map[string][]string
	waived                          map[string]bool
	// overridden has the items that were marked done with --unverified.
	overridden map[string]bool
	// choosesChecks means that some check is required, or belongs to an item. Until then, every check counts.
	choosesChecks bool
}

func newPlan(items []model.Item, checks []Standing) plan {
	p := plan{
		positions: map[string]int{}, waived: map[string]bool{}, overridden: map[string]bool{},
		itemIDs: map[string][]string{}, claimedBy: map[string][]string{}, declaredFor: map[string][]string{},
	}
	for i := range checks {
		p.positions[checks[i].ID] = i
		p.choosesChecks = p.choosesChecks || checks[i].Required
	}
	for _, it := range items {
		p.overridden[it.ID] = it.Unverified != ""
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

// ownLoad returns what would depend on a check if it neither had a cover nor were one.
func (p plan) ownLoad(check *Standing, openTracks []int) Load {
	if check.IsSettled && !check.Required && p.declaredFor[check.ID] == nil {
		return Load{}
	}
	load := Load{ItemIDs: p.itemIDs[check.ID], ClaimedBy: p.claimedBy[check.ID], StandsFor: []string{check.ID}}
	hasFailed := false
	for _, track := range check.Tracks() {
		if check.IsProjectCheck && track.LastFailure != "" {
			failure := failureID(check, track)
			load.Failures = append(load.Failures, failure)
			hasFailed = hasFailed || !p.waived[failure]
		}
	}
	failsNow := slices.ContainsFunc(openTracks, func(i int) bool { return mayStillFail(check.Facts[i]) })
	countsAlone := len(load.ItemIDs) == 0 && !check.GaveWay && (!p.choosesChecks || failsNow)
	// A whole run speaks for the project, whichever item was active. Only an override sets it aside.
	isOverridden := len(load.ItemIDs) > 0 && !slices.ContainsFunc(load.ItemIDs, func(id string) bool { return !p.overridden[id] })
	speaksForProject := check.IsWhole && check.Run != nil && !check.GaveWay && !isOverridden
	load.Binds = check.Required || check.IsOwed || len(load.ClaimedBy) > 0 || hasFailed || countsAlone || speaksForProject
	load.Counts = load.Binds || len(load.ItemIDs) > 0
	return load
}

// failureID returns the id under which an override waives a track's last failure. That is the receipt's id, except
// for another chat's failure: every session numbers its runs from r1, so that id would waive one of ours too.
func failureID(check *Standing, track *model.Track) string {
	if track.Run == nil || track.Run.IsOwn() && track.LastFailure != model.FailedEarlier {
		return track.LastFailure
	}
	return "w" + model.Hash([]byte(check.Hash + " " + track.Run.RunsIn + " " + track.LastFailure))[:16]
}

// mayStillFail reports whether a run failed, on files that are not known to have changed since.
func mayStillFail(f Facts) bool {
	verdict, _ := Decide(f)
	return verdict == model.Failed && (f.Drift == nil || !f.Drift.Changed)
}

// bearers returns the checks that carry a check's load. It follows the chain of covers, and takes
// each check on the way that has an open track.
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
		// The covers go round in a circle, which only a forged state can have. Such covers are ignored.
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
