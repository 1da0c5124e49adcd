package repo

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"example.com/devstate.git/receipt"
)

// Edited returns the tracked files below dir that differ from HEAD, but for those in one folder.
func Edited(ctx context.Context, dir, except string) (paths []string, err error) {
	excluded := ":(exclude)" + except
	out, err := receipt.Git(ctx, dir, "", "status", "--porcelain", "-z", "--untracked-files=no", "--ignore-submodules=untracked", "--no-renames",
		"--", ".", excluded)
	if err != nil {
		return nil, err
	}
	for _, entry := range fields(out) {
		paths = append(paths, entry[len("XY "):])
	}
	out, err = receipt.Git(ctx, dir, "", "ls-files", "-z", "-v", "--stage", "--", ".", excluded)
	for _, entry := range fields(out) {
		head, name, _ := strings.Cut(entry, "\t")
		if hidesAnEdit(ctx, dir, name, strings.Fields(head)) {
			paths = append(paths, name)
		}
	}
	return paths, err
}

// hidesAnEdit looks at a file that git status does not, since it is marked assume-unchanged or skip-worktree.
// head has its tag, mode, id and stage in the index.
func hidesAnEdit(ctx context.Context, dir, name string, head []string) bool {
	tag, mode, id := head[0], head[1], head[2]
	if tag == "H" || !strings.HasPrefix(mode, "100") {
		return false
	}
	if _, err := os.Lstat(filepath.Join(dir, name)); err != nil {
		return !strings.EqualFold(tag, "S") // a sparse checkout leaves files out
	}
	now, err := receipt.Git(ctx, dir, "", "hash-object", "--", name)
	return err != nil || strings.TrimSpace(now) != id
}
