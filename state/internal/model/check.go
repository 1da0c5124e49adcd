package model

import (
	"slices"

	"example.com/devstate.git/receipt"
)

// A Verdict says whether a check's last run still speaks for the files. Package verdict gives
// them; a document stores one only for a check that was dropped.
type Verdict string

// The verdicts, worst first. NoEvidence is an item's when it has no check.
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
	// Run is the one that started last.
	Run *RunRef `json:"run,omitempty"`
	// Trials show whether the check is flaky.
	Trials []Trial `json:"outcomes,omitempty"`
}

// Key implements Keyed.
func (c Check) Key() string { return c.ID }

// Label names the check in a message.
func (c Check) Label() string { return c.ID + " (" + c.Text() + ")" }

// A Trial is how a check has ended on one set of bytes.
type Trial struct {
	Fingerprint string `json:"fingerprint"`
	Passed      bool   `json:"passed,omitempty"`
	Failed      bool   `json:"failed,omitempty"`
}

// keptTrials bounds how far back a check can be found flaky.
const keptTrials = 8

// A DroppedCheck was taken from an item while it was not FRESH.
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

// DefineCheck returns the command's check, which it creates or gives new terms as needed.
func (d *Document) DefineCheck(command Command, terms receipt.Terms) *Check {
	if d.CheckFor(command) == nil {
		d.Checks = append(d.Checks, Check{ID: nextID("c", &d.Counters.Checks), Command: command})
	}
	c := d.CheckFor(command)
	if !c.Terms.Equal(terms) {
		c.Terms = terms
		c.Trials = nil
	}
	return c
}

// Record gives the check the result of its run.
func (c *Check) Record(ref *RunRef, r *receipt.Receipt) {
	c.Run = ref
	trial := Trial{Fingerprint: r.Binding.After, Passed: r.Result == receipt.Pass, Failed: r.Result == receipt.Fail}
	onOneSetOfBytes := r.Binding.After != "" && r.Binding.Before == r.Binding.After
	if !onOneSetOfBytes || !trial.Passed && !trial.Failed || !r.Terms.Equal(c.Terms) {
		return
	}
	earlier := slices.IndexFunc(c.Trials, func(t Trial) bool { return t.Fingerprint == trial.Fingerprint })
	if earlier >= 0 {
		trial.Passed = trial.Passed || c.Trials[earlier].Passed
		trial.Failed = trial.Failed || c.Trials[earlier].Failed
		c.Trials = slices.Delete(c.Trials, earlier, earlier+1)
	}
	c.Trials = append(c.Trials, trial)
	c.Trials = c.Trials[max(0, len(c.Trials)-keptTrials):]
}

// FlakyOn reports whether the check has both passed and failed on these bytes.
func (c *Check) FlakyOn(fingerprint string) bool {
	return slices.Contains(c.Trials, Trial{Fingerprint: fingerprint, Passed: true, Failed: true})
}

// RemoveCheck takes a check out of the session and its items, and leaves no trace on them.
func (d *Document) RemoveCheck(id string) {
	for i := range d.Items {
		d.Items[i].CheckIDs = without(d.Items[i].CheckIDs, id)
	}
	d.Checks.Remove(id)
}

// RemoveCheckIfUnused removes a check that has never run and belongs to no item.
func (d *Document) RemoveCheckIfUnused(id string) {
	if d.Checks.Find(id).Run == nil && len(d.ItemsOf(id)) == 0 {
		d.Checks.Remove(id)
	}
}

// ItemsOf returns the items that rely on a check.
func (d *Document) ItemsOf(checkID string) []string {
	var ids []string
	for _, it := range d.Items {
		if slices.Contains(it.CheckIDs, checkID) {
			ids = append(ids, it.ID)
		}
	}
	return ids
}

// Attach makes the item rely on a check. If it had dropped that command, this mends the loss.
func (it *Item) Attach(c *Check) {
	if slices.Contains(it.CheckIDs, c.ID) {
		return
	}
	it.CheckIDs = append(it.CheckIDs, c.ID)
	it.Dropped = slices.DeleteFunc(it.Dropped, func(dropped DroppedCheck) bool {
		return dropped.Cwd == c.Cwd && slices.Equal(dropped.Argv, c.Argv)
	})
}

// Detach takes a check from the item, which remembers that unless the check was FRESH.
func (it *Item) Detach(c *Check, verdict Verdict) {
	it.CheckIDs = without(it.CheckIDs, c.ID)
	if verdict != Fresh {
		it.Dropped = append(it.Dropped, DroppedCheck{ID: c.ID, Argv: c.Argv, Cwd: c.Cwd, Verdict: verdict})
	}
}

// A JoinObstacle is why a check joins no item by itself.
type JoinObstacle int

// The obstacles.
const (
	NoObstacle JoinObstacle = iota
	NoActiveItem
	ActiveItemHasCheck
	WorkIsDelegated
)

// ObstacleToJoining says whether a check for which no item is named may join the active one.
func (d *Document) ObstacleToJoining() JoinObstacle {
	active := d.Items.Find(d.ActiveItem)
	switch {
	case active == nil:
		return NoActiveItem
	case len(active.CheckIDs) > 0:
		return ActiveItemHasCheck
	case slices.ContainsFunc(d.Items, func(it Item) bool { return it.DelegatedTo != "" }):
		return WorkIsDelegated
	}
	return NoObstacle
}
