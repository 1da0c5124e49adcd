package tree

import (
	"context"
	"io/fs"
	"slices"
	"strings"
)

// While the tracked paths and the ignore rules stand, a name that has come is listed unless Git ignores it, and one
// that has gone adds nothing to a fingerprint. So a listing can be amended, and Git asked about the new names
// alone. Whatever is less plain than that has Git list the whole project again.

// A reading is a folder as it is now.
type reading struct {
	folder
	found []fs.DirEntry
}

// An amender brings a listing up to date with the folders whose names have changed.
type amender struct {
	*Tree
	listing *listing
	oracle  *ignoreOracle
	// amended take the place of the listing's folders of the same path, once all has gone well.
	amended []folder
}

// amend reports whether it could. Otherwise it leaves the listing's names as they were.
func (t *Tree) amend(ctx context.Context, l *listing, changed []reading) bool {
	if len(changed) == 0 {
		return true
	}
	top := l.git.repositories[0]
	if top.tracked == (digest{}) { // some ignore files may be in the index alone
		return false
	}
	a := amender{Tree: t, listing: l, oracle: &ignoreOracle{Checkout: top.Checkout}}
	defer a.oracle.close()
	for level := changed; len(level) > 0; {
		var ok bool
		level, ok = a.amendLevel(ctx, level)
		if !ok {
			return false
		}
	}
	var added []folder
	for _, f := range a.amended {
		if known := l.folder(f.path); known != nil {
			*known = f
		} else {
			added = append(added, f)
		}
	}
	l.folders = append(l.folders, added...)
	l.sort()
	l.dirty = true
	return true
}

// amendLevel returns the new folders that it has found.
func (a *amender) amendLevel(ctx context.Context, level []reading) (below []reading, ok bool) {
	newcomers := make([][]fs.DirEntry, len(level))
	var questions []string
	for i, r := range level {
		newcomers[i], ok = a.newcomers(r)
		if !ok {
			return nil, false
		}
		for _, d := range newcomers[i] {
			questions = append(questions, r.path+d.Name())
		}
	}
	ignored, err := a.oracle.ignored(ctx, questions)
	if err != nil {
		return nil, false
	}
	for i, r := range level {
		var names []string
		for _, d := range newcomers[i] {
			switch path := r.path + d.Name(); {
			case ignored[path]:
			case d.IsDir():
				inner, found, err := a.readFolder(path + "/")
				if err != nil {
					return nil, false
				}
				below = append(below, reading{inner, found})
			default:
				names = append(names, d.Name())
			}
		}
		a.amended = append(a.amended, a.withNames(r.folder, names))
	}
	return below, true
}

func (a *amender) withNames(f folder, names []string) folder {
	if known := a.listing.folder(f.path); known != nil {
		for _, e := range known.entries {
			names = append(names, e.name)
		}
	}
	slices.Sort(names)
	f.entries = a.listing.newEntries(f.path, names)
	return f
}

// newcomers returns what a folder holds that the listing lacks, and that Git would list unless it ignores it.
func (a *amender) newcomers(r reading) (newcomers []fs.DirEntry, ok bool) {
	if a.isInInnerRepository(r.path) {
		return nil, false
	}
	known := a.listing.folder(r.path)
	inCache := slices.ContainsFunc(strings.Split(r.path, "/"), isCacheName)
	for _, d := range r.found {
		name, path := d.Name(), r.path+d.Name()
		listed, isFolder := known.entry(name), a.listing.folder(path+"/") != nil
		switch {
		case name == ".git" && r.path == "", a.private(path):
		case strings.EqualFold(name, ".git"), isIgnoreFile(name) && !a.isWatched(r.path):
			return nil, false
		case listed != nil && d.IsDir() && !isFolder, isFolder && !d.IsDir():
			return nil, false // a file and a folder have changed places
		case listed != nil || isFolder || inCache || isCacheName(name) || !isListable(d):
		case isDecomposed(name):
			return nil, false // Git may spell it in another way
		default:
			newcomers = append(newcomers, d)
		}
	}
	return newcomers, !a.differOnlyInCase(r.path, newcomers)
}

// isInInnerRepository goes by Git's listing a submodule or a nested repository as one name.
func (a *amender) isInInnerRepository(dir string) bool {
	for dir != "" {
		var name string
		dir, name = splitPath(dir[:len(dir)-1])
		if a.listing.folder(dir).entry(name) != nil {
			return true
		}
	}
	return false
}

func (a *amender) isWatched(dir string) bool {
	path := a.Abs(dir + ".gitignore")
	return slices.ContainsFunc(a.listing.git.ignoreFiles, func(w watchedFile) bool { return w.path == path })
}

// differOnlyInCase reports a new name that Git, or the disk, may take for a known one.
func (a *amender) differOnlyInCase(dir string, newcomers []fs.DirEntry) bool {
	folded := map[string]bool{}
	for _, d := range newcomers {
		folded[strings.ToLower(d.Name())] = true
	}
	isNew := func(name string) bool { return folded[strings.ToLower(name)] }
	known := a.listing.folder(dir)
	if len(folded) == 0 || slices.ContainsFunc(cacheNames, isNew) {
		return len(folded) > 0
	}
	return known != nil && (slices.ContainsFunc(known.entries, func(e entry) bool { return isNew(e.name) }) ||
		slices.ContainsFunc(a.listing.foldersIn(dir), isNew))
}
