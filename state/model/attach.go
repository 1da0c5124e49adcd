package model

import "slices"

// ItemsOf returns the items that a check is attached to.
func (d *Document) ItemsOf(checkID string) []string {
	var ids []string
	for _, it := range d.Items {
		if slices.Contains(it.CheckIDs, checkID) {
			ids = append(ids, it.ID)
		}
	}
	return ids
}

// Attach adds a check to the item as a declared check.
func (it *Item) Attach(c *Check) {
	it.Join(c)
	it.Joined = without(it.Joined, c.ID)
}

// Join adds a check to the item without declaring it, and forgets that the item ever dropped the same command.
func (it *Item) Join(c *Check) {
	if slices.Contains(it.CheckIDs, c.ID) {
		return
	}
	it.CheckIDs = append(it.CheckIDs, c.ID)
	it.Joined = append(it.Joined, c.ID)
	it.Dropped = slices.DeleteFunc(it.Dropped, func(dropped DroppedCheck) bool {
		return dropped.Cwd == c.Cwd && slices.Equal(dropped.Argv, c.Argv)
	})
}

// Release removes a check from the item without recording a drop.
func (it *Item) Release(checkID string) {
	it.CheckIDs = without(it.CheckIDs, checkID)
	it.Joined = without(it.Joined, checkID)
}

// Detach removes a check from the item, and records the drop unless the check was FRESH.
func (it *Item) Detach(c *Check, verdict Verdict) {
	it.Release(c.ID)
	if verdict != Fresh {
		it.Dropped = append(it.Dropped, DroppedCheck{ID: c.ID, Argv: c.Argv, Cwd: c.Cwd, Verdict: verdict})
	}
}

// A JoinObstacle is the reason why a check does not join the active item automatically.
type JoinObstacle int

// The obstacles.
const (
	NoObstacle JoinObstacle = iota
	NoActiveItem
	ActiveItemHasCheck
	WorkIsDelegated
)

// ObstacleToJoining returns what keeps a check that was run without an item from joining the active item.
func (d *Document) ObstacleToJoining(isProjectCheck bool) JoinObstacle {
	active := d.Items.Find(d.ActiveItem)
	switch {
	case active == nil:
		return NoActiveItem
	case len(active.CheckIDs) > 0 && !isProjectCheck:
		return ActiveItemHasCheck
	case slices.ContainsFunc(d.Items, func(it Item) bool { return it.DelegatedTo != "" }):
		return WorkIsDelegated
	}
	return NoObstacle
}

// GiveWay removes a debugging check from these items. A check that is left without items no longer counts.
func (d *Document) GiveWay(checkID string, itemIDs []string) {
	for _, id := range itemIDs {
		d.Items.Find(id).Release(checkID)
	}
	d.Checks.Find(checkID).GaveWay = len(d.ItemsOf(checkID)) == 0
}
