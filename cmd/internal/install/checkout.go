package install

import (
	"context"
	"path/filepath"
	"strings"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt"
)

// A checkout is where a project lies in Git. Hosts look for settings above it, and in the main worktree.
type checkout struct {
	// top is that of the project's own worktree, and main that of the main one. Outside Git both are the project.
	project, top, main string
}

func findCheckout(ctx context.Context, project string) checkout {
	top := project
	for !receipt.HoldsRepository(top) {
		if top == filepath.Dir(top) {
			return checkout{project: project, top: project, main: project}
		}
		top = filepath.Dir(top)
	}
	found := checkout{project: project, top: top, main: top}
	out, _ := receipt.Git(ctx, top, "", "rev-parse", "--git-common-dir")
	common := filepath.FromSlash(strings.TrimSuffix(out, "\n"))
	// A submodule's and a bare repository's have another name, and no main worktree around them.
	if filepath.IsAbs(common) && filepath.Base(common) == ".git" && !lock.SameFile(filepath.Dir(common), top) {
		found.main = filepath.Dir(common)
	}
	return found
}

func (c checkout) isLinked() bool { return c.main != c.top }

// inMain returns the same path in the main worktree.
func (c checkout) inMain(path string) string {
	name, _ := filepath.Rel(c.top, path)
	return filepath.Join(c.main, name)
}
