package model

import (
	"cmp"
	"slices"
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

// A Note keeps what a summary would lose.
type Note struct {
	ID   string   `json:"note_id"`
	Kind NoteKind `json:"kind"`
	Text string   `json:"text"`
}

// Key implements Keyed.
func (n Note) Key() string { return n.ID }

// A Question is open, and may block items.
type Question struct {
	ID      string   `json:"unresolved_id"`
	Summary string   `json:"summary"`
	ItemIDs []string `json:"affects_item_ids,omitempty"`
	Until   string   `json:"unlock_condition,omitempty"`
}

// Key implements Keyed.
func (q Question) Key() string { return q.ID }

// AddNote keeps a rule only once: agents repeat them after each compaction, and each costs room.
func (d *Document) AddNote(kind NoteKind, text string) Note {
	for _, known := range d.Notes {
		if kind == Rule && known.Kind == Rule && known.Text == text {
			return known
		}
	}
	note := Note{ID: nextID("n", &d.Counters.Notes), Kind: kind, Text: text}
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
	id := nextID("q", &d.Counters.Questions)
	for d.Questions.Find(id) != nil { // a spec may have chosen this id
		id = nextID("q", &d.Counters.Questions)
	}
	d.Questions = append(d.Questions, Question{ID: id, Summary: summary, ItemIDs: []string{itemID}, Until: until})
}

func (d *Document) resolveQuestions(it *Item) {
	if it.Progress == Blocked {
		d.leaveQuestions(it.ID)
	}
}

// leaveQuestions takes an item out of every question, and closes those that concerned no other.
func (d *Document) leaveQuestions(itemID string) {
	d.Questions = slices.DeleteFunc(d.Questions, func(q Question) bool { return slices.Equal(q.ItemIDs, []string{itemID}) })
	for i, q := range d.Questions {
		d.Questions[i].ItemIDs = without(q.ItemIDs, itemID)
	}
}
