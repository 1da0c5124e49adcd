package state

import (
	"context"
	"errors"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/internal/repo"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// A Commit is one that was made while an item was active.
type Commit struct {
	// ID is its hash: after a rebase, the new one.
	ID      string `json:"commit"`
	Subject string `json:"subject"`
	// InHead is false if it was squashed or dropped, or is on another branch.
	InHead bool `json:"in_head"`
}

// recordCommits is the last step of a write that may change the active item. The one that was active gets
// the commits of its time.
func recordCommits(ctx context.Context, t *store.Transaction) {
	root := t.Base.Place.Project().Root
	if t.ActiveItem == t.Base.ActiveItem || !t.Base.Place.Native() || repo.Folder(root) == "" {
		return
	}
	reflog := repo.ReadReflog(ctx, root)
	bookmark, known := t.Base.ActiveSince()
	if before := t.Items.Find(t.Base.ActiveItem); before != nil && known {
		before.KeepCommits(reflog.AddCommits(before.Commits, bookmark))
	}
	t.Bookmark = nil
	if t.ActiveItem != "" {
		t.Bookmark = reflog.End(t.Event.At)
	}
}

// commitsOfItems adds those that the active item has gained so far.
func commitsOfItems(d *model.Document, git gitAnswers) map[string][]Commit {
	byItem := map[string][]Commit{}
	bookmark, known := d.ActiveSince()
	for _, it := range d.Items {
		if it.ID == d.ActiveItem && known {
			it.KeepCommits(git.reflog().AddCommits(it.Commits, bookmark))
		}
		for _, recorded := range it.Commits {
			byItem[it.ID] = append(byItem[it.ID], presentForm(recorded, git.history()))
		}
	}
	return byItem
}

func presentForm(recorded model.Commit, history []model.Commit) Commit {
	position := recorded.PositionIn(history)
	if position < 0 {
		return Commit{ID: recorded.ID, Subject: recorded.Subject}
	}
	return Commit{ID: history[position].ID, Subject: recorded.Subject, InHead: true}
}

// testedUncommitted returns the files that these checks last ran on as they are now, and that are not as a
// commit has them.
func (j *judge) testedUncommitted(ctx context.Context, checks []Check, commit string) ([]string, error) {
	var tested []string
	for _, check := range checks {
		for _, position := range check.duty.OpenTracks {
			facts := check.standing.Facts[position]
			if !check.Counts || facts.Drift == nil || isUnnamed(facts.Drift) {
				continue
			}
			paths, err := j.files.Uncommitted(ctx, facts.Receipt, j.hiding(facts.Receipt), commit)
			if err != nil {
				return nil, err
			}
			for _, path := range paths {
				if _, hasChanged := slices.BinarySearch(facts.Drift.Paths, path); !hasChanged {
					tested = append(tested, path)
				}
			}
			tested = model.SortedSet(tested)
		}
	}
	return tested, nil
}

// addCommits tells a report how its work stands in Git.
func (r *Report) addCommits(ctx context.Context, d *model.Document, git gitAnswers) {
	r.Commits = commitsOfItems(d, git)
	r.Uncommitted = []string{}
	if !git.inGit {
		return
	}
	head, err := git.head()
	var paths []string
	if err == nil || errors.Is(err, repo.ErrNoCommit) {
		paths, err = r.judge.testedUncommitted(ctx, r.Checks, head)
	}
	if err != nil {
		r.UncommittedProblem = receipt.Mask(err.Error())
	}
	r.UncommittedCount = len(paths)
	r.Uncommitted = orEmpty(shownPaths(paths))
}
