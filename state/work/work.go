// Package work finds the related chats of one work tree. The code calls such a group of chats a work.
//
// A plan belongs to its session, but evidence is a fact about the files. So each such session keeps a ledger of its
// results (model.Entry), and this package reads all ledgers together. It writes to no other session.
// docs/reference/gates.md has the rules.
package work

import (
	"cmp"
	"context"
	"slices"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state/model"
)

// A Work is the work that one session is a part of.
type Work struct {
	*Index
	ownID string
	own   *model.Document
	// members are the other chats of the work.
	members map[string]bool
}

// Of returns the work of a session whose state is d. It is nil for a session that was begun by hand.
func (x *Index) Of(id string, d *model.Document) *Work {
	if !d.IsHandsFree() {
		return nil
	}
	w := &Work{Index: x, ownID: id, own: d, members: map[string]bool{}}
	joined := []Chat{summarize(d)}
	outside := slices.DeleteFunc(slices.Clone(x.chats), func(c Chat) bool { return c.ID == id || c.BeganAt.IsZero() })
	join := func(belongs func(Chat) bool) {
		before := len(joined)
		for _, c := range outside {
			if belongs(c) {
				w.members[c.ID] = true
				joined = append(joined, c)
			}
		}
		if len(joined) > before {
			outside = slices.DeleteFunc(outside, func(c Chat) bool { return w.members[c.ID] })
		}
	}
	if !w.isOnDefaultBranch() {
		join(func(c Chat) bool { return c.ranOn(x.branch) })
	}
	for next := 0; next < len(joined); next++ {
		join(joined[next].continues)
	}
	return w
}

func (x *Index) isOnDefaultBranch() bool {
	return x.branch == "" || slices.Contains(git.DefaultBranches(x.project.Dir()), x.branch)
}

func (c Chat) ranOn(branch string) bool {
	return c.Presence != nil && c.Presence.Branch == branch || slices.ContainsFunc(c.Marks, func(m model.Mark) bool { return m.Branch == branch })
}

// continues reports whether the chat follows another, or began before that one's changes were committed.
func (c Chat) continues(earlier Chat) bool {
	left := earlier.Presence
	return slices.Contains(c.Follows, earlier.ID) || left != nil && left.HasUncommitted && left.GitHead == c.OpenedOn && earlier.BeganAt.Before(c.BeganAt)
}

// Chats returns the other chats of the work, the one that was last at work first. A nil work has none.
func (w *Work) Chats() (chats []Chat) {
	if w == nil {
		return nil
	}
	chats = slices.DeleteFunc(slices.Clone(w.chats), func(c Chat) bool { return !w.members[c.ID] })
	slices.SortFunc(chats, func(a, b Chat) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	return chats
}

// Opening returns how the work began, which is how its first chat did.
func (w *Work) Opening() *model.Opening {
	chats := w.Chats()
	if len(chats) == 0 {
		return w.own.Opening
	}
	first := slices.MinFunc(chats, func(a, b Chat) int { return a.BeganAt.Compare(b.BeganAt) })
	if first.BeganAt.After(w.own.Opening.At) {
		return w.own.Opening
	}
	return cmp.Or(w.Document(first.ID).Opening, w.own.Opening)
}

// Base returns the commit on which the work began, or "".
func (w *Work) Base(ctx context.Context) string {
	if w.isOnDefaultBranch() {
		return w.Opening().GitHead
	}
	return cmp.Or(git.ForkPoint(ctx, w.project.Dir()), w.Opening().GitHead)
}
