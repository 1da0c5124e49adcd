package model

import (
	"slices"

	"example.com/devstate.git/receipt"
)

// A Track holds a check's runs under one set of steering variables, because a pass under one set says nothing
// about another. Overlapping runs also get a track each, until the next run merges them.
type Track struct {
	Environment []string `json:"environment,omitempty"`
	// Run is the run that started last.
	Run *RunRef `json:"run,omitempty"`
	// Trials show whether the check is flaky.
	Trials []Trial `json:"outcomes,omitempty"`
	// LastFailure is the receipt of the last run that showed a failure.
	LastFailure string `json:"last_failure,omitempty"`
	// SelectedSomething is false while every run has found nothing to look at.
	SelectedSomething bool `json:"selected_something,omitempty"`
	// CoveredBy is the check that has since passed, and ran everything that this track ran.
	CoveredBy string `json:"covered_by,omitempty"`
	// Preexisting means that the last failure was there before the agent began.
	Preexisting bool `json:"preexisting,omitempty"`
	// PreexistingTests are hashes of the names of the tests in that failure. A pass clears them.
	PreexistingTests []string `json:"preexisting_tests,omitempty"`
	// Failures are the runs since the last pass in which named tests failed, oldest first.
	Failures []RunRef `json:"failures,omitempty"`
	// Turns say how earlier failures became passes.
	Turns []Turn `json:"turns,omitempty"`
}

// A Trial records a check's results on one fingerprint of the files.
type Trial struct {
	Fingerprint string `json:"fingerprint"`
	Passed      bool   `json:"passed,omitempty"`
	Failed      bool   `json:"failed,omitempty"`
}

// keptTrials bounds how far back a check can be found flaky.
const keptTrials = 8

// Tracks returns the check's tracks, newest first. A check that has never run has one empty track.
func (c *Check) Tracks() []*Track {
	tracks := []*Track{&c.Track}
	for i := range c.Others {
		tracks = append(tracks, &c.Others[i])
	}
	return tracks
}

// Tracks returns the tracks of every check, and of the comparisons.
func (d *Document) Tracks() []*Track {
	var tracks []*Track
	for i := range d.Checks {
		tracks = append(tracks, d.Checks[i].Tracks()...)
	}
	for i := range d.Comparisons {
		tracks = append(tracks, &d.Comparisons[i].Track)
	}
	return tracks
}

// TracksFor returns the tracks that have run with these variables, newest first.
func (c *Check) TracksFor(environment []string) []*Track {
	return slices.DeleteFunc(c.Tracks(), func(track *Track) bool { return track.Run == nil || !slices.Equal(track.Environment, environment) })
}

// TrackOf returns the track whose last run has this receipt id, or nil.
func (c *Check) TrackOf(receiptID string) *Track {
	for _, track := range c.Tracks() {
		if track.Run != nil && track.Run.ReceiptID == receiptID {
			return track
		}
	}
	return nil
}

// Begin records the start of a run in a new track. The new track replaces the tracks that have the same variables
// and no live run, and Begin returns those.
func (c *Check) Begin(environment []string, start *RunRef, isLive func(*RunRef) bool) (displaced []Track) {
	begun := Track{Environment: environment}
	var others []Track
	for _, track := range c.Tracks() {
		switch {
		case track.Run == nil:
		case slices.Equal(track.Environment, environment) && !isLive(track.Run):
			displaced = append(displaced, *track)
			begun.continueFrom(*track)
		default:
			others = append(others, *track)
		}
	}
	begun.Run = start
	c.Track = begun
	c.Others = others
	c.Revive(&c.Track)
	return displaced
}

func (t *Track) continueFrom(earlier Track) {
	for _, trial := range earlier.Trials {
		t.addTrial(trial)
	}
	t.SelectedSomething = t.SelectedSomething || earlier.SelectedSomething
	t.PreexistingTests = SortedSet(slices.Concat(t.PreexistingTests, earlier.PreexistingTests))
	if ReceiptNumber(earlier.LastFailure) > ReceiptNumber(t.LastFailure) {
		t.LastFailure = earlier.LastFailure
	}
	t.Preexisting = t.Preexisting || earlier.Preexisting
	t.Inherit(earlier)
}

// TakeBack undoes Begin, for a run that has no result.
func (c *Check) TakeBack(receiptID string, displaced []Track) {
	var tracks []Track
	for _, track := range c.Tracks() {
		if track == c.TrackOf(receiptID) {
			tracks = append(tracks, displaced...)
		} else {
			tracks = append(tracks, *track)
		}
	}
	c.Track = Track{}
	c.Others = nil
	if len(tracks) > 0 {
		c.Track = tracks[0]
		c.Others = append(c.Others, tracks[1:]...)
	}
}

// Revive makes a check count on its own again, after it was covered or gave way.
func (c *Check) Revive(track *Track) {
	track.CoveredBy = ""
	c.GaveWay = false
}

// Record stores a run's result in one of the check's tracks.
func (c *Check) Record(track *Track, ref *RunRef, r *receipt.Receipt) {
	track.Run = ref
	c.Remember(track, r)
	if r.ShowsFailure() {
		track.Turns = slices.DeleteFunc(slices.Clone(track.Turns), Turn.IsProof)
	}
	if r.Failure != nil {
		track.addFailure(*ref)
	}
	trial := Trial{Fingerprint: r.Conditions(), Passed: r.Result == receipt.Pass, Failed: r.Result == receipt.Fail}
	onOneSetOfBytes := r.Binding.After != "" && r.Binding.Before == r.Binding.After
	if onOneSetOfBytes && (trial.Passed || trial.Failed) && r.Terms.Equal(c.Terms) {
		track.addTrial(trial)
	}
}

// Remember copies from a receipt the facts that must outlast the track's next run.
func (c *Check) Remember(track *Track, r *receipt.Receipt) {
	c.RunnerSeen = c.RunnerSeen || r.Tests != nil
	track.SelectedSomething = track.SelectedSomething || !r.SelectedNothing
	if r.ShowsFailure() {
		track.LastFailure = r.ID
	}
}

// OnlySelectedNothing reports whether the check has results, and none of them looked at anything.
func (c *Check) OnlySelectedNothing() bool {
	return !slices.ContainsFunc(c.Tracks(), func(track *Track) bool {
		return track.SelectedSomething || !track.Run.Pinned()
	})
}

func (t *Track) addTrial(trial Trial) {
	earlier := slices.IndexFunc(t.Trials, func(other Trial) bool { return other.Fingerprint == trial.Fingerprint })
	if earlier >= 0 {
		trial.Passed = trial.Passed || t.Trials[earlier].Passed
		trial.Failed = trial.Failed || t.Trials[earlier].Failed
		t.Trials = slices.Delete(t.Trials, earlier, earlier+1)
	}
	t.Trials = Last(append(t.Trials, trial), keptTrials)
}

// FlakyOn reports whether the track has both passed and failed on this fingerprint.
func (t *Track) FlakyOn(fingerprint string) bool {
	return slices.Contains(t.Trials, Trial{Fingerprint: fingerprint, Passed: true, Failed: true})
}

// FailureIDs returns the receipts of the failures that may still count: each track's last, and those since its last pass.
func (d *Document) FailureIDs() (ids []string) {
	for _, track := range d.Tracks() {
		if track.LastFailure != "" && track.CoveredBy == "" {
			ids = append(ids, track.LastFailure)
		}
		if track.Run != nil && track.Run.Result.Failed() {
			ids = append(ids, track.Run.ReceiptID)
		}
		for _, failure := range track.Failures {
			ids = append(ids, failure.ReceiptID)
		}
	}
	for _, entry := range d.Ledger {
		if entry.Fails && entry.Track != nil {
			ids = append(ids, entry.Track.Run.ReceiptID)
		}
	}
	return SortedSet(ids)
}
