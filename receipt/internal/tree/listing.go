package tree

import (
	"crypto/sha256"
	"io/fs"
	"slices"
	"strings"
)

type digest = [sha256.Size]byte

// A source is where a listing's paths come from. The zero source is the default scope.
type source struct {
	glob string // files that match, whether or not Git ignores them
	path string // one file, or all below one folder
	// withCaches takes the path to the bottom. A glob decides that for itself.
	withCaches bool
}

// A stamp is what the file system says of a path. The zero stamp is an absent path.
type stamp struct {
	size, mtime, ctime int64
	inode              uint64
	mode               fs.FileMode
}

// A kind is the part of an entry's mode that a fingerprint covers.
type kind byte

const (
	absent     kind = 0
	regular    kind = 'f'
	executable kind = 'x'
	link       kind = 'l'
	special    kind = 's' // a pipe, socket or device, never opened
	unreadable kind = '!'
)

type entry struct {
	name    string
	stamp   stamp
	sum     digest
	seenIn  uint16 // the scan in which the stamp was last taken
	movedIn uint16 // the scan in which the stamp was last seen to change
	// onlyCtimeMoved says of that change that it may have been one of metadata alone.
	onlyCtimeMoved bool
	kind           kind
	hashed         bool // sum is of the bytes behind stamp
	settled        bool // any later write will change stamp
}

type folder struct {
	path    string // ends in a slash, but for the project itself, which is ""
	entries []entry
	// The rest tells whether Git would list the same entries again.
	stamp   stamp
	settled bool
	names   digest
	// onlyFiles means that it holds no folder or link, and nothing that steers Git.
	onlyFiles bool
}

type listing struct {
	folders []folder // by path, their entries by name
	git     gitInputs
	closed  []closedFolder
	// unreadBytes are those of the files whose hash was unknown when they were statted in this scan.
	unreadBytes int64
	// disturbedIn is the last scan in which a name, a stamp or a hash may have changed.
	disturbedIn uint16
	scan        uint16
	dirty       bool
	err         error
}

// A closedFolder could not be listed, so no scope that reaches into it has a fingerprint.
type closedFolder struct {
	path string
	err  error
}

func (l *listing) sort() {
	slices.SortFunc(l.folders, func(a, b folder) int { return strings.Compare(a.path, b.path) })
}

// size counts the entries.
func (l *listing) size() (entries int) {
	for i := range l.folders {
		entries += len(l.folders[i].entries)
	}
	return entries
}

func (l *listing) folder(path string) *folder {
	i, found := slices.BinarySearchFunc(l.folders, path, func(f folder, p string) int { return strings.Compare(f.path, p) })
	if !found {
		return nil
	}
	return &l.folders[i]
}

// foldersIn returns the names of the listed folders right below one.
func (l *listing) foldersIn(dir string) (names []string) {
	start, _ := slices.BinarySearchFunc(l.folders, dir, func(f folder, p string) int { return strings.Compare(f.path, p) })
	for _, f := range l.folders[start:] {
		rest, isBelow := strings.CutPrefix(f.path, dir)
		if !isBelow {
			break
		}
		if strings.Count(rest, "/") == 1 {
			names = append(names, rest[:len(rest)-1])
		}
	}
	return names
}

// entry returns nil if the folder is nil, or has no entry of that name.
func (f *folder) entry(name string) *entry {
	if f == nil {
		return nil
	}
	i, found := slices.BinarySearchFunc(f.entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
	if !found {
		return nil
	}
	return &f.entries[i]
}

// newEntries returns the entries for the sorted names of a folder, each with what the
// older listing knew of it.
func (l *listing) newEntries(path string, names []string) []entry {
	var known []entry
	if f := l.folder(path); f != nil {
		known = f.entries
	}
	if slices.EqualFunc(known, names, func(e entry, name string) bool { return e.name == name }) {
		return known
	}
	entries := make([]entry, len(names))
	for i, name := range names {
		for len(known) > 0 && known[0].name < name {
			known = known[1:]
		}
		if len(known) > 0 && known[0].name == name {
			entries[i] = known[0]
		}
		entries[i].name = name
	}
	return entries
}

// splitPath returns the folder, with its slash, and the name.
func splitPath(path string) (dir, name string) {
	cut := strings.LastIndexByte(path, '/') + 1
	return path[:cut], path[cut:]
}

// cacheNames are left out of every scope unless Git tracks them or they lie in what a check names.
var cacheNames = []string{
	"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", "node_modules", ".DS_Store", "Thumbs.db", "DEV_STATE",
}

func (t *Tree) private(path string) bool {
	return slices.ContainsFunc(t.Private, func(p string) bool { return within(path, p) })
}

// within reports whether path is dir or lies below it.
func within(path, dir string) bool {
	rest, ok := strings.CutPrefix(foldCase(path), foldCase(dir))
	return ok && (rest == "" || rest[0] == '/')
}
