package tree

import (
	"context"
	"path/filepath"
	"slices"

	"example.com/devstate.git/receipt/git"
)

// repositoryTop returns the top of the repository whose list is the project's, or "" if
// there is none or it ignores the project.
func (t *Tree) repositoryTop(ctx context.Context) (string, error) {
	top := git.Top(t.Root)
	if top == "" || top == t.Root {
		return top, nil
	}
	// Asking about a made-up file covers both "project/" and "project/*".
	const probe = "devstate-probe"
	oracle := ignoreOracle{Checkout: git.Checkout{Dir: t.Root, Top: top}}
	defer oracle.close()
	ignored, err := oracle.ignored(ctx, []string{probe})
	if err != nil || ignored[probe] {
		return "", err
	}
	return top, nil
}

// Tracked lists the files below folder that are in Git's index.
func (t *Tree) Tracked(ctx context.Context, folder string) (paths []string, inGit bool, err error) {
	top, err := t.repositoryTop(ctx)
	if top == "" {
		return nil, false, err
	}
	out, err := git.Checkout{Dir: t.Root, Top: top}.Output(ctx, "", "ls-files", "-z", "--", folder)
	return slices.Collect(git.Fields(out)), true, err
}

// Untracked returns those of the paths that no repository has in its index, be it the project's or
// one inside it.
func (t *Tree) Untracked(ctx context.Context, paths []string) (untracked []string, err error) {
	tracked, listed := map[string]bool{}, map[string]bool{"": true}
	for _, path := range paths {
		top := git.Top(filepath.Dir(t.Abs(path)))
		if !listed[top] {
			listed[top] = true
			out, err := git.Checkout{Dir: top, Top: top}.Output(ctx, "", "ls-files", "-z")
			if err != nil {
				return nil, err
			}
			for name := range git.Fields(out) {
				tracked[foldCase(filepath.Join(top, name))] = true
			}
		}
		if !tracked[foldCase(t.Abs(path))] {
			untracked = append(untracked, path)
		}
	}
	return untracked, nil
}
