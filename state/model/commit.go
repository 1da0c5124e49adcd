package model

import (
	"slices"
	"time"
)

// keptCommits is how many of its latest commits an item keeps.
const keptCommits = 100

// A Commit was made while an item was active. It keeps its subject, since Git may forget it after a rebase.
type Commit struct {
	ID         string    `json:"commit"`
	AuthoredAt time.Time `json:"authored_at"`
	Subject    string    `json:"subject"`
}

// PositionIn finds the commit in a list, or else what a rebase has made of it. It is -1 if neither is there.
func (c Commit) PositionIn(commits []Commit) int {
	if position := slices.IndexFunc(commits, func(other Commit) bool { return other.ID == c.ID }); position >= 0 {
		return position
	}
	return slices.IndexFunc(commits, func(other Commit) bool { return other.AuthoredAt.Equal(c.AuthoredAt) && other.Subject == c.Subject })
}

// A Bookmark is where the reflog of HEAD ended when the active item became so.
type Bookmark struct {
	At time.Time `json:"at"`
	// Entry is a hash of the last entry, if there was one.
	Entry string `json:"entry,omitempty"`
}

// ActiveSince returns the active item's bookmark. One that format 1 has started has only its time.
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

// KeepCommits makes the latest of these the item's.
func (it *Item) KeepCommits(commits []Commit) {
	it.Commits = append([]Commit(nil), commits[max(0, len(commits)-keptCommits):]...)
}
