package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/state/fault"
)

// MaxText is the limit, in bytes, of every text and of a command line.
const MaxText = 64 << 10

const (
	maxItems  = 10_000
	maxNotes  = 10_000
	maxChecks = 1_000
	maxTodos  = 500
)

// ValidateLimits refuses a document that holds too much.
func (d *Document) ValidateLimits() error {
	switch {
	case len(d.Items) > maxItems:
		return fault.Request(fault.LimitExceeded, "a session holds at most 10,000 items").Try("drop", "ITEM")
	case len(d.Notes) > maxNotes:
		return fault.Request(fault.LimitExceeded, "a session holds at most 10,000 notes").Try("drop", "--note", "ID")
	case len(d.Tracks()) > maxChecks:
		return fault.Request(fault.LimitExceeded, "a session holds at most 1,000 checks").Try("drop", "--check", "ID")
	}
	return nil
}

// ValidateTodoCount refuses a todo list too long to match against the previous list within a hook's deadline.
func ValidateTodoCount(count int) error {
	if count > maxTodos {
		return fault.Request(fault.LimitExceeded, "a todo list is mirrored only up to 500 entries")
	}
	return nil
}

// ValidatePlan checks the references, and that the items' order has no cycle.
func (d *Document) ValidatePlan() error {
	if err := d.ValidateReferences(); err != nil {
		return err
	}
	return d.validateOrder()
}

// ValidateReferences checks that every id refers to something that exists. The rest of the code relies on that.
func (d *Document) ValidateReferences() error {
	items, checks := d.Items.Positions(), d.Checks.Positions()
	if len(items) != len(d.Items) || len(checks) != len(d.Checks) {
		return errors.New("an id is used twice")
	}
	var itemIDs []string
	if d.ActiveItem != "" {
		itemIDs = append(itemIDs, d.ActiveItem)
	}
	for _, q := range d.Questions {
		itemIDs = append(itemIDs, q.ItemIDs...)
	}
	for _, it := range d.Items {
		itemIDs = append(itemIDs, it.After...)
		for _, id := range it.CheckIDs {
			if _, known := checks[id]; !known {
				return fmt.Errorf("there is no check %.80q", id)
			}
		}
	}
	for _, track := range d.Tracks() {
		if _, known := checks[track.CoveredBy]; !known && track.CoveredBy != "" {
			return fmt.Errorf("there is no check %.80q", track.CoveredBy)
		}
	}
	for _, id := range itemIDs {
		if _, known := items[id]; !known {
			return d.UnknownItem(id)
		}
	}
	return d.validateRunRefs()
}

// validateRunRefs checks the ids and hashes of runs. A receipt id becomes part of a path, so an invalid id could
// lead out of the session's folder.
func (d *Document) validateRunRefs() error {
	hashes := map[[2]string]string{}
	for _, ref := range d.RunRefs() {
		run := [2]string{ref.RunsIn, ref.ReceiptID} // every session numbers its runs from r1
		if number := ReceiptNumber(ref.ReceiptID); number == 0 || number > d.Counters.Receipts {
			return fmt.Errorf("%.80q is no receipt id", ref.ReceiptID)
		}
		earlier, seen := hashes[run]
		if seen && earlier != ref.SHA256 || ref.Unfinished() != (ref.SHA256 == "") {
			return fmt.Errorf("receipt %s is not pinned by exactly one hash", ref.ReceiptID)
		}
		hashes[run] = ref.SHA256
	}
	if slices.ContainsFunc(d.Effects, func(e Effect) bool { return e.Run == nil }) ||
		slices.ContainsFunc(d.ObservedFiles(), func(f *ObservedFile) bool { return f.Run.Unfinished() }) {
		return errors.New("a once key or an observed file has no run")
	}
	return nil
}

// validateOrder looks for a cycle, depth first.
func (d *Document) validateOrder() error {
	const onPath, cleared = 1, 2
	positions := d.Items.Positions()
	marks := make([]byte, len(d.Items))
	var path []string
	var reachesCycle func(id string) bool
	reachesCycle = func(id string) bool {
		i := positions[id]
		if marks[i] == cleared {
			return false
		}
		path = append(path, id)
		if marks[i] == onPath {
			return true
		}
		marks[i] = onPath
		if slices.ContainsFunc(d.Items[i].After, reachesCycle) {
			return true
		}
		marks[i] = cleared
		path = path[:len(path)-1]
		return false
	}
	for _, it := range d.Items {
		if reachesCycle(it.ID) {
			cycle := path[slices.Index(path, path[len(path)-1]):]
			return fault.Request(fault.Cycle, "that would make a cycle: %.400s; leave out one of those links", strings.Join(cycle, " after "))
		}
	}
	return nil
}

// UnknownItem returns the error for an unknown item id. The message lists the first few known ids.
func (d *Document) UnknownItem(id string) error {
	const named = 12
	if len(d.Items) == 0 {
		return fault.Request(fault.ItemMissing, "there is no item %.80q: the plan is empty", id).Try("add", "ID", "SUMMARY")
	}
	var known []string
	for _, it := range First(d.Items, named) {
		known = append(known, it.ID)
	}
	message := fmt.Sprintf("there is no item %.80q; the plan has %s", id, strings.Join(known, ", "))
	if more := len(d.Items) - len(known); more > 0 {
		return fault.Request(fault.ItemMissing, "%s and %d more", message, more).Try("status", "--full")
	}
	return fault.Request(fault.ItemMissing, "%s", message).Try("add", "ID", "SUMMARY")
}

// UnknownCheck returns the error for an unknown check id.
func UnknownCheck(id string) error {
	return fault.Request(fault.CheckMissing, "there is no check %.80q", id).Try("status", "--full")
}
