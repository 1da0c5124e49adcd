package tree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt/git"
)

// A gitLister builds the default scope's listing, one repository at a time.
type gitLister struct {
	*Tree
	old, new *listing
	awaitOld func() // until it returns, old's entries are being written
}

func (t *Tree) listWithGit(ctx context.Context, top string, old *listing, awaitOld func()) (*listing, error) {
	g := gitLister{t, old, &listing{git: gitInputs{reusable: true}}, awaitOld}
	for dir := t.Root; dir != top; {
		dir = filepath.Dir(dir)
		g.watch(filepath.Join(dir, ".gitignore"))
	}
	if err := g.listRepository(ctx, git.Checkout{Dir: t.Root, Top: top}, "", ""); err != nil {
		return nil, err
	}
	g.new.git.reusable = g.new.git.reusable && len(g.new.closed) == 0
	return g.new, nil
}

// gitPaths are the places that Git reports for a work tree.
type gitPaths struct{ common, index, exclude string }

func pathsOf(ctx context.Context, w git.Checkout) (gitPaths, error) {
	out, err := w.Output(ctx, "", "rev-parse", "--show-toplevel", "--git-common-dir", "--git-path", "index", "--git-path", "info/exclude")
	if err != nil {
		return gitPaths{}, err
	}
	lines := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
	if len(lines) != 4 || !lock.SameFile(lines[0], w.Top) {
		return gitPaths{}, fmt.Errorf("git takes %q for the work tree of %s", lines[0], w.Top)
	}
	for i, line := range lines {
		if !filepath.IsAbs(line) {
			lines[i] = filepath.Join(w.Dir, line)
		}
	}
	return gitPaths{common: lines[1], index: lines[2], exclude: lines[3]}, nil
}

// listRepository adds the files of w, which lies at prefix. A work tree that shares the
// enclosing repository's common folder is another worktree, and adds nothing.
func (g gitLister) listRepository(ctx context.Context, w git.Checkout, prefix, enclosingCommon string) error {
	paths, err := pathsOf(ctx, w)
	if err != nil {
		return err
	}
	if info, err := os.Stat(filepath.Join(w.Top, ".git")); err == nil && !info.IsDir() {
		g.watch(filepath.Join(w.Top, ".git"))
	}
	if lock.SameFile(paths.common, enclosingCommon) {
		g.watch(filepath.Join(filepath.Dir(paths.index), "commondir"))
		return nil
	}
	settings, err := settingsOf(ctx, w)
	if err != nil {
		return err
	}
	repo := repository{Checkout: w, settings: settings.digest(), indexPath: paths.index}
	repo.index, _ = statPath(paths.index)
	repo.settled = g.settled(repo.index)
	args := []string{"ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"}
	for _, name := range cacheNames {
		args = append(args, "--exclude="+name)
	}
	out, err := w.Output(ctx, "", args...)
	if err != nil {
		return err
	}
	if !settings.mayBeOn("core.sparsecheckout") { // the ignore files above the project may be in the index alone
		repo.tracked = trackedDigest(out)
	}
	g.new.git.repositories = append(g.new.git.repositories, repo)
	g.watch(paths.exclude)
	g.watchExcludesFiles(w, settings)

	listed := g.namesByFolder(prefix, out)
	g.awaitOld()
	oracle := &ignoreOracle{Checkout: w}
	inner, err := surveyor{g, oracle, prefix, listed, settings.mayBeOn("core.ignorecase"), settings.mayBeOn("core.precomposeunicode")}.survey(ctx)
	oracle.close()
	if err != nil {
		return err
	}
	for _, dir := range inner {
		if abs := g.Abs(dir); git.HoldsRepository(abs) {
			err = g.listRepository(ctx, git.Checkout{Dir: abs, Top: abs}, dir+"/", paths.common)
		} else {
			// A submodule that is not checked out: Git lists nothing in it, whatever is there.
			err = g.walk(ctx, g.new, g.old, dir+"/", allButCaches)
		}
		if err != nil { // a scope that leaves this folder out can still be judged
			g.new.closed = append(g.new.closed, closedFolder{dir + "/", err})
		}
	}
	return context.Cause(ctx)
}

// namesByFolder sorts the output of ls-files into folders, and adds the folders above them.
func (g gitLister) namesByFolder(prefix, out string) map[string]*[]string {
	folders := map[string]*[]string{prefix: {}}
	lastDir, last := "", folders[prefix]
	for line := range git.Fields(out) {
		// After the tag; a nested repository comes with a slash.
		path := strings.TrimSuffix(line[2:], "/")
		if prefix != "" {
			path = prefix + path
		}
		if g.private(path) {
			continue
		}
		dir, name := splitPath(path)
		if dir != lastDir {
			for above := dir; folders[above] == nil; above, _ = splitPath(above[:len(above)-1]) {
				folders[above] = &[]string{}
			}
			lastDir, last = dir, folders[dir]
		}
		*last = append(*last, name)
	}
	return folders
}
