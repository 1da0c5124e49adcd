package tree

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
)

// GitStatus returns the files of the project that Git takes to differ from HEAD, new ones included. It
// runs the repository's filters, so it is not for hooks.
func GitStatus(ctx context.Context, root string) (paths []string, err error) {
	top := nearestTop(root)
	if top == "" {
		return nil, errors.New("the project is in no Git repository")
	}
	out, err := workTree{root, top}.git(ctx, "", "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--", ".")
	folder, _ := filepath.Rel(top, root)
	for entry := range splitNUL(out) {
		paths = append(paths, strings.TrimPrefix(entry[len("XY "):], filepath.ToSlash(folder)+"/"))
	}
	return paths, err
}
