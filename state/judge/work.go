package judge

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/work"
)

// This file brings the results of related chats into a session's evidence. Nothing of that is stored.

// Work returns the work that a session is a part of, or nil.
func (j *Judge) Work(ctx context.Context, d *model.Document) *work.Work {
	if !d.IsHandsFree() || !j.rules.ProjectChecks {
		return nil
	}
	return j.Index(ctx).Of(j.session.ID(), d)
}

// A mergedCheck is a copy of a check, with the last results from any related chat.
type mergedCheck struct {
	model.Check
	isOwed, isSettled bool
}

// withResultsOfWork gives the checks the later results of related chats, and adds those chats' checks that count here.
func (j *Judge) withResultsOfWork(ctx context.Context, d *model.Document, checks []model.Check) (merged []mergedCheck) {
	w := j.Work(ctx, d)
	results := w.Results(ctx)
	for _, check := range checks {
		check.Others = slices.Clone(check.Others)
		isSettledByAnother := func(track *model.Track) bool {
			result := results[model.SubjectOf(check.Command, track.Environment)]
			stillFails := track.LastFailure != "" && !j.Receipts.Of(track).EndsFailure()
			return result.IsSettled && result.Session != j.session.ID() && stillFails && result.At.After(track.Run.StartedAt)
		}
		isOpen := func(track *model.Track) bool { return !isSettledByAnother(track) }
		merged = append(merged, mergedCheck{Check: check, isSettled: results != nil && !slices.ContainsFunc(check.Tracks(), isOpen)})
	}

	known, environment := map[string]bool{}, j.Environment(d)
	for _, check := range checks {
		known[model.SubjectOf(check.Command, environment)] = true
		for _, track := range check.Tracks() {
			known[model.SubjectOf(check.Command, track.Environment)] = true
		}
	}
	oldestFirst := func(a, b work.Result) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Subject, b.Subject)) }
	for _, result := range slices.SortedFunc(maps.Values(results), oldestFirst) {
		if result.IsSettled || !result.IsOwed && !known[result.Subject] {
			continue
		}
		entry := w.Entry(result)
		if entry == nil || entry.Track == nil {
			continue
		}
		at := slices.IndexFunc(merged, func(c mergedCheck) bool { return c.Hash == entry.Hash })
		if at < 0 {
			at = len(merged)
			merged = append(merged, mergedCheck{Check: model.Check{ID: "w" + entry.Hash[:6], Command: entry.Command, Terms: entry.Terms, RunnerSeen: true}})
		}
		own := d.CheckFor(entry.Command)
		merged[at].take(j.trackOf(result, entry), result, own == nil || own.Run == nil)
	}
	return merged
}

// trackOf returns a copy of an entry's track, whose run says which session has its receipt.
func (j *Judge) trackOf(result work.Result, entry *model.Entry) model.Track {
	track := *entry.Track
	track.Run = new(*track.Run)
	if result.Session != j.session.ID() {
		track.Run.RunsIn = result.Session
	}
	return track
}

// take puts the work's result in the place of the check's own track for the same variables, unless that one is newer.
// A failure that is still here gives way only to a run that is under way.
func (c *mergedCheck) take(theirs model.Track, result work.Result, isNew bool) {
	tracks := c.TracksFor(theirs.Environment)
	switch {
	case c.Run == nil:
		c.Track = theirs
	case len(tracks) == 0:
		c.Others = append(c.Others, theirs)
	case slices.ContainsFunc(tracks, func(own *model.Track) bool { return own.Run.StartedAt.Equal(theirs.Run.StartedAt) }):
		tracks[0].LastFailure = cmp.Or(tracks[0].LastFailure, theirs.LastFailure)
		return
	case result.Fails && !tracks[0].Run.Unfinished(), tracks[0].CoveredBy == "" && theirs.Run.StartedAt.After(tracks[0].Run.StartedAt):
		for _, own := range tracks {
			*own = theirs
		}
	case !result.Fails:
		return
	}
	c.isOwed = c.isOwed || result.Fails || result.IsOwed && isNew
	c.isSettled = false
}

// describeUnrecorded describes the runs that could not be stored, by this session or by a related chat.
func (j *Judge) describeUnrecorded(ctx context.Context, d *model.Document) (failed, harmless []fault.Diagnostic) {
	runs, sessions := j.unrecorded, []*model.Document{d}
	if d.IsHandsFree() && chat.AnyUnrecorded(j.session) {
		w := j.Work(ctx, d)
		for _, other := range w.Chats() {
			runs = slices.Concat(runs, chat.Unrecorded(j.session.Project().Session(other.ID)))
			sessions = append(sessions, w.Document(other.ID))
		}
	}
	return runs.Describe(sessions...)
}

// failedUnrecorded reports whether a command has failed since a pass, in a run that the pass's session or this one could not store.
func (j *Judge) failedUnrecorded(command model.Command, pass *model.RunRef) bool {
	if pass.RunsIn != "" && chat.Unrecorded(j.session.Project().Session(pass.RunsIn)).FailedSince(command, pass.StartedAt) {
		return true
	}
	return j.unrecorded.FailedSince(command, pass.StartedAt)
}
