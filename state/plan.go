package state

import (
	"cmp"
	"slices"
	"time"
)

// The transitions of the plan. They are pure: no clock, no disk, and never any evidence.

func (d *document) item(id string) (*item, error) {
	if it := find(d.Items, id); it != nil {
		return it, nil
	}
	return nil, d.unknownItem(id)
}

// addItem rewords a known item. after is nil to keep its links.
func (d *document) addItem(id, summary string, after []string) (added bool, err error) {
	it := find(d.Items, id)
	if added = it == nil; added {
		d.Items = append(d.Items, item{ID: id, Progress: NotStarted, Basis: Unverified})
		it = &d.Items[len(d.Items)-1]
	}
	it.Summary = summary
	if after == nil {
		return added, nil
	}
	it.After = distinct(after)
	return added, d.checkPlan()
}

func (d *document) checkPlan() error {
	if err := d.checkReferences(); err != nil {
		return err
	}
	return d.checkAcyclic()
}

// distinct keeps the order, and drops empty strings.
func distinct(ids []string) []string {
	var kept []string
	seen := map[string]bool{"": true}
	for _, id := range ids {
		if !seen[id] {
			seen[id], kept = true, append(kept, id)
		}
	}
	return kept
}

// setProgress forgets what belonged to the progress before.
func (it *item) setProgress(progress Progress, now time.Time) {
	if it.Progress == progress {
		return
	}
	it.Progress, it.Unverified, it.DelegatedTo, it.StartedAt = progress, "", "", time.Time{}
	if progress == InProgress {
		it.StartedAt = now
	}
}

func (d *document) start(it *item, by string, next *string, now time.Time) {
	d.resolveQuestions(it)
	it.setProgress(InProgress, now)
	if it.DelegatedTo != by {
		it.StartedAt = now
	}
	it.Basis, it.DelegatedTo = Declared, by
	if by == "" {
		d.ActiveItem = it.ID
		if d.NextFor == nextStarted {
			d.NextFor = it.ID
		}
	} else if d.ActiveItem == it.ID {
		d.ActiveItem = ""
	}
	d.setNext(next, it.ID)
}

func (d *document) finish(it *item, unverified string, next *string) {
	d.resolveQuestions(it)
	it.setProgress(Done, time.Time{})
	it.Basis, it.Unverified = Declared, unverified
	d.leave(it.ID)
	d.setNext(next, cmp.Or(d.ActiveItem, nextStarted))
}

// leave clears the active item and the next action, if they were this item's.
func (d *document) leave(id string) {
	if d.ActiveItem == id {
		d.ActiveItem = ""
	}
	if d.NextFor == id {
		d.NextAction, d.NextFor = "", ""
	}
}

func (d *document) setNext(next *string, owner string) {
	if next == nil {
		return
	}
	if d.NextAction, d.NextFor = *next, owner; *next == "" {
		d.NextFor = ""
	}
}

func (d *document) block(it *item, why, until string) {
	it.setProgress(Blocked, time.Time{})
	it.Basis = Declared
	if d.ActiveItem == it.ID {
		d.ActiveItem = ""
	}
	for i, q := range d.Questions {
		if q.Summary == why && slices.Contains(q.ItemIDs, it.ID) {
			d.Questions[i].Until = cmp.Or(until, q.Until)
			return
		}
	}
	id := nextID("q", &d.Counters.Questions)
	for find(d.Questions, id) != nil { // a spec may have chosen it
		id = nextID("q", &d.Counters.Questions)
	}
	d.Questions = append(d.Questions, Question{ID: id, Summary: why, ItemIDs: []string{it.ID}, Until: until})
}

func (d *document) resolveQuestions(it *item) {
	if it.Progress == Blocked {
		d.leaveQuestions(it.ID)
	}
}

// leaveQuestions closes those that concerned only this item.
func (d *document) leaveQuestions(id string) {
	d.Questions = slices.DeleteFunc(d.Questions, func(q Question) bool { return slices.Equal(q.ItemIDs, []string{id}) })
	for i, q := range d.Questions {
		d.Questions[i].ItemIDs = without(q.ItemIDs, id)
	}
}

// addNote keeps a rule once: agents repeat them after each compaction, and each costs room.
func (d *document) addNote(kind NoteKind, text string) Note {
	for _, n := range d.Notes {
		if kind == Rule && n.Kind == Rule && n.Text == text {
			return n
		}
	}
	d.Notes = append(d.Notes, Note{nextID("n", &d.Counters.Notes), kind, text})
	return d.Notes[len(d.Notes)-1]
}

// dropItem keeps the item's checks that have run: a failure must not vanish with it.
func (d *document) dropItem(it item) {
	d.Items = remove(d.Items, it.ID)
	d.leave(it.ID)
	d.leaveQuestions(it.ID)
	for i := range d.Items {
		d.Items[i].After = without(d.Items[i].After, it.ID)
	}
	for _, id := range it.CheckIDs {
		if find(d.Checks, id).Run == nil && len(d.itemsOf(id)) == 0 {
			d.Checks = remove(d.Checks, id)
		}
	}
}

// ready returns the items that are not started and wait for nothing.
func (d *document) ready() []string {
	var ids []string
	index := positions(d.Items)
	for _, it := range d.Items {
		if it.Progress == NotStarted && !slices.ContainsFunc(it.After, func(id string) bool { return d.Items[index[id]].Progress != Done }) {
			ids = append(ids, it.ID)
		}
	}
	return ids
}

func (d *document) itemsOf(checkID string) []string {
	var ids []string
	for _, it := range d.Items {
		if slices.Contains(it.CheckIDs, checkID) {
			ids = append(ids, it.ID)
		}
	}
	return ids
}

func (it *item) attach(c *check) {
	if !slices.Contains(it.CheckIDs, c.ID) {
		it.CheckIDs = append(it.CheckIDs, c.ID)
		it.Dropped = slices.DeleteFunc(it.Dropped, func(dropped DroppedCheck) bool {
			return dropped.Cwd == c.Cwd && slices.Equal(dropped.Argv, c.Argv)
		})
	}
}

func (it *item) detach(c *check, verdict Verdict) {
	it.CheckIDs = without(it.CheckIDs, c.ID)
	if verdict != Fresh {
		it.Dropped = append(it.Dropped, DroppedCheck{c.ID, c.Argv, c.Cwd, verdict})
	}
}

// itemForRun returns the item that a check joins when none is named, or why there is none.
func (d *document) itemForRun() (id, whyNone string) {
	active := find(d.Items, d.ActiveItem)
	switch {
	case active == nil:
		return "", "no item is active"
	case len(active.CheckIDs) > 0:
		return "", "the active item " + active.ID + " already has a check"
	case slices.ContainsFunc(d.Items, func(it item) bool { return it.DelegatedTo != "" }):
		return "", "work is delegated, so the run may be someone else's"
	}
	return active.ID, ""
}
