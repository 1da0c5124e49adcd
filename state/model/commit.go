package model

import (
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/receipt/git"
)

// keptCommits is how many of its latest commits an item keeps.
const keptCommits = 100

// A Commit is a commit that was made while an item was active. Its subject is stored, because Git may forget it after a rebase.
type Commit struct {
	ID         string    `json:"commit"`
	AuthoredAt time.Time `json:"authored_at"`
	Subject    string    `json:"subject"`
}

// NewCommit converts a Git commit to its stored form.
func NewCommit(c git.Commit) Commit {
	return Commit{ID: c.ID, AuthoredAt: c.AuthoredAt, Subject: Brief(strings.ToValidUTF8(receipt.Mask(c.Subject), ""))}
}

// PositionIn returns the index of the commit, or else of its rebased copy, in a list. It returns -1 if neither is there.
func (c Commit) PositionIn(commits []Commit) int {
	if position := slices.IndexFunc(commits, func(other Commit) bool { return other.ID == c.ID }); position >= 0 {
		return position
	}
	return slices.IndexFunc(commits, func(other Commit) bool { return other.AuthoredAt.Equal(c.AuthoredAt) && other.Subject == c.Subject })
}

// A Bookmark is where the reflog of HEAD ended when the active item was started.
type Bookmark struct {
	At time.Time `json:"at"`
	// Entry is a hash of the reflog's last entry, if it had one.
	Entry string `json:"entry,omitempty"`
}

// EndOf returns the bookmark at the present end of a reflog.
func EndOf(reflog []git.Move, now time.Time) *Bookmark {
	if len(reflog) == 0 {
		return &Bookmark{At: now}
	}
	return &Bookmark{At: now, Entry: Hash([]byte(reflog[0].Entry))}
}

// movesSince counts a reflog's entries after the bookmark. It compares times only if the bookmark's own entry is
// gone, because many entries can share a second.
func (b Bookmark) movesSince(reflog []git.Move) int {
	count := slices.IndexFunc(reflog, func(m git.Move) bool { return Hash([]byte(m.Entry)) == b.Entry })
	if count < 0 {
		count = slices.IndexFunc(reflog, func(m git.Move) bool { return m.At.Unix() < b.At.Unix() })
	}
	if count < 0 {
		return len(reflog)
	}
	return count
}

// ActiveSince returns the active item's bookmark. An item that was started in format 1 has only a time.
func (d *Document) ActiveSince() (_ Bookmark, known bool) {
	active := d.Items.Find(d.ActiveItem)
	switch {
	case active == nil:
		return Bookmark{}, false
	case d.Bookmark != nil:
		return *d.Bookmark, true
	}
	return Bookmark{At: active.StartedAt}, !active.StartedAt.IsZero()
}

// HandOverCommits records that the active item has changed since an earlier document. The old item gets the
// commits made while it was active, and the new item gets a bookmark.
func (d *Document) HandOverCommits(earlier *Document, reflog []git.Move, now time.Time) {
	bookmark, known := earlier.ActiveSince()
	if it := d.Items.Find(earlier.ActiveItem); it != nil && known {
		it.AddCommits(reflog, bookmark)
	}
	d.Bookmark = nil
	if d.ActiveItem != "" {
		d.Bookmark = EndOf(reflog, now)
	}
}

// AddCommits gives the item the commits that were made in this work tree after a bookmark, oldest first.
// An amended commit replaces its original.
func (it *Item) AddCommits(reflog []git.Move, after Bookmark) {
	commits := slices.Clone(it.Commits)
	for i := after.movesSince(reflog) - 1; i >= 0; i-- {
		move := reflog[i]
		if move.Action == "commit (amend)" && i+1 < len(reflog) {
			if original := NewCommit(reflog[i+1].To).PositionIn(commits); original >= 0 {
				commits = slices.Delete(commits, original, original+1)
			}
		}
		isKnown := slices.ContainsFunc(commits, func(c Commit) bool { return c.ID == move.To.ID })
		if move.MadeCommit() && !isKnown {
			commits = append(commits, NewCommit(move.To))
		}
	}
	it.Commits = append([]Commit(nil), Last(commits, keptCommits)...)
}
