package review

import (
	"context"
	"os"
	"path/filepath"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/place"
)

// A checkout is the project as one of the repository's worktrees has it.
type checkout struct {
	project *state.Project
	// name is the worktree's folder. It is relative to the parent of the caller's own worktree, if it lies below that.
	name   string
	branch string
	isOwn  bool
}

// worktrees returns the worktrees that can be read, with the project's own first, and a warning for each of the others.
func worktrees(ctx context.Context, p *state.Project) (checkouts []checkout, problems []fault.Diagnostic) {
	listed, err := git.Worktrees(ctx, p.Dir())
	if err != nil {
		problems = append(problems, fault.Warning(fault.WorktreeUnread, "the other worktrees cannot be listed: %s", receipt.Mask(err.Error())))
	}
	around := place.Project{Root: filepath.Dir(listed[0].Top)}
	for i, w := range listed {
		root := place.RealPath(w.Project)
		c := checkout{
			project: state.ProjectAt(place.ProjectAt(root, root), p.Store),
			name:    receipt.Mask(around.Relative(w.Top)), branch: receipt.Mask(w.Branch), isOwn: i == 0,
		}
		_, err := os.ReadDir(c.project.Place.SessionsDirs()[0])
		switch {
		case !place.IsFolder(w.Top):
			problems = append(problems, fault.Warning(fault.WorktreeUnread, "the worktree %s is missing; if it is gone for good: git worktree prune", c.name))
		case err != nil && !place.IsMissing(err):
			problems = append(problems, fault.Warning(fault.WorktreeUnread, "the sessions of the worktree %s cannot be read: %v", c.name, err))
		default:
			checkouts = append(checkouts, c)
		}
	}
	for _, gone := range p.GoneWorktrees(ctx) {
		checkouts = append(checkouts, checkout{project: gone, name: receipt.Mask(around.Relative(gone.Dir())) + " (removed)"})
	}
	return checkouts, problems
}
