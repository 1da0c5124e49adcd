package state

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/repo"
	"example.com/devstate.git/state/model"
)

// A checkout is the project as one of the repository's worktrees has it.
type checkout struct {
	project *Project
	// name is the worktree's folder, as seen from the folder that holds the caller's own, if it lies in that.
	name   string
	branch string
	isOwn  bool
}

// worktrees returns those that can be read, the project's own first, and a warning for each of the others.
func (p *Project) worktrees(ctx context.Context) (checkouts []checkout, problems []fault.Diagnostic) {
	listed, err := repo.Worktrees(ctx, p.Dir())
	if err != nil {
		problems = append(problems, fault.Warning(fault.WorktreeUnread, "the other worktrees cannot be listed: %s", receipt.Mask(err.Error())))
	}
	around := place.Project{Root: filepath.Dir(listed[0].Top)}
	for i, w := range listed {
		root := place.RealPath(w.Project)
		c := checkout{
			project: &Project{place: place.Project{Root: root, WorkDir: root}, store: p.store},
			name:    receipt.Mask(around.Relative(w.Top)), branch: receipt.Mask(w.Branch), isOwn: i == 0,
		}
		_, err := os.ReadDir(c.project.place.SessionsDir())
		switch {
		case !place.IsFolder(w.Top):
			problems = append(problems, fault.Warning(fault.WorktreeUnread, "the worktree %s is missing; if it is gone for good: git worktree prune", c.name))
		case err != nil && !place.IsMissing(err):
			problems = append(problems, fault.Warning(fault.WorktreeUnread, "the sessions of the worktree %s cannot be read: %v", c.name, err))
		default:
			checkouts = append(checkouts, c)
		}
	}
	return checkouts, problems
}

// gitAnswers are what the reports of one worktree's sessions ask of Git. Each is asked at most once.
type gitAnswers struct {
	inGit   bool
	head    func() (string, error)
	reflog  func() repo.Reflog
	history func() []model.Commit
}

func askGitWhenNeeded(ctx context.Context, root string) gitAnswers {
	return gitAnswers{
		inGit:   repo.Folder(root) != "",
		head:    sync.OnceValues(func() (string, error) { return repo.Commit(ctx, root, "HEAD") }),
		reflog:  sync.OnceValue(func() repo.Reflog { return repo.ReadReflog(ctx, root) }),
		history: sync.OnceValue(func() []model.Commit { return repo.History(ctx, root) }),
	}
}
