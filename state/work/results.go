package work

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state/model"
)

// followedFor is how long a failure is looked for on other branches than its own.
const followedFor = 30 * 24 * time.Hour

// A Result is the ledger entry that decides a check on the present branch.
type Result struct {
	model.Mark
	// Session has the entry. It may be the session whose work this is.
	Session string
	// IsOwed means that the check counts for the work, whether or not the session has run it.
	IsOwed bool
	// FailsOn are the branches whose failures of the check are here.
	FailsOn []string
}

// Results returns a result for each check that any ledger knows and that bears on this branch, by its subject.
// A nil work has none.
func (w *Work) Results(ctx context.Context) map[string]Result {
	if w == nil {
		return nil
	}
	bySubject := map[string][]Result{}
	add := func(session string, marks []model.Mark) {
		for _, mark := range marks {
			bySubject[mark.Subject] = append(bySubject[mark.Subject], Result{Mark: mark, Session: session})
		}
	}
	for _, c := range w.chats {
		if c.ID != w.ownID {
			add(c.ID, c.Marks)
		}
	}
	add(w.ownID, w.own.Marks())

	results := map[string]Result{}
	for subject, past := range bySubject {
		slices.SortStableFunc(past, func(a, b Result) int { return a.At.Compare(b.At) })
		if result := w.sumUp(ctx, past); result.Session != "" {
			results[subject] = result
		}
	}
	return results
}

// sumUp picks among one check's entries, which are oldest first: the last failure that is still here, or else
// the last entry of this branch or of this work.
func (w *Work) sumUp(ctx context.Context, past []Result) (last Result) {
	var failure Result
	var failsOn, ownBranches []string
	lasts := false
	for i, each := range past {
		isOfWork := each.Session == w.ownID || w.members[each.Session]
		lasts = lasts || isOfWork && each.Lasts
		if each.Session == w.ownID {
			ownBranches = append(ownBranches, each.Branch)
		}
		switch {
		case each.Fails && w.isStillHere(ctx, each, past[i+1:]):
			failure = each
			failsOn = append(failsOn, each.Branch)
		case each.Fails:
		case each.Branch == w.branch || isOfWork || slices.Contains(ownBranches, each.Branch):
			last = each
		}
	}
	if failsOn != nil {
		failure.IsOwed, failure.FailsOn = true, failsOn
		return failure
	}
	last.IsOwed = lasts && !last.IsSettled
	return last
}

// isStillHere reports whether a failure applies to the present files, and no later entry has superseded it.
func (w *Work) isStillHere(ctx context.Context, failure Result, later []Result) bool {
	if slices.ContainsFunc(later, func(each Result) bool { return each.Branch == failure.Branch }) {
		return false
	}
	isOwnBranch := failure.Branch == w.branch
	if !isOwnBranch && w.project.Store.Now().Sub(failure.At) > followedFor {
		return false
	}
	hasMovedOn := false
	for _, each := range later {
		if slices.Contains(each.Replaces, failure.Branch) {
			if each.Branch == w.branch || w.hasChangesOf(ctx, each) {
				return false
			}
			hasMovedOn = true
		}
	}
	return isOwnBranch && !hasMovedOn || w.hasChangesOf(ctx, failure)
}

// Entry returns a result's whole entry, or nil if its session has changed meanwhile.
func (w *Work) Entry(result Result) *model.Entry {
	d := w.own
	if result.Session != w.ownID {
		d = w.Document(result.Session)
	}
	return d.Ledger.Find(model.Entry{Mark: result.Mark}.Key())
}

// hasChangesOf reports whether the files here have the changes on which an entry's run was made. Where Git cannot
// say, a failure is taken to be here, and a pass is not.
func (w *Work) hasChangesOf(ctx context.Context, result Result) bool {
	entry := w.Entry(result)
	if entry == nil {
		return result.Fails
	}
	key := fmt.Sprint(entry.GitHead, entry.Uncommitted, entry.OnBase, result.Fails)
	has, isKnown := w.reached[key]
	if !isKnown {
		var err error
		if has, err = w.compare(ctx, entry); err != nil {
			has = result.Fails
		}
		w.reached[key] = has
	}
	return has
}

func (x *Index) compare(ctx context.Context, entry *model.Entry) (hasItsChanges bool, _ error) {
	root := x.project.Dir()
	base := git.MergeBase(ctx, root, entry.GitHead)
	switch {
	case base == "":
		return false, git.ErrNoCommit
	case base == entry.GitHead && (!entry.OnBase || entry.Uncommitted == nil):
		return true, nil
	}
	// Its uncommitted files count if they have been changed here too, however.
	committedHere, hereErr := git.Differing(ctx, root, base, "HEAD")
	dirty, dirtyErr := x.dirty()
	isChangedHere := func(path string) bool { return slices.Contains(committedHere, path) || slices.Contains(dirty, path) }
	// Its commits may have come by a squash or a cherry-pick. A file of theirs is then as they left it.
	committedThere, thereErr := git.Differing(ctx, root, base, entry.GitHead)
	differing, differingErr := git.Differing(ctx, root, entry.GitHead, "HEAD")
	isAlike := func(path string) bool { return !slices.Contains(differing, path) }
	return slices.ContainsFunc(entry.Uncommitted, isChangedHere) || slices.ContainsFunc(committedThere, isAlike), cmp.Or(hereErr, dirtyErr, thereErr, differingErr)
}
