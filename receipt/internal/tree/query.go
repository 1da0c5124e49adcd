package tree

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"time"
)

// This file has the questions about a scope that a run asks besides its fingerprint.

// Touched returns the files in scope that were written since the scan before.
//
// A new ctime alone comes of chmod or a hard link. It also comes of moving a file away and back,
// but then its folder has changed too.
func (t *Tree) Touched(ctx context.Context, scope Scope) ([]string, error) {
	if t.isUndisturbed(ctx, scope) {
		return nil, nil
	}
	parts, err := t.selectParts(ctx, scope)
	var paths []string
	for _, p := range parts {
		for _, e := range p.entries {
			if e.movedIn == t.scan && (!e.onlyCtimeMoved || t.mayHaveBeenMoved(p.path, e)) {
				paths = append(paths, p.path+e.name)
			}
		}
	}
	slices.Sort(paths)
	return paths, err
}

// mayHaveBeenMoved relies on a rename changing the folder no earlier than the file.
func (t *Tree) mayHaveBeenMoved(dir string, e *entry) bool {
	const clockTick = int64(time.Millisecond)
	parent, err := statPath(t.Abs(dir))
	return err != nil || e.stamp.ctime == 0 || parent.mtime >= e.stamp.ctime-clockTick
}

// Named returns the files in scope that have one of these names.
func (t *Tree) Named(ctx context.Context, scope Scope, names ...string) (paths []string) {
	if len(names) == 0 {
		return nil
	}
	parts, _ := t.selectParts(ctx, scope, names...)
	for _, p := range parts {
		for _, e := range p.entries {
			paths = append(paths, p.path+e.name)
		}
	}
	return paths
}

// Lists reports whether a file exists, and Git lists it or one of the globs adds it.
func (t *Tree) Lists(ctx context.Context, also []string, path string) bool {
	dir, name := splitPath(path)
	return slices.ContainsFunc(t.sources(Scope{Also: also}), func(src source) bool {
		l, err := t.current(ctx, src)
		e := l.folder(dir).entry(name)
		return err == nil && e != nil && e.kind != absent
	})
}

// FilesIn returns the project's files below a folder, by folder and then by name.
func (t *Tree) FilesIn(ctx context.Context, dir string) (paths []string, err error) {
	l, err := t.current(ctx, source{})
	if err != nil {
		return nil, err
	}
	for _, f := range l.folders {
		if dir != "." && !within(f.path, dir) {
			continue
		}
		for _, e := range f.entries {
			if e.kind != absent {
				paths = append(paths, f.path+e.name)
			}
		}
	}
	return paths, nil
}

// Sees reports whether a change in a folder, which ends in a slash, could be noticed by a scope.
// It says no of one that Git ignores, or in which Git ignores everything.
func (t *Tree) Sees(ctx context.Context, scope Scope, dir string) bool {
	isPlaceholder := func(name string) bool { return isIgnoreFile(name) || name == ".gitkeep" || name == ".keep" }
	for _, src := range t.sources(scope) {
		l, err := t.current(ctx, src)
		if err != nil {
			return true // the scope then has no fingerprint at all
		}
		for _, f := range l.folders {
			isReal := func(e entry) bool { return e.kind != absent && !isPlaceholder(e.name) }
			if strings.HasPrefix(foldCase(f.path), foldCase(dir)) && slices.ContainsFunc(f.entries, isReal) {
				return true
			}
		}
		if l.folder(dir) != nil && t.holdsOnly(dir, isPlaceholder) {
			return true
		}
	}
	return false
}

func (t *Tree) holdsOnly(dir string, allowed func(name string) bool) bool {
	_, found, _ := t.readFolder(dir)
	return !slices.ContainsFunc(found, func(d fs.DirEntry) bool { return !d.IsDir() && !allowed(d.Name()) })
}

// TouchedSince returns the files of a snapshot that have been written or moved since, whatever their mtime says.
func (t *Tree) TouchedSince(s *Snapshot, since time.Time) (paths []string) {
	for _, p := range s.parts {
		for _, e := range p.entries {
			now := e.stamp
			if e.seenIn != t.scan || !e.settled || e.kind == link { // otherwise this scan has just taken the same stamp
				now, _ = statPath(t.Abs(p.path + e.name))
			}
			if now.ctime >= since.UnixNano() {
				paths = append(paths, p.path+e.name)
			}
		}
	}
	return paths
}

// Matches reports whether one of the globs selects a path.
func Matches(globs []string, path string) bool {
	return slices.ContainsFunc(compileGlobs(globs), func(g glob) bool { return g.match(path) })
}
