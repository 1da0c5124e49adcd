package model

import (
	"cmp"
	"slices"
)

// A Comparison is a run between git stash and git stash pop. It replaces no result, since a pop brings the old files back.
type Comparison struct {
	Command
	// Stash is the stash's commit. It is empty if that was popped before a hook could see it.
	Stash string `json:"stash,omitempty"`
	Track Track  `json:"track"`
}

// Key implements Keyed.
func (c Comparison) Key() string { return SubjectOf(c.Command, c.Track.Environment) }

// keptComparisons bounds how many checks have their last comparison kept.
const keptComparisons = 16

// AddComparison keeps a comparison in place of the last one of its check.
func (d *Document) AddComparison(c Comparison) {
	d.Comparisons.Remove(c.Key())
	d.Comparisons = Last(append(d.Comparisons, c), keptComparisons)
}

// TakeComparison makes a comparison the check's newest run, unless the check has run since. It reports whether it was taken.
func (c *Check) TakeComparison(comparison Comparison) bool {
	run := comparison.Track.Run
	isLater := func(track *Track) bool { return !track.Run.StartedAt.Before(run.StartedAt) }
	if slices.ContainsFunc(c.TracksFor(comparison.Track.Environment), isLater) {
		return false
	}
	c.Begin(comparison.Track.Environment, run, func(*RunRef) bool { return false })
	c.LastFailure = cmp.Or(comparison.Track.LastFailure, c.LastFailure)
	c.Preexisting = comparison.Track.Preexisting
	return true
}
