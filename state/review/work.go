package review

import (
	"cmp"
	"context"
	"slices"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// This file adds a session's related chats to the report, the log and show.

// A WorkCommit is a commit of the work, with the tests that failed before it and passed with it.
type WorkCommit struct {
	ID      string        `json:"commit"`
	Subject string        `json:"subject"`
	Proofs  []model.Proof `json:"proofs"`
}

// A ChatNote is a note that another chat of the work has kept.
type ChatNote struct {
	Session string         `json:"task_id"`
	Kind    model.NoteKind `json:"kind"`
	Text    string         `json:"text"`
}

// addWork adds the commits of the work with their proofs, and the other chats' decisions and overrides.
func (r *Report) addWork(ctx context.Context, reading *judge.Reading) {
	r.Proofs = model.OrEmpty(reading.Loaded.Proofs)
	w := reading.Judge.Work(ctx, reading.Loaded.Document)
	if w == nil {
		return
	}
	proofs := slices.Clone(r.Proofs)
	for _, c := range slices.Backward(w.Chats()) {
		d := w.Document(c.ID)
		r.OtherChats = append(r.OtherChats, c.ID)
		proofs = append(proofs, d.Proofs...)
		for _, note := range d.Notes {
			isOwnToo := slices.ContainsFunc(r.Notes, func(own judge.Note) bool { return own.Text == note.Text })
			if (note.Kind == model.Decision || note.Kind == model.DeadEnd) && !isOwnToo {
				r.ChatNotes = append(r.ChatNotes, ChatNote{Session: c.ID, Kind: note.Kind, Text: note.Text})
			}
		}
	}
	commits := git.CommitsAfter(ctx, reading.Loaded.Place.Project().Root, w.Base(ctx))
	for _, commit := range commits {
		r.WorkCommits = append(r.WorkCommits, WorkCommit{ID: commit.ID, Subject: model.NewCommit(commit).Subject, Proofs: []model.Proof{}})
	}
	slices.SortStableFunc(proofs, func(a, b model.Proof) int { return a.At.Compare(b.At) })
	isAdoptedCopy := func(a, b model.Proof) bool { return a.At.Equal(b.At) && slices.Equal(a.Tests, b.Tests) }
	for _, proof := range slices.CompactFunc(proofs, isAdoptedCopy) {
		if at := commitOf(proof, commits); at >= 0 {
			r.WorkCommits[at].Proofs = append(r.WorkCommits[at].Proofs, proof)
		} else {
			r.UncommittedProofs = append(r.UncommittedProofs, proof)
		}
	}
}

// commitOf returns the position of the commit that has a proof's changes, or -1. After a rebase it goes by the time.
func commitOf(proof model.Proof, commits []git.Commit) int {
	head := slices.IndexFunc(commits, func(c git.Commit) bool { return c.ID == proof.GitHead })
	switch {
	case proof.IsCommitted:
		return head
	case head >= 0 && head+1 < len(commits):
		return head + 1
	case head >= 0:
		return -1
	}
	return slices.IndexFunc(commits, func(c git.Commit) bool { return c.AuthoredAt.Unix() >= proof.At.Unix() })
}

// LogOfWork is Log for all chats of a session's work.
func LogOfWork(ctx context.Context, s *state.Session, filter HistoryFilter) (*History, error) {
	h, err := Log(s, filter)
	if err != nil || filter.ItemID+filter.CheckID != "" { // those ids are one session's
		return h, err
	}
	loaded, err := s.Store.Load()
	if err != nil {
		return nil, err
	}
	for _, other := range slices.Backward(judge.New(s, loaded.Place, nil).Work(ctx, loaded.Document).Chats()) {
		if theirs, err := Log(s.Project().Session(other.ID), filter); err == nil {
			for _, event := range theirs.Events {
				event.From = cmp.Or(event.From, other.ID)
				h.Events = append(h.Events, event)
			}
		}
	}
	slices.SortStableFunc(h.Events, func(a, b model.Event) int { return a.At.Compare(b.At) })
	if filter.Last > 0 {
		h.Events = model.Last(h.Events, filter.Last)
	}
	return h, nil
}

// ShowInWork is Show for a run that may be another chat's: the last of one of the work's checks or, without an id,
// the work's last if the session has none.
func ShowInWork(ctx context.Context, s *state.Session, id string) (*Run, error) {
	run, err := Show(s, id)
	if model.ReceiptNumber(id) > 0 || err == nil && id == "" {
		return run, err
	}
	r, readErr := judge.ReadWhole(ctx, s, judge.Options{})
	if readErr != nil {
		return run, err
	}
	var last judge.Check
	for _, check := range r.Checks {
		if (check.ID == id || id == "") && check.From != "" && check.StartedAt.After(last.StartedAt) {
			last = check
		}
	}
	if last.From == "" {
		return run, err
	}
	return Show(s.Project().Session(last.From), *last.ReceiptID)
}
