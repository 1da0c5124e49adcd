package rules

import (
	"slices"
	"sync"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
)

// A Candidate is a run that may cover other checks: a finished pass, or a run planned for the renewal line.
type Candidate struct {
	purpose     receipt.Purpose
	terms       receipt.Terms
	environment []string
	// hidesVariables means that the run may have had steering variables besides those.
	hidesVariables bool
	// receipt is nil if the command has not run.
	receipt *receipt.Receipt
	// shows parses the run's output on first use. It is nil if there is no passing output.
	shows func() showsFunc
}

type showsFunc = func(other receipt.Purpose, theirs receipt.Output, failed bool) bool

// NewCandidate describes a run. r is its latest receipt, or nil.
func NewCandidate(reader Reader, purpose receipt.Purpose, terms receipt.Terms, environment []string, r *receipt.Receipt) Candidate {
	run := Candidate{purpose: purpose, terms: terms, environment: environment, receipt: r}
	run.hidesVariables = purpose.LoadsVariables() || r != nil && r.HiddenVariables
	if r != nil && r.Result == receipt.Pass {
		run.shows = sync.OnceValue(func() showsFunc {
			output, _ := reader.Output(r) // a part of the output can only show fewer passes
			return purpose.Shows(output)
		})
	}
	return run
}

// covers reports whether a candidate certainly runs all that one of a check's tracks ran.
func (e Evidence) covers(run Candidate, c *Ruling, position int) bool {
	track, r := c.Tracks()[position], c.Facts[position].Receipt
	// A failure stands until a later run of the check has ended without one, or a cover has cleared it.
	stillFails := track.LastFailure != "" && track.CoveredBy == "" && !r.EndsFailure()
	// Under other variables, the same tests may have been skipped. Only the output can then show that they ran.
	mayDiffer := run.hidesVariables || r != nil && (r.HiddenVariables || run.receipt != nil && r.MayDifferInVariables(run.receipt))
	standsIn := stillFails && run.receipt != nil && run.receipt.MayStandIn(track.Environment)
	needsProof := stillFails && mayDiffer || standsIn
	switch {
	case c.Duty.Declared() || !slices.Equal(run.environment, track.Environment) && !standsIn || !run.terms.NoWeakerThan(c.Terms):
		return false
	case !needsProof && run.purpose.Includes(c.Purpose, run.environment, r != nil && r.SelectedNothing, stillFails):
		return true
	case run.shows == nil || r == nil || r.Result != receipt.Pass && r.Result != receipt.Fail || !run.purpose.MayShow(c.Purpose):
		return false
	}
	output, whole := e.Reader.Output(r)
	return whole && run.shows()(c.Purpose, output, stillFails)
}

// A Pass is a FRESH run that is being recorded. Its methods change what the document says of the other checks.
type Pass struct {
	Candidate
	Document *model.Document
	CheckID  string
	Track    *model.Track
	Receipt  *receipt.Receipt
	// Reused means that the run is an older one, which --reuse has found to be FRESH still.
	Reused bool
}

// Cover marks the tracks that the pass covers, and returns the checks that are newly covered.
// It also withdraws a cover that an earlier pass of the same check gave, and this one does not.
func (p Pass) Cover(e Evidence) (covered []string) {
	for _, other := range p.others(e) {
		for position, track := range p.Document.Checks.Find(other.ID).Tracks() {
			wasCoveredByUs := track.CoveredBy == p.CheckID && slices.Equal(track.Environment, p.environment)
			switch {
			case track.CoveredBy == "" && p.follows(other, position) && e.covers(p.Candidate, other, position):
				track.CoveredBy = p.CheckID
				p.Track.Inherit(*track)
				covered = append(covered, other.ID)
			case wasCoveredByUs && !p.Reused && !e.covers(p.Candidate, other, position):
				track.CoveredBy = ""
			}
		}
	}
	return model.Distinct(covered)
}

// Covers reports whether the pass covers a track, which may be another chat's.
func (p Pass) Covers(e Evidence, other *Ruling, position int) bool {
	return other.ID != p.CheckID && p.follows(other, position) && e.covers(p.Candidate, other, position)
}

// DismissDebugging makes debugging runs give way to the pass. The evidence must be from after Cover,
// because what the pass covers may have brought it more items.
func (p Pass) DismissDebugging(e Evidence) {
	itemIDs := e.Checks[p.Document.Checks.Positions()[p.CheckID]].Duty.ItemIDs
	for _, other := range p.others(e) {
		if p.isDebuggingRun(other) {
			p.Document.GiveWay(other.ID, itemIDs)
		}
	}
}

// others returns the document's other checks. Required checks that have never run, and other chats' checks, come after those.
func (p Pass) others(e Evidence) []*Ruling {
	stored := slices.Clone(e.Checks[:len(p.Document.Checks)])
	return slices.DeleteFunc(stored, func(c *Ruling) bool { return c.ID == p.CheckID })
}

// follows reports whether the pass is later than a track's run. A reused pass counts as later too,
// unless the track has failed: that failure would have been on the very bytes that the pass is for.
func (p Pass) follows(other *Ruling, position int) bool {
	track := other.Tracks()[position]
	if track.Run == nil || other.Facts[position].Live {
		return false
	}
	startedLater := model.ReceiptNumber(p.Track.Run.ReceiptID) > model.ReceiptNumber(track.Run.ReceiptID)
	if p.Receipt.Witnessed || track.Run.RunsIn != "" { // it gets its number only when it has ended, or they count apart
		startedLater = p.Receipt.StartedAt.After(track.Run.StartedAt)
	}
	return startedLater || p.Reused && track.LastFailure == ""
}

// isDebuggingRun reports whether a check is an earlier, narrow run of the same tool that never failed.
func (p Pass) isDebuggingRun(other *Ruling) bool {
	for position, track := range other.Tracks() {
		if track.LastFailure != "" || track.Turns != nil || !p.follows(other, position) {
			return false
		}
	}
	selectedNothing := other.OnlySelectedNothing()
	isSameTool := p.purpose.Follows(other.Purpose, selectedNothing, p.Receipt.Tests)
	return !other.Duty.Declared() && isSameTool && (selectedNothing || other.Purpose.Narrowed())
}
