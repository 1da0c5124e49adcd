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

// Attach declares a check for the item.
func (it *Item) Attach(c *Check) {
	it.Join(c)
	it.Joined = without(it.Joined, c.ID)
}

// Join makes the item rely on a check that nobody named for it. If it had dropped that command,
// this mends the loss.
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

// Release takes a check from the item, and leaves no trace.
func (it *Item) Release(checkID string) {
	it.CheckIDs = without(it.CheckIDs, checkID)
	it.Joined = without(it.Joined, checkID)
}

// Detach takes a check from the item, which remembers that unless the check was FRESH.
func (it *Item) Detach(c *Check, verdict Verdict) {
	it.Release(c.ID)
	if verdict != Fresh {
		it.Dropped = append(it.Dropped, DroppedCheck{ID: c.ID, Argv: c.Argv, Cwd: c.Cwd, Verdict: verdict})
	}
}

// A JoinObstacle is why a check joins no item by itself.
type JoinObstacle int

// The obstacles.
const (
	NoObstacle JoinObstacle = iota
	NoActiveItem
	ActiveItemHasCheck
	WorkIsDelegated
)

// ObstacleToJoining says whether a check for which no item is named may join the active one.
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

// GiveWay takes a debugging run from these items. If it then has none, it no longer counts.
func (d *Document) GiveWay(checkID string, itemIDs []string) {
	for _, id := range itemIDs {
		d.Items.Find(id).Release(checkID)
	}
	d.Checks.Find(checkID).GaveWay = len(d.ItemsOf(checkID)) == 0
}
