package model

import (
	"slices"

	"example.com/devstate.git/receipt"
)

// A Verdict says whether a check's last run still holds for the present files. Package rules decides verdicts; a
// document stores a verdict only for a dropped check.
type Verdict string

// The verdicts, worst first. NoEvidence is the verdict of an item without checks.
const (
	Failed     Verdict = "FAILED"
	Stale      Verdict = "STALE"
	Unknown    Verdict = "UNKNOWN"
	Pending    Verdict = "PENDING"
	Fresh      Verdict = "FRESH"
	NoEvidence Verdict = "NONE"
)

// A Check is a command whose result is evidence.
type Check struct {
	ID string `json:"check_id"`
	Command
	Terms receipt.Terms `json:"terms,omitzero"`
	// Track holds the run that started last. Others are the remaining tracks, newest first.
	Track
	Others []Track `json:"other_tracks,omitempty"`
	// RunnerSeen means that the check's output has been recognized as a test runner's.
	RunnerSeen bool `json:"runner_seen,omitempty"`
	// GaveWay means that the check was a debugging run, and a later pass has made it unnecessary.
	GaveWay bool `json:"gave_way,omitempty"`
}

// Key implements Keyed.
func (c Check) Key() string { return c.ID }

// Label names the check in a message.
func (c Check) Label() string { return c.ID + " (" + c.Text() + ")" }

// A DroppedCheck is a check that was removed from an item while it was not FRESH.
type DroppedCheck struct {
	ID      string   `json:"check_id"`
	Argv    []string `json:"argv"`
	Cwd     string   `json:"cwd"`
	Verdict Verdict  `json:"verdict"`
}

// CheckFor returns the check that runs this command, or nil.
func (d *Document) CheckFor(command Command) *Check {
	for i := range d.Checks {
		if d.Checks[i].Hash == command.Hash {
			return &d.Checks[i]
		}
	}
	return nil
}

// DefineCheck returns the command's check, creating it if needed. New terms reset the check's record of flakiness.
func (d *Document) DefineCheck(command Command, terms receipt.Terms) *Check {
	if d.CheckFor(command) == nil {
		d.Checks = append(d.Checks, Check{ID: nextID("c", &d.Counters.Checks), Command: command})
	}
	c := d.CheckFor(command)
	if !c.Terms.Equal(terms) {
		c.Terms = terms
		for _, track := range c.Tracks() {
			track.Trials = nil
		}
	}
	return c
}

// RemoveCheck removes a check from the session and its items without recording a drop. The checks that it covered
// count on their own again.
func (d *Document) RemoveCheck(id string) {
	for i := range d.Items {
		d.Items[i].Release(id)
	}
	for _, track := range d.Tracks() {
		if track.CoveredBy == id {
			track.CoveredBy = ""
		}
	}
	if check := d.Checks.Find(id); check != nil {
		d.Comparisons = slices.DeleteFunc(d.Comparisons, func(c Comparison) bool { return c.Hash == check.Hash })
	}
	d.Checks.Remove(id)
}

// RemoveCheckIfUnused removes a check that has never run and belongs to no item.
func (d *Document) RemoveCheckIfUnused(id string) {
	if d.Checks.Find(id).Run == nil && len(d.ItemsOf(id)) == 0 {
		d.Checks.Remove(id)
	}
}
