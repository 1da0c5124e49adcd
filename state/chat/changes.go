package chat

import (
	"context"
	"fmt"
	"sync"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/model"
)

// Changes are what has happened to the project since a session began.
type Changes struct {
	Branch string `json:"branch"`
	// Commits has the short hash and the subject of the newest commits that were made in this work tree.
	// CommitCount counts them all, and OtherCommits those that a pull or a merge has brought.
	Commits      []string `json:"commits"`
	CommitCount  int      `json:"commit_count"`
	OtherCommits int      `json:"other_commit_count"`
	// Paths are the first files that differ, and PathCount counts them all. It is nil if the files could not be compared.
	Paths     []string `json:"changed_paths"`
	PathCount *int     `json:"changed_count"`
	// Uncommitted are the first of those that HEAD does not have as they are, and UncommittedCount counts them all.
	// It is nil if Git cannot tell.
	Uncommitted      []string `json:"uncommitted_paths"`
	UncommittedCount *int     `json:"uncommitted_count"`
}

// ChangesSince compares the project with how it was at an opening. It returns nil if nothing is known of that.
func ChangesSince(ctx context.Context, look state.Look, root string, opening *model.Opening) *Changes {
	const namedCommits = 10
	if opening == nil || opening.Fingerprint == "" && opening.GitHead == "" {
		return nil
	}
	changes := &Changes{Commits: []string{}, Paths: []string{}, Uncommitted: []string{}}
	var asking sync.WaitGroup
	defer asking.Wait()
	asking.Go(func() {
		own, others := git.CommitsMadeHere(ctx, root, opening.GitHead, opening.At)
		changes.Branch = receipt.Mask(git.Branch(ctx, root))
		changes.CommitCount, changes.OtherCommits = len(own), others
		for _, commit := range model.First(own, namedCommits) {
			changes.Commits = append(changes.Commits, fmt.Sprintf("%.7s %s", commit.ID, model.NewCommit(commit).Subject))
		}
	})
	drift, err := look.Drift(ctx, opening.Receipt())
	if err != nil || !drift.IsNamed() {
		return changes
	}
	changes.PathCount = new(len(drift.Paths))
	changes.Paths = model.OrEmpty(receipt.MaskedPaths(drift.Paths))
	var uncommitted []string
	switch {
	case !opening.BeforeAgent: // the agent may have changed files before the opening
		uncommitted, err = git.Dirty(ctx, root, nil)
	case drift.Changed:
		uncommitted, err = git.Dirty(ctx, root, drift.Paths)
	}
	if err == nil {
		changes.UncommittedCount = new(len(uncommitted))
		changes.Uncommitted = model.OrEmpty(receipt.MaskedPaths(uncommitted))
	}
	return changes
}
