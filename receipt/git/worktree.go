package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/lock"
)

// A Worktree is one checkout of a repository, as Git remembers it. It may be gone.
type Worktree struct {
	// Top is the worktree's folder. Project is the folder in it that corresponds to the caller's project.
	Top, Project string
	// Branch is empty if HEAD is detached.
	Branch string
}

// Worktrees lists the worktrees of the repository around a project, with the project's own first.
// Outside Git, and if there is an error, the project's own is the only one.
func Worktrees(ctx context.Context, project string) ([]Worktree, error) {
	folder := filepath.FromSlash(Folder(project))
	if folder == "" {
		return []Worktree{{Top: project, Project: project}}, nil
	}
	own := Worktree{Top: filepath.Clean(strings.TrimSuffix(project, string(filepath.Separator)+folder)), Project: project}
	out, err := run(ctx, project, "", "worktree", "list", "--porcelain")
	listed := parseWorktrees(out, folder)
	position := slices.IndexFunc(listed, func(w Worktree) bool { return lock.SameFile(w.Top, own.Top) })
	// The main worktree comes first. For a submodule, Git gives the path of its Git folder there instead.
	if position < 0 && len(listed) > 0 && !HoldsRepository(listed[0].Top) {
		position = 0
	}
	if position >= 0 { // a worktree that was moved by hand is not in the list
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

// LinkedTo returns the top of the main worktree, if top is that of a linked one. It is "" for a main worktree, a
// submodule, and a worktree of a bare repository. Hooks ask this often, so it reads Git's files and starts nothing.
func LinkedTo(top string) string {
	if own, common := foldersOf(top); own != common && filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	return ""
}
