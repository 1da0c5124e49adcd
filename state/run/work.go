package run

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
	"example.com/devstate.git/state/work"
)

// This file has what a run takes from related chats, and what it records for them.

// prepareFromWork takes the first related chat's opening, and any failure of this check that another chat has left.
func (c *checkRun) prepareFromWork(d *model.Document) {
	ctx := context.Background() // the writer lock is held, and the start of the run must be recorded
	w := c.judge.Work(ctx, d)
	if w == nil {
		return
	}
	c.opening = w.Opening()
	known := w.Results(ctx)[model.SubjectOf(c.wanted.Command, c.command.Steering)]
	if failed := trackBehind(w, known); failed != nil && c.failure == nil {
		c.failure = c.session.Project().Session(known.Session).Store.PeekReceipt(failed.Run.ReceiptID)
	}
}

// trackBehind returns the track behind a check's result in the ledgers if that is a failure, or else nil.
func trackBehind(w *work.Work, known work.Result) *model.Track {
	if !known.Fails || known.Session == "" {
		return nil
	}
	return cmp.Or(w.Entry(known), &model.Entry{}).Track
}

// isPlainWholeRun reports whether a run is its tool's usual one, with no option or variable that was typed for it alone.
func (c *checkRun) isPlainWholeRun(d *model.Document, check *model.Check, track *model.Track) bool {
	purpose := c.judge.Receipts.Purpose(check.Argv, check.Cwd)
	wasTyped := func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return d.Steering.Find(name) != nil
	}
	isPlain := !purpose.Narrowed() && purpose.IsPlain() && !slices.ContainsFunc(track.Environment, wasTyped)
	return isPlain || c.wanted.Config.RequirementFor(check.Command) != nil
}

// settleInWork notes in the ledger each check that a pass covers, whichever chat has run it.
func (c *checkRun) settleInWork(ctx context.Context, pass rules.Pass, evidence rules.Evidence) {
	w := c.judge.Work(ctx, pass.Document)
	results := w.Results(ctx)
	for _, other := range evidence.Checks {
		for position, track := range other.Tracks() {
			known := results[model.SubjectOf(other.Command, track.Environment)]
			isSame := other.ID == pass.CheckID && slices.Equal(track.Environment, pass.Track.Environment)
			if known.Session == "" || known.IsSettled || !isSame && !pass.Covers(evidence, other, position) {
				continue
			}
			if known.Fails && known.Session != c.session.ID() && track.Run.RunsIn != "" {
				c.foreignFailures = append(c.foreignFailures, *track.Run)
			}
			if !isSame {
				c.coversWhatLasts = c.coversWhatLasts || known.IsOwed
				w.Settle(ctx, known, other.Command)
			}
		}
	}
}

// takeSteeringOfWork makes the variables of other chats' failures steer this chat's runs too, so that it can fix
// those failures. It returns the names of those that now have the value which such a failure shows.
func (c *checkRun) takeSteeringOfWork(d *model.Document) (shown []string) {
	ctx := context.Background() // the writer lock is held, and the start of the run must be recorded
	w := c.judge.Work(ctx, d)
	for _, result := range w.Results(ctx) {
		if !result.IsOwed || result.Session == c.session.ID() {
			continue
		}
		entry := w.Entry(result)
		if entry == nil || entry.Track == nil {
			continue
		}
		for _, variable := range entry.Track.Environment {
			name, value, _ := strings.Cut(variable, "=")
			if theirs := w.Document(result.Session).Steering.Find(name); theirs != nil && d.Steering.Find(name) == nil {
				d.Steering.Put(*theirs)
			}
			if c.judge.Variables.Get(name) == value {
				shown = append(shown, name)
			}
		}
	}
	return shown
}
