package model

import (
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/receipt"
)

// This file has the ledger: each check's last result on each branch, which a hands-free session keeps so that
// related chats can count it. Package work reads it.

// A Presence is where a chat was last at work.
type Presence struct {
	// Branch is empty on a detached HEAD, and outside Git.
	Branch  string `json:"branch,omitempty"`
	GitHead string `json:"git_head,omitempty"`
	// HasChanged means that the chat has changed files, and HasUncommitted that some of those were not committed.
	HasChanged     bool `json:"has_changed,omitempty"`
	HasUncommitted bool `json:"has_uncommitted,omitempty"`
}

// A Mark is the part of an Entry by which package work picks the entries that it needs.
type Mark struct {
	// Subject is a hash of the command and its steering variables.
	Subject string    `json:"subject"`
	Branch  string    `json:"branch,omitempty"`
	At      time.Time `json:"at"`
	// Fails means that the check has a failure which no run has ended.
	Fails bool `json:"fails,omitempty"`
	// Lasts means that the check counts in later related chats too: it has failed, or is a tool's plain whole run.
	Lasts bool `json:"lasts,omitempty"`
	// IsSettled means that there is no run: the check was covered, dropped or overridden.
	IsSettled bool `json:"settled,omitempty"`
	// Replaces are the other branches whose failures of the check had reached this one, as by a merge. This entry supersedes those.
	Replaces []string `json:"replaces,omitempty"`
}

// An Entry is the last result of a project check on one branch, under one set of steering variables.
type Entry struct {
	Mark
	Command
	Terms receipt.Terms `json:"terms,omitzero"`
	// Track is the check's track as that run left it. It is nil if the entry is settled.
	Track   *Track `json:"track,omitempty"`
	GitHead string `json:"git_head,omitempty"`
	// Uncommitted are the files that GitHead did not have as they were. They are kept if the entry fails or replaces.
	Uncommitted []string `json:"uncommitted,omitempty"`
	// OnBase means that the related chats had made no commit yet, so those files were all that they had changed.
	OnBase bool `json:"on_base,omitempty"`
}

// Key implements Keyed.
func (e Entry) Key() string { return e.Subject + " " + e.Branch }

// SubjectOf identifies a command under some steering variables.
func SubjectOf(command Command, environment []string) string {
	return Hash([]byte(command.Hash + strings.Join(environment, "\x00")))[:16]
}

// FailedEarlier takes the place of a receipt's id in LastFailure, if the failure was another chat's.
const FailedEarlier = "earlier"

// IsHandsFree reports whether hooks have begun the session's chat. A session that was begun by hand stays apart from all others.
func (d *Document) IsHandsFree() bool {
	return d.Opening != nil && (d.Opening.Unasked || d.Opening.BeforeAgent)
}

// Marks returns the ledger's marks. A failure that an override has set aside is settled.
func (d *Document) Marks() (marks []Mark) {
	for _, entry := range d.Ledger {
		if entry.Fails && entry.Track != nil && d.isWaived(entry.Track.LastFailure) {
			entry.Fails, entry.IsSettled = false, true
		}
		marks = append(marks, entry.Mark)
	}
	return marks
}

// keptProofs is how many of its latest proofs a session keeps.
const keptProofs = 200

// A Proof is a turn from failing to passing, with the step and the commit that it belongs to. Unlike a track's
// turn it outlasts the check's next failure, for the report.
type Proof struct {
	receipt.Turn
	At       time.Time `json:"at"`
	FailedIn string    `json:"failed_in"`
	ItemID   string    `json:"item_id,omitempty"`
	// GitHead was checked out at the pass. The proof is that commit's if IsCommitted, and otherwise the next one's.
	GitHead     string `json:"git_head,omitempty"`
	IsCommitted bool   `json:"committed,omitempty"`
}

// AddProof adds a proof, and forgets the oldest if there are too many.
func (d *Document) AddProof(proof Proof) {
	d.Proofs = Last(append(slices.Clone(d.Proofs), proof), keptProofs)
}
