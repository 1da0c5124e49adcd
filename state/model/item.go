package model

import (
	"cmp"
	"slices"
	"time"
)

// Progress is an item's declared state.
type Progress string

// The kinds of progress.
const (
	NotStarted Progress = "NOT_STARTED"
	InProgress Progress = "IN_PROGRESS"
	Blocked    Progress = "BLOCKED"
	Done       Progress = "DONE"
)

// A Basis is what a claim rests on. Only the first two can be declared.
type Basis string

// The bases.
const (
	Unverified      Basis = "UNVERIFIED"
	Declared        Basis = "AI_DECLARED"
	MachineObserved Basis = "MACHINE_OBSERVED"
	MachineVerified Basis = "MACHINE_VERIFIED"
)

// An Item is a step of the plan.
type Item struct {
	ID       string   `json:"item_id"`
	Summary  string   `json:"summary"`
	Progress Progress `json:"progress"`
	Basis    Basis    `json:"basis"`
	After    []string `json:"after,omitempty"`
	CheckIDs []string `json:"check_ids,omitempty"`
	// Joined are the checks in CheckIDs that were added automatically, not declared.
	Joined      []string  `json:"joined_check_ids,omitempty"`
	DelegatedTo string    `json:"delegated_to,omitempty"`
	StartedAt   time.Time `json:"started_at,omitzero"`
	// Unverified is the reason for which the item was marked done without its evidence.
	Unverified string `json:"unverified,omitempty"`
	// Waived are the receipts of the failures that this override set aside.
	Waived  []string       `json:"waived_receipt_ids,omitempty"`
	Dropped []DroppedCheck `json:"dropped_checks,omitempty"`
	Files   []ObservedFile `json:"artifact_refs,omitempty"`
	// Commits were made while the item was active, oldest first. Commits since Document.Bookmark are not here yet.
	Commits []Commit `json:"commits,omitempty"`
}

// Key implements Keyed.
func (it Item) Key() string { return it.ID }

// Claimed reports whether the item is marked done without an override.
func (it Item) Claimed() bool { return it.Progress == Done && it.Unverified == "" }

// nextStarted, as Focus.NextFor, hands the next action to whichever item is started next.
const nextStarted = "*"

func newItem(id string) Item { return Item{ID: id, Progress: NotStarted, Basis: Unverified} }

// Item returns the item with this id, or an error that lists the known ids.
func (d *Document) Item(id string) (*Item, error) {
	it := d.Items.Find(id)
	if it == nil {
		return nil, d.UnknownItem(id)
	}
	return it, nil
}

// AddItem appends an item, or rewords a known one. A nil after keeps the item's links.
func (d *Document) AddItem(id, summary string, after []string) (added bool, err error) {
	added = d.Items.Find(id) == nil
	err = d.applyItemEdits([]ItemEdit{{ID: id, Summary: &summary, After: after}}, time.Time{})
	if err != nil || after == nil {
		return added, err
	}
	return added, d.ValidatePlan()
}

// setProgress changes the item's progress, and clears the override, delegate and start time of the old progress.
func (it *Item) setProgress(progress Progress, now time.Time) {
	if it.Progress == progress {
		return
	}
	it.Progress = progress
	it.Unverified = ""
	it.Waived = nil
	it.DelegatedTo = ""
	it.StartedAt = time.Time{}
	if progress == InProgress {
		it.StartedAt = now
	}
}

// Start makes an item the active item or, if a delegate is named, hands the item to the delegate.
func (d *Document) Start(it *Item, delegate string, next *string, now time.Time) {
	d.resolveQuestions(it)
	it.setProgress(InProgress, now)
	if it.DelegatedTo != delegate {
		it.StartedAt = now
	}
	it.Basis = Declared
	it.DelegatedTo = delegate
	if delegate != "" {
		d.deactivate(it.ID)
	} else {
		d.ActiveItem = it.ID
		if d.NextFor == nextStarted {
			d.NextFor = it.ID
		}
	}
	d.SetNext(next, it.ID)
}

// Finish marks an item done. For an override, unverified is the reason and waived lists the failures set aside.
func (d *Document) Finish(it *Item, unverified string, waived []string, next *string) {
	d.resolveQuestions(it)
	it.setProgress(Done, time.Time{})
	it.Basis = Declared
	it.Unverified = unverified
	it.Waived = SortedSet(waived)
	d.leave(it.ID)
	d.SetNext(next, cmp.Or(d.ActiveItem, nextStarted))
}

// Block marks an item as blocked, and opens a question unless the same question is already open.
func (d *Document) Block(it *Item, why, until string) {
	it.setProgress(Blocked, time.Time{})
	it.Basis = Declared
	d.deactivate(it.ID)
	d.ask(it.ID, why, until)
}

// DropItem removes an item. Its checks that have run stay, because a failure must not vanish with the item.
func (d *Document) DropItem(it Item) {
	d.Items.Remove(it.ID)
	d.leave(it.ID)
	d.leaveQuestions(it.ID)
	for i := range d.Items {
		d.Items[i].After = without(d.Items[i].After, it.ID)
	}
	for _, id := range it.CheckIDs {
		d.RemoveCheckIfUnused(id)
	}
}

func (d *Document) deactivate(itemID string) {
	if d.ActiveItem == itemID {
		d.ActiveItem = ""
	}
}

// leave clears the active item and the next action, if they belong to this item.
func (d *Document) leave(itemID string) {
	d.deactivate(itemID)
	if d.NextFor == itemID {
		d.NextAction = ""
		d.NextFor = ""
	}
}

// SetNext sets the next action, which lasts until the named item ends. A nil next changes nothing.
func (d *Document) SetNext(next *string, itemID string) {
	if next == nil {
		return
	}
	d.NextAction = *next
	d.NextFor = itemID
	if *next == "" {
		d.NextFor = ""
	}
}

// Ready returns the items that are not started and wait for nothing.
func (d *Document) Ready() []string {
	positions := d.Items.Positions()
	unfinished := func(id string) bool { return d.Items[positions[id]].Progress != Done }
	var ids []string
	for _, it := range d.Items {
		if it.Progress == NotStarted && !slices.ContainsFunc(it.After, unfinished) {
			ids = append(ids, it.ID)
		}
	}
	return ids
}

// UnfinishedBefore returns the item's prerequisites that are not done.
func (d *Document) UnfinishedBefore(it *Item) []string {
	positions := d.Items.Positions()
	return slices.DeleteFunc(slices.Clone(it.After), func(id string) bool { return d.Items[positions[id]].Progress == Done })
}
