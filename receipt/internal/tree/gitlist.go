package tree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/lock"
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
	if err := g.listRepository(ctx, workTree{t.Root, top}, "", ""); err != nil {
		return nil, err
	}
	g.new.git.reusable = g.new.git.reusable && len(g.new.closed) == 0
	return g.new, nil
}

// gitPaths are the places that Git reports for a work tree.
type gitPaths struct{ common, index, exclude string }

func (w workTree) paths(ctx context.Context) (gitPaths, error) {
	out, err := w.git(ctx, "", "rev-parse", "--show-toplevel", "--git-common-dir", "--git-path", "index", "--git-path", "info/exclude")
	if err != nil {
		return gitPaths{}, err
	}
	lines := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
	if len(lines) != 4 || !lock.SameFile(lines[0], w.top) {
		return gitPaths{}, fmt.Errorf("git takes %q for the work tree of %s", lines[0], w.top)
	}
	for i, line := range lines {
		if !filepath.IsAbs(line) {
			lines[i] = filepath.Join(w.dir, line)
		}
	}
	return gitPaths{common: lines[1], index: lines[2], exclude: lines[3]}, nil
}

// listRepository adds the files of w, which lies at prefix. A work tree that shares the
// enclosing repository's common folder is another worktree, and adds nothing.
func (g gitLister) listRepository(ctx context.Context, w workTree, prefix, enclosingCommon string) error {
	paths, err := w.paths(ctx)
	if err != nil {
		return err
	}
	if info, err := os.Stat(filepath.Join(w.top, ".git")); err == nil && !info.IsDir() {
		g.watch(filepath.Join(w.top, ".git"))
	}
	if lock.SameFile(paths.common, enclosingCommon) {
		g.watch(filepath.Join(filepath.Dir(paths.index), "commondir"))
		return nil
	}
	settings, err := w.settings(ctx)
	if err != nil {
		return err
	}
	repo := repository{workTree: w, settings: sha256.Sum256([]byte(settings)), indexPath: paths.index}
	repo.index, _ = statPath(paths.index)
	repo.settled = g.settled(repo.index)
	args := []string{"ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"}
	for _, name := range cacheNames {
		args = append(args, "--exclude="+name)
	}
	out, err := w.git(ctx, "", args...)
	if err != nil {
		return err
	}
	repo.tracked = trackedDigest(out)
	g.new.git.repositories = append(g.new.git.repositories, repo)
	g.watch(paths.exclude)
	g.watchExcludesFile(w, settings)

	listed := g.namesByFolder(prefix, out)
	g.awaitOld()
	inner, err := g.survey(ctx, w, prefix, listed)
	if err != nil {
		return err
	}
	for _, dir := range inner {
		if abs := g.Abs(dir); HoldsRepository(abs) {
			err = g.listRepository(ctx, workTree{abs, abs}, dir+"/", paths.common)
		} else {
			// A submodule that is not checked out: Git lists nothing in it, whatever is there.
			err = g.walk(ctx, g.new, g.old, dir+"/", everything)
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
	for line := range splitNUL(out) {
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

// A finding is what one folder holds beside the files that Git listed.
type finding struct {
	folder
	err       error
	inner     []string // listed, but a folder: a submodule or a nested repository
	unlisted  []string // folders without a listed file
	suspects  []string // files that may have appeared after Git looked
	hasIgnore bool
	hasGit    bool
}

// survey reads each folder that Git does not ignore, empty ones too: a new file in any of
// them must be noticed without asking Git again. It returns the inner repositories.
func (g gitLister) survey(ctx context.Context, w workTree, prefix string, listed map[string]*[]string) (inner []string, err error) {
	for level := slices.Collect(maps.Keys(listed)); len(level) > 0; {
		findings := make([]finding, len(level))
		if err := parallel(ctx, len(level), func(i int) { findings[i] = g.examine(level[i], listed) }); err != nil {
			return nil, err
		}
		var questions []string
		for _, f := range findings {
			g.new.add(f.folder, f.err)
			inner = append(inner, f.inner...)
			for _, path := range slices.Concat(f.unlisted, f.suspects) {
				questions = append(questions, path[len(prefix):])
			}
			if f.hasIgnore {
				g.watch(g.Abs(f.path + ".gitignore"))
			}
			if f.hasGit && f.path != prefix {
				g.new.git.reusable = false // it may become a repository with no change that we watch
			}
		}
		ignored, err := w.ignored(ctx, questions)
		if err != nil {
			return nil, err
		}
		level = nil
		for _, f := range findings {
			for _, path := range f.unlisted {
				if !ignored[path[len(prefix):]] {
					level = append(level, path+"/")
				}
			}
			if slices.ContainsFunc(f.suspects, func(path string) bool { return !ignored[path[len(prefix):]] }) {
				g.new.git.reusable = false
			}
		}
	}
	return inner, nil
}

func (g gitLister) examine(dir string, listed map[string]*[]string) (f finding) {
	var names []string
	if known := listed[dir]; known != nil {
		slices.Sort(*known)
		names = slices.Compact(*known) // a file in conflict is listed once for each side
	}
	var found []fs.DirEntry
	if old := g.old.folder(dir); old != nil && old.onlyFiles && names != nil && g.untouched(old) {
		f.folder = *old // reading it again could find nothing that matters
	} else {
		f.folder, found, f.err = g.readFolder(dir)
	}
	f.entries = g.old.newEntries(dir, names)
	for _, d := range found {
		name := d.Name()
		for len(names) > 0 && names[0] < name {
			names = names[1:]
		}
		isListed := len(names) > 0 && names[0] == name
		f.hasIgnore = f.hasIgnore || isIgnoreFile(name)
		switch {
		case name == ".git":
			f.hasGit = true
		case !d.IsDir() && (isListed || f.settled && listed[dir] != nil || !isListable(d)):
		case listed[dir+name+"/"] != nil || g.private(dir+name):
		case isListed:
			f.inner = append(f.inner, dir+name)
		case isCacheName(name):
		case d.IsDir():
			f.unlisted = append(f.unlisted, dir+name)
		default:
			f.suspects = append(f.suspects, dir+name)
		}
	}
	return f
}
