package review

import (
	"context"
	"errors"
	"slices"
	"sync"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// A Commit is a commit that was made while an item was active.
type Commit struct {
	// ID is the commit's hash. After a rebase, it is the new hash.
	ID      string `json:"commit"`
	Subject string `json:"subject"`
	// InHead is false if the commit was squashed or dropped, or is on another branch.
	InHead bool `json:"in_head"`
}

// gitAnswers are what the reports of one worktree's sessions ask of Git. Each question is asked at most once.
type gitAnswers struct {
	inGit   bool
	head    func() (string, error)
	reflog  func() []git.Move
	history func() []model.Commit
}

func askGitWhenNeeded(ctx context.Context, root string) gitAnswers {
	return gitAnswers{
		inGit:  git.Folder(root) != "",
		head:   sync.OnceValues(func() (string, error) { return git.Resolve(ctx, root, "HEAD^{commit}") }),
		reflog: sync.OnceValue(func() []git.Move { return git.Reflog(ctx, root) }),
		history: sync.OnceValue(func() (commits []model.Commit) {
			for _, commit := range git.History(ctx, root) {
				commits = append(commits, model.NewCommit(commit))
			}
			return commits
		}),
	}
}

// commitsOfItems returns each item's commits, including those that the active item has gained so far.
func commitsOfItems(d *model.Document, answers gitAnswers) map[string][]Commit {
	byItem := map[string][]Commit{}
	bookmark, known := d.ActiveSince()
	for _, it := range d.Items {
		if it.ID == d.ActiveItem && known {
			it.AddCommits(answers.reflog(), bookmark)
		}
		for _, recorded := range it.Commits {
			commit := Commit{ID: recorded.ID, Subject: recorded.Subject}
			if position := recorded.PositionIn(answers.history()); position >= 0 {
				commit.ID = answers.history()[position].ID
				commit.InHead = true
			}
			byItem[it.ID] = append(byItem[it.ID], commit)
		}
	}
	return byItem
}

// testedUncommitted returns the files that differ from a commit, and that these checks last ran on as they are now.
func testedUncommitted(ctx context.Context, look state.Look, checks []judge.Check, commit string) ([]string, error) {
	var tested []string
	for _, check := range checks {
		for _, position := range check.Ruling.Duty.OpenTracks {
			facts := check.Ruling.Facts[position]
			if !check.Counts || facts.Drift == nil || !facts.Drift.IsNamed() {
				continue
			}
			paths, err := look.Files.Uncommitted(ctx, facts.Receipt, look.Hiding(facts.Receipt), commit)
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

// addCommits adds the items' commits and the tested but uncommitted files to a report.
func (r *Report) addCommits(ctx context.Context, reading *judge.Reading, answers gitAnswers) {
	r.Commits = commitsOfItems(reading.Loaded.Document, answers)
	r.Uncommitted = []string{}
	if !answers.inGit {
		return
	}
	head, err := answers.head()
	var paths []string
	if err == nil || errors.Is(err, git.ErrNoCommit) {
		paths, err = testedUncommitted(ctx, reading.Judge.Look, r.Checks, head)
	}
	if err != nil {
		r.UncommittedProblem = receipt.Mask(err.Error())
	}
	r.UncommittedCount = len(paths)
	r.Uncommitted = model.OrEmpty(receipt.MaskedPaths(paths))
}
