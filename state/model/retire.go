package model

import "slices"

// keptAside is how many checks that were covered or gave way stay in the document. The history has the older ones.
const keptAside = 50

// RetireOldChecks removes the oldest checks that were covered or gave way, except declared and required checks. A
// removed check's items and failure move to its cover for good.
func (d *Document) RetireOldChecks(isRequired func(Command) bool) {
	declared := map[string]bool{}
	for _, it := range d.Items {
		for _, id := range it.CheckIDs {
			declared[id] = declared[id] || !slices.Contains(it.Joined, id)
		}
	}
	var aside []Check
	for _, c := range d.Checks {
		if c.isAside() && !declared[c.ID] && !isRequired(c.Command) {
			aside = append(aside, c)
		}
	}
	slices.SortFunc(aside, func(a, b Check) int { return ReceiptNumber(b.Run.ReceiptID) - ReceiptNumber(a.Run.ReceiptID) })
	for _, c := range aside[min(len(aside), keptAside):] {
		d.retire(c.ID)
	}
}

func (c *Check) isAside() bool {
	isOpen := func(track *Track) bool { return track.CoveredBy == "" }
	return c.Run != nil && (c.GaveWay || !slices.ContainsFunc(c.Tracks(), isOpen))
}

func (d *Document) retire(id string) {
	c := d.Checks.Find(id)
	coverID := c.CoveredBy
	for _, track := range c.Tracks() {
		cover := d.Checks.Find(track.CoveredBy)
		if cover == nil {
			continue
		}
		for _, itemID := range d.ItemsOf(id) {
			d.Items.Find(itemID).Join(cover)
		}
		if track.LastFailure != "" && !d.isWaived(track.LastFailure) && (cover.LastFailure == "" || d.isWaived(cover.LastFailure)) {
			cover.LastFailure = track.LastFailure
			cover.GaveWay = false
		}
	}
	// What this check covered is now covered by its own cover.
	for i := range d.Checks {
		for _, track := range d.Checks[i].Tracks() {
			if track.CoveredBy == id && d.Checks[i].ID != coverID {
				track.CoveredBy = coverID
			}
		}
	}
	d.RemoveCheck(id)
}

func (d *Document) isWaived(receiptID string) bool {
	return slices.ContainsFunc(d.Items, func(it Item) bool { return slices.Contains(it.Waived, receiptID) })
}
