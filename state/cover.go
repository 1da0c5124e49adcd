package state

import (
	"context"
	"slices"
	"sync"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// A pass is a run that has passed, or is going to be asked to, as a cover for other checks.
type pass struct {
	purpose     receipt.Purpose
	terms       receipt.Terms
	environment []string
	// shows is nil if there is no output to go by.
	shows func() showsFunc
}

type showsFunc = func(other receipt.Purpose, theirs receipt.Output, failed bool) bool

// passOf reads the output of r only when some check could be covered by it.
func (j *judge) passOf(purpose receipt.Purpose, terms receipt.Terms, environment []string, r *receipt.Receipt) pass {
	p := pass{purpose: purpose, terms: terms, environment: environment}
	if r != nil && r.Result == receipt.Pass {
		p.shows = sync.OnceValue(func() showsFunc {
			output, _ := j.output(r) // a part can only show less
			return purpose.Shows(output)
		})
	}
	return p
}

// covers reports whether the pass certainly runs all that one of a check's tracks ran.
func (j *judge) covers(p pass, c *Check, position int) bool {
	track, r := c.standing.Tracks()[position], c.standing.Facts[position].Receipt
	// A failure stands until a later run of the check has ended without one, or a cover has cleared it.
	stillFails := track.LastFailure != "" && track.CoveredBy == "" && !r.EndsFailure()
	switch {
	case c.duty.Declared() || !slices.Equal(p.environment, track.Environment) || !p.terms.NoWeakerThan(c.Terms):
		return false
	case p.purpose.Includes(c.purpose, p.environment, r != nil && r.SelectedNothing, stillFails):
		return true
	case p.shows == nil || r == nil || r.Result != receipt.Pass && r.Result != receipt.Fail || !p.purpose.MayShow(c.purpose):
		return false
	}
	output, whole := j.output(r)
	return whole && p.shows()(c.purpose, output, stillFails)
}

// A settlement is what one FRESH pass does to the session's other checks.
type settlement struct {
	*judge
	document *model.Document
	check    *model.Check
	track    *model.Track
	// reused means that the pass is an older one, which is still FRESH.
	reused bool
}

// settle lets the pass cover other checks, and debugging runs give way to it. It returns the checks
// that it has newly covered.
func (s settlement) settle(ctx context.Context) (covered []string) {
	facts := s.facts(ctx, s.check, s.track)
	found, _ := rules.Decide(facts)
	if found != Fresh || !s.store.Place.Native() {
		return nil
	}
	defer s.noteTurns(ctx, facts.Receipt) // after it has inherited from what it covers
	if len(s.document.Checks) == 1 {
		return nil
	}
	p := s.passOf(s.purpose(s.check.Argv, s.check.Cwd), facts.Terms, s.track.Environment, facts.Receipt)
	for _, other := range s.others(ctx) {
		if s.cover(p, &other) {
			covered = append(covered, other.ID)
		}
	}
	// What it has covered may have brought it more items.
	itemIDs := s.withoutFiles().check(ctx, s.document, s.check.ID).ItemIDs
	for _, other := range s.others(ctx) {
		if s.givesWay(p, &other) {
			s.document.GiveWay(other.ID, itemIDs)
		}
	}
	return covered
}

// others are judged by their receipts alone, since the writer lock is held.
func (s settlement) others(ctx context.Context) []Check {
	checks := s.withoutFiles().checks(ctx, s.document)[:len(s.document.Checks)]
	return slices.DeleteFunc(checks, func(c Check) bool { return c.ID == s.check.ID })
}

// cover also takes back a cover that the check's newest pass no longer gives.
func (s settlement) cover(p pass, other *Check) (newlyCovered bool) {
	for position, track := range s.document.Checks.Find(other.ID).Tracks() {
		isOurs := track.CoveredBy == s.check.ID && slices.Equal(track.Environment, p.environment)
		switch {
		case track.CoveredBy == "" && s.follows(other, position) && s.covers(p, other, position):
			track.CoveredBy = s.check.ID
			s.track.Inherit(*track)
			newlyCovered = true
		case isOurs && !s.reused && !s.covers(p, other, position):
			track.CoveredBy = ""
		}
	}
	return newlyCovered
}

// follows reports whether the pass is later than a track's run. One that is reused counts as later
// too, unless the track has failed: that would have been on the very bytes that it passed on.
func (s settlement) follows(other *Check, position int) bool {
	track := other.standing.Tracks()[position]
	if track.Run == nil || other.standing.Facts[position].Live {
		return false
	}
	startedLater := model.ReceiptNumber(s.track.Run.ReceiptID) > model.ReceiptNumber(track.Run.ReceiptID)
	return startedLater || s.reused && track.LastFailure == ""
}

// givesWay reports a debugging run, which leaves no duty once its tool has passed again.
func (s settlement) givesWay(p pass, other *Check) bool {
	for position, track := range other.standing.Tracks() {
		if track.LastFailure != "" || track.Turns != nil || !s.follows(other, position) {
			return false
		}
	}
	onlyNothing := other.standing.OnlySelectedNothing()
	return !other.duty.Declared() && p.purpose.Follows(other.purpose, onlyNothing, s.receiptOf(s.track).Tests) && (onlyNothing || other.purpose.Narrowed())
}
