package model

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"example.com/devstate.git/state/fault"
)

// A Batch holds the edits of one init or update. A nil or empty field changes nothing.
type Batch struct {
	Goal, Phase, NextAction *string
	ActiveItem              *string // an empty id clears it
	Items                   List[ItemEdit]
	Questions               List[Question]
	ResolvedQuestions       []string
	Authorities             List[ObservedFile]
	RemovedAuthorities      []string
}

// An ItemEdit adds an item, or changes the given fields of an existing item.
type ItemEdit struct {
	ID       string
	Summary  *string
	Progress Progress
	Basis    Basis
	After    []string
}

// Key implements Keyed.
func (e ItemEdit) Key() string { return e.ID }

// Apply makes a batch's edits. No gate applies: a batch may mark an item done, and the status then shows that
// claim beside its evidence.
func (d *Document) Apply(batch Batch, now time.Time) error {
	err := cmp.Or(refuseRepeats("item", batch.Items), refuseRepeats("question", batch.Questions), refuseRepeats("authority", batch.Authorities))
	if err != nil {
		return err
	}
	if err := d.applyItemEdits(batch.Items, now); err != nil {
		return err
	}
	setIfGiven(&d.Goal, batch.Goal)
	setIfGiven(&d.Phase, batch.Phase)
	setIfGiven(&d.ActiveItem, batch.ActiveItem)
	if batch.NextAction != nil && *batch.NextAction != d.NextAction {
		d.SetNext(batch.NextAction, d.ActiveItem)
	}
	d.Questions.Put(batch.Questions...)
	d.Questions.Remove(batch.ResolvedQuestions...)
	d.declareAuthorities(batch.Authorities)
	d.Authorities.Remove(batch.RemovedAuthorities...)
	return d.ValidatePlan()
}

func refuseRepeats[T Keyed](what string, list List[T]) error {
	lastPositions := list.Positions()
	for i, entry := range list {
		if lastPositions[entry.Key()] != i {
			return fault.Request(fault.DuplicateID, "the spec has the %s %s twice; keep one", what, entry.Key())
		}
	}
	return nil
}

func setIfGiven[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func (d *Document) applyItemEdits(edits []ItemEdit, now time.Time) error {
	positions := d.Items.Positions()
	for _, edit := range edits {
		position, known := positions[edit.ID]
		if !known && edit.Summary == nil {
			return fault.Request(fault.TextEmpty, "the new item %s needs a summary", edit.ID)
		}
		if !known {
			position = len(d.Items)
			d.Items = append(d.Items, newItem(edit.ID))
		}
		it := &d.Items[position]
		setIfGiven(&it.Summary, edit.Summary)
		if edit.Progress != "" && edit.Progress != it.Progress {
			it.setProgress(edit.Progress, now)
			it.Basis = Declared
		}
		it.Basis = cmp.Or(edit.Basis, it.Basis)
		if edit.After != nil {
			it.After = Distinct(edit.After)
		}
	}
	return nil
}

// declareAuthorities adds or replaces authorities. An authority whose path is unchanged keeps its observation.
func (d *Document) declareAuthorities(declared []ObservedFile) {
	positions := d.Authorities.Positions()
	var authorities []ObservedFile
	for _, authority := range declared {
		if i, known := positions[authority.ID]; known && d.Authorities[i].Path == authority.Path {
			authority.SHA256 = d.Authorities[i].SHA256
			authority.Run = d.Authorities[i].Run
		}
		authorities = append(authorities, authority)
	}
	d.Authorities.Put(authorities...)
}

// ItemIDs returns the items that the batch edits.
func (b Batch) ItemIDs() []string {
	var ids []string
	for _, edit := range b.Items {
		ids = append(ids, edit.ID)
	}
	return ids
}

// Describe says what the batch does, for the history.
func (b Batch) Describe() string {
	var parts []string
	addText := func(name string, text *string) {
		if text != nil {
			parts = append(parts, name+": "+Brief(cmp.Or(*text, "none")))
		}
	}
	addText("goal", b.Goal)
	addText("phase", b.Phase)
	addText("next action", b.NextAction)
	addText("active item", b.ActiveItem)
	var items []string
	for _, edit := range b.Items {
		items = append(items, strings.TrimSpace(edit.ID+" "+string(edit.Progress)))
	}
	if len(items) > 0 {
		parts = append(parts, "items: "+Brief(strings.Join(items, ", ")))
	}
	if len(b.Questions)+len(b.ResolvedQuestions) > 0 {
		parts = append(parts, fmt.Sprintf("questions: %d raised, %d resolved", len(b.Questions), len(b.ResolvedQuestions)))
	}
	if len(b.Authorities)+len(b.RemovedAuthorities) > 0 {
		parts = append(parts, fmt.Sprintf("authorities: %d declared, %d removed", len(b.Authorities), len(b.RemovedAuthorities)))
	}
	return strings.Join(parts, "; ")
}
