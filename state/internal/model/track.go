package model

import (
	"slices"

	"example.com/devstate.git/receipt"
)

// A Track is a check's runs under one set of steering variables. A pass under one set says nothing
// of another, so a check keeps a track for each.
type Track struct {
	Environment []string `json:"environment,omitempty"`
	// Run is the one that started last.
	Run *RunRef `json:"run,omitempty"`
	// Trials show whether the check is flaky.
	Trials []Trial `json:"outcomes,omitempty"`
	// LastFailure is the receipt of the last run that showed a failure.
	LastFailure string `json:"last_failure,omitempty"`
	// SelectedSomething is false while every run has found nothing to look at.
	SelectedSomething bool `json:"selected_something,omitempty"`
	// CoveredBy is the check that has since passed, and ran all that this one did.
	CoveredBy string `json:"covered_by,omitempty"`
}

// A Trial is how a check has ended on one set of bytes.
type Trial struct {
	Fingerprint string `json:"fingerprint"`
	Passed      bool   `json:"passed,omitempty"`
	Failed      bool   `json:"failed,omitempty"`
}

// keptTrials bounds how far back a check can be found flaky.
const keptTrials = 8

// Tracks returns the check's tracks, newest first. One that has never run has an empty one.
func (c *Check) Tracks() []*Track {
	tracks := []*Track{&c.Track}
	for i := range c.Others {
		tracks = append(tracks, &c.Others[i])
	}
	return tracks
}

// Tracks returns those of every check.
func (d *Document) Tracks() []*Track {
	var tracks []*Track
	for i := range d.Checks {
		tracks = append(tracks, d.Checks[i].Tracks()...)
	}
	return tracks
}

// TrackFor returns the track that has run with these variables, or nil.
func (c *Check) TrackFor(environment []string) *Track {
	for _, track := range c.Tracks() {
		if track.Run != nil && slices.Equal(track.Environment, environment) {
			return track
		}
	}
	return nil
}

// Begin records the start of a run.
func (c *Check) Begin(environment []string, start *RunRef) {
	begun := Track{Environment: environment}
	var others []Track
	for _, track := range c.Tracks() {
		switch {
		case track.Run == nil:
		case slices.Equal(track.Environment, environment):
			begun = *track
		default:
			others = append(others, *track)
		}
	}
	begun.Run = start
	c.Track = begun
	c.Others = others
	c.Revive(&c.Track)
}

// Revive makes a check that is asked for again stand for itself.
func (c *Check) Revive(track *Track) {
	track.CoveredBy = ""
	c.GaveWay = false
}

// Record gives one of the check's tracks the result of its run.
func (c *Check) Record(track *Track, ref *RunRef, r *receipt.Receipt) {
	track.Run = ref
	c.Remember(track, r)
	trial := Trial{Fingerprint: r.Binding.After, Passed: r.Result == receipt.Pass, Failed: r.Result == receipt.Fail}
	onOneSetOfBytes := r.Binding.After != "" && r.Binding.Before == r.Binding.After
	if onOneSetOfBytes && (trial.Passed || trial.Failed) && r.Terms.Equal(c.Terms) {
		track.addTrial(trial)
	}
}

// Remember keeps what a receipt says that must outlast the track's next run.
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
	t.Trials = append(t.Trials, trial)
	t.Trials = t.Trials[max(0, len(t.Trials)-keptTrials):]
}

// FlakyOn reports whether the track has both passed and failed on these bytes.
func (t *Track) FlakyOn(fingerprint string) bool {
	return slices.Contains(t.Trials, Trial{Fingerprint: fingerprint, Passed: true, Failed: true})
}
