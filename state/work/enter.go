package work

import (
	"cmp"
	"context"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state/model"
)

// This file writes the session's own ledger. A nil work writes nothing.

// Enter puts a run that has ended into the ledger, if a later chat could need it. known is the check's result before the run.
func (w *Work) Enter(ctx context.Context, known Result, check *model.Check, track *model.Track, r *receipt.Receipt, lasts bool) {
	if w == nil {
		return
	}
	left := *track
	left.Trials, left.Failures, left.Run = nil, nil, new(*track.Run)
	hasFailed := track.LastFailure != "" || known.Fails
	if hasFailed {
		left.LastFailure = cmp.Or(left.LastFailure, model.FailedEarlier)
	}
	entry := model.Entry{Command: check.Command, Terms: check.Terms, Track: &left, GitHead: r.GitHead}
	entry.Subject = model.SubjectOf(check.Command, track.Environment)
	entry.Fails = r.ShowsFailure() || known.Fails && !r.EndsFailure()
	entry.Lasts = lasts || hasFailed || known.IsOwed
	overlapsFailure := slices.ContainsFunc(check.TracksFor(track.Environment), func(other *model.Track) bool {
		return other != track && other.LastFailure == other.Run.ReceiptID
	})
	if !overlapsFailure && (entry.Lasts || known.Session != "") {
		w.put(ctx, entry, known, r)
	}
}

// Settle notes that a check has been covered or dropped.
func (w *Work) Settle(ctx context.Context, known Result, command model.Command) {
	if w != nil && known.Session != "" && !known.IsSettled {
		entry := model.Entry{Mark: model.Mark{Subject: known.Subject, IsSettled: true}, Command: command, GitHead: git.Head(ctx, w.project.Dir())}
		w.put(ctx, entry, known, &receipt.Receipt{})
	}
}

func (w *Work) put(ctx context.Context, entry model.Entry, known Result, r *receipt.Receipt) {
	const maxUncommitted = 200
	entry.Branch = w.branch
	entry.At = w.project.Store.Now().UTC()
	if !entry.Fails && entry.Track != nil {
		entry.At = entry.Track.Run.StartedAt // so a pass does not end a failure that another chat has met meanwhile
	}
	for _, branch := range known.FailsOn {
		if branch != w.branch {
			entry.Replaces = append(entry.Replaces, branch)
		}
	}
	if earlier := w.own.Ledger.Find(entry.Key()); earlier != nil {
		if earlier.At.After(entry.At) { // the clock has been set back
			entry.At = earlier.At
		}
		entry.Replaces = append(entry.Replaces, earlier.Replaces...)
	}
	entry.Replaces = model.SortedSet(entry.Replaces)
	if entry.Fails || entry.Replaces != nil {
		if dirty, err := w.dirty(); err == nil && len(dirty) <= maxUncommitted {
			// A file that the run did not depend on, such as its log, does not carry its failure.
			for _, path := range dirty {
				if r.HasInScope(path) {
					entry.Uncommitted = append(entry.Uncommitted, path)
				}
			}
			entry.OnBase = entry.GitHead == w.Base(ctx)
		}
	}
	w.own.Ledger.Put(entry)
}

// NotePresence notes where the chat is at work.
func (w *Work) NotePresence(gitHead string, hasChanged, hasUncommitted bool) {
	if w != nil {
		w.own.Presence = &model.Presence{Branch: w.branch, GitHead: gitHead, HasChanged: hasChanged, HasUncommitted: hasUncommitted}
	}
}
