package run

import (
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
)

// This file keeps a pass under other variables from clearing a failure.

// noteSteering makes the variables that differ from the shell's first environment steer this run, and later ones.
// shellStart is that environment, one NAME=value to a line.
func noteSteering(d *model.Document, variables receipt.Variables, shellStart string) {
	for _, name := range variables.ChangedSince(shellStart) {
		if d.Steering.Find(name) != nil {
			continue
		}
		variable := model.Variable{Name: name, IsPrivate: true}
		if receipt.Variables(strings.Split(shellStart, "\n")).Get(name) != "" {
			variable.Usual = receipt.Masked
		}
		d.Steering.Put(variable)
	}
}

// withholdBlindPass keeps a pass from clearing a failure if either run may have had variables that nobody saw,
// unless the failed tests are seen to pass. Other variables may only have made them skip.
func (c *checkRun) withholdBlindPass(r *receipt.Receipt, output receipt.Output) {
	failure := c.failure
	if failure == nil || !r.MayDifferInVariables(failure) || r.Result != receipt.Pass {
		return
	}
	namesNoTest := failure.Tests == nil || failure.Tests.FirstFailures == nil
	isPreparedAlike := failure.HiddenVariables == r.HiddenVariables && slices.Equal(failure.Sourced, r.Sourced)
	if namesNoTest && isPreparedAlike || failure.Failure != nil && c.judge.Files.ShowsPassing(r, output, failure.Failure) {
		return
	}
	r.Withhold("it exited with 0, but perhaps under other variables than when it failed in " + failure.ID + ", and what failed then is not seen to pass")
	r.HiddenVariables = true
	if r.Sourced == nil {
		r.Sourced = failure.Sourced // for the renewal
	}
}

// takeOverFailures makes a pass the result of the check's other failing tracks, if it may stand in for their
// variables, and their failed tests are seen to pass.
func (c *checkRun) takeOverFailures(check *model.Check, passed *model.Track, ended ending) *model.Track {
	r := ended.receipt
	if r.Result != receipt.Pass || len(r.Doubts) > 0 || len(check.Others) == 0 {
		return passed
	}
	var kept []model.Track
	for _, track := range check.Tracks() {
		failure := c.judge.Receipts.Of(track)
		isCandidate := r.MayStandIn(track.Environment) && failure != nil && failure.Failure != nil && failure.FinishedAt.Before(r.StartedAt)
		if isCandidate && c.judge.Files.ShowsPassing(r, ended.output, failure.Failure) {
			c.takenOver = append(c.takenOver, track.Environment)
		} else {
			kept = append(kept, *track)
		}
	}
	check.Track, check.Others = kept[0], kept[1:]
	return check.TrackOf(r.ID)
}
