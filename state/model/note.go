package model

import (
	"cmp"
	"slices"
	"time"

	"example.com/devstate.git/state/fault"
)

// A NoteKind says how a note is shown.
type NoteKind string

// The kinds of note.
const (
	Plain    NoteKind = "note"
	Rule     NoteKind = "rule"
	Decision NoteKind = "decision"
	DeadEnd  NoteKind = "dead-end"
)

// ValidateKind refuses an unknown kind of note.
func ValidateKind(k NoteKind) error {
	if !slices.Contains([]NoteKind{Plain, Rule, Decision, DeadEnd}, k) {
		return fault.Request(fault.KindInvalid, "%.80q is no kind of note; use rule, decision or dead-end", string(k))
	}
	return nil
}

// A Note is a text that must survive a summary of the conversation.
type Note struct {
	ID   string   `json:"note_id"`
	Kind NoteKind `json:"kind"`
	Text string   `json:"text"`
	// At is zero in a note of format 1.
	At    time.Time `json:"created_at,omitzero"`
	About []Subject `json:"about,omitempty"`
}

// A Subject is a file or folder that a note is about, with its digest when the note was written.
type Subject struct {
	Path   string `json:"path"`
	Digest string `json:"digest"`
}

// Repeats reports whether a note has an earlier note's kind and text and, if both name files, the same files.
func (n Note) Repeats(earlier Note) bool {
	samePaths := slices.EqualFunc(n.About, earlier.About, func(a, b Subject) bool { return a.Path == b.Path })
	return n.Kind == earlier.Kind && n.Text == earlier.Text && (n.About == nil || earlier.About == nil || samePaths)
}

// Key implements Keyed.
func (n Note) Key() string { return n.ID }

// A Question is an open question, which may block items.
type Question struct {
	ID      string   `json:"unresolved_id"`
	Summary string   `json:"summary"`
	ItemIDs []string `json:"affects_item_ids,omitempty"`
	Until   string   `json:"unlock_condition,omitempty"`
}

// Key implements Keyed.
func (q Question) Key() string { return q.ID }

// AddNote adds a note and returns it as stored. A repeated rule is kept once, because agents repeat rules after
// each compaction and each copy costs room. Repeating a note with its files updates their digests.
func (d *Document) AddNote(note Note) Note {
	position := slices.IndexFunc(d.Notes, note.Repeats)
	switch {
	case position >= 0 && note.About != nil:
		d.Notes[position].About = note.About
		return d.Notes[position]
	case position >= 0 && note.Kind == Rule:
		return d.Notes[position]
	}
	note.ID = nextID("n", &d.Counters.Notes)
	d.Notes = append(d.Notes, note)
	return note
}

func (d *Document) ask(itemID, summary, until string) {
	for i, open := range d.Questions {
		if open.Summary == summary && slices.Contains(open.ItemIDs, itemID) {
			d.Questions[i].Until = cmp.Or(until, open.Until)
			return
		}
	}
	d.AddQuestion(Question{Summary: summary, ItemIDs: []string{itemID}, Until: until})
}

// AddQuestion adds a question under a new id.
func (d *Document) AddQuestion(q Question) {
	q.ID = d.Questions.unusedID("q", &d.Counters.Questions)
	d.Questions = append(d.Questions, q)
}

func (d *Document) resolveQuestions(it *Item) {
	if it.Progress == Blocked {
		d.leaveQuestions(it.ID)
	}
}

// leaveQuestions removes an item from every question, and closes the questions that concerned only that item.
func (d *Document) leaveQuestions(itemID string) {
	d.Questions = slices.DeleteFunc(d.Questions, func(q Question) bool { return slices.Equal(q.ItemIDs, []string{itemID}) })
	for i, q := range d.Questions {
		d.Questions[i].ItemIDs = without(q.ItemIDs, itemID)
	}
}
