package receipt

import (
	"context"
	"time"

	"example.com/devstate.git/receipt/internal/tree"
)

// HoldsRepository reports whether dir is the top of a Git work tree. An empty .git is none.
func HoldsRepository(dir string) bool { return tree.HoldsRepository(dir) }

// Git runs a Git command that only reads, in the repository around dir, and returns its output. No variable
// can point it at another repository, and it takes no lock.
func Git(ctx context.Context, dir, stdin string, args ...string) (string, error) {
	return tree.Git(ctx, dir, stdin, args...)
}

// Tracked lists what Git tracks below a folder of the project at root. inGit is false if the
// project's files are not listed by Git.
func Tracked(ctx context.Context, root, folder string) (paths []string, inGit bool, err error) {
	return tree.New(tree.Options{Root: root, Now: time.Now}).Tracked(ctx, folder)
}
