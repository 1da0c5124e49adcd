package repo

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt"
)

// A Worktree is one checkout of a repository, as Git remembers it. It may be gone.
type Worktree struct {
	// Top is its own folder, and Project that of the caller's project in it.
	Top, Project string
	// Branch is empty if HEAD is detached.
	Branch string
}

// Worktrees lists those of the repository around a project, the project's own first. Outside Git, and
// with an error, that is the only one.
func Worktrees(ctx context.Context, project string) ([]Worktree, error) {
	folder := filepath.FromSlash(Folder(project))
	if folder == "" {
		return []Worktree{{Top: project, Project: project}}, nil
	}
	own := Worktree{Top: filepath.Clean(strings.TrimSuffix(project, string(filepath.Separator)+folder)), Project: project}
	out, err := receipt.Git(ctx, project, "", "worktree", "list", "--porcelain")
	listed := parseWorktrees(out, folder)
	position := slices.IndexFunc(listed, func(w Worktree) bool { return lock.SameFile(w.Top, own.Top) })
	// For a submodule, Git names its own folder in place of the main work tree, which comes first.
	if position < 0 && len(listed) > 0 && !receipt.HoldsRepository(listed[0].Top) {
		position = 0
	}
	if position >= 0 { // Git has lost track of one that was moved by hand
		own.Branch = listed[position].Branch
		listed = slices.Delete(listed, position, position+1)
	}
	return slices.Insert(listed, 0, own), err
}

func parseWorktrees(out, folder string) (worktrees []Worktree) {
	for line := range strings.Lines(out) {
		key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		last := len(worktrees) - 1
		switch {
		case key == "worktree":
			top := filepath.FromSlash(value)
			worktrees = append(worktrees, Worktree{Top: top, Project: filepath.Join(top, folder)})
		case key == "branch" && last >= 0:
			worktrees[last].Branch = strings.TrimPrefix(value, "refs/heads/")
		case key == "bare" && last >= 0:
			worktrees = worktrees[:last]
		}
	}
	return worktrees
}
