package tree

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// A filter steers a walk.
type filter struct {
	enter func(dir string) bool
	keep  func(path string) bool
	// keepsCache is asked of a file or folder with one of the cache names.
	keepsCache func(path string) bool
}

func always(string) bool { return true }

func never(string) bool { return false }

var allButCaches = filter{enter: always, keep: always, keepsCache: never}

// keepsCache leaves the project's caches out of a pattern such as **/.env, which would otherwise
// walk all of node_modules for each look.
func (g glob) keepsCache(path string) bool {
	dir, name := splitPath(path)
	return g.base != "" || strings.Contains(g.pattern, foldCase(name)) || g.covers(dir) || g.matchFile(path)
}

// walkSource lists the files of a glob or a path without asking Git.
func (t *Tree) walkSource(ctx context.Context, src source, old *listing) (*listing, error) {
	l := &listing{}
	path := src.path + src.glob
	if t.private(path) || slices.Contains(strings.Split(path, "/"), ".git") {
		return l, nil
	}
	if src.glob != "" && hasWildcard(path) {
		g := compileGlob(path)
		return l, t.walk(ctx, l, old, globBase(path), filter{enter: g.mayMatchBelow, keep: g.match, keepsCache: g.keepsCache})
	}
	// A link that is named outright is followed to its folder.
	if s, err := statPath(t.Abs(path)); err == nil && s.mode.IsDir() {
		below := allButCaches
		if src.withCaches || src.glob != "" {
			below.keepsCache = always
		}
		return l, t.walk(ctx, l, old, path+"/", below)
	}
	dir, name := splitPath(path)
	l.folders = []folder{{path: dir, entries: old.newEntries(dir, []string{name})}}
	return l, nil
}

// walk adds the folder start and all below it to l, one level at a time.
func (t *Tree) walk(ctx context.Context, l, old *listing, start string, f filter) error {
	type visit struct {
		folder
		below []string
		err   error
	}
	for level := []string{start}; len(level) > 0; {
		visits := make([]visit, len(level))
		err := parallel(ctx, len(level), func(i int) {
			v := &visits[i]
			var found []fs.DirEntry
			v.folder, found, v.err = t.readFolder(level[i])
			var names []string
			for _, d := range found {
				path := v.path + d.Name()
				switch {
				case d.Name() == ".git" || t.private(path) || isCacheName(d.Name()) && !f.keepsCache(path):
				case d.IsDir():
					if f.enter(path + "/") {
						v.below = append(v.below, path+"/")
					}
				case isListable(d) && f.keep(path):
					names = append(names, d.Name())
				}
			}
			v.entries = old.newEntries(v.path, names)
		})
		if err != nil {
			return err
		}
		level = nil
		for _, v := range visits {
			l.add(v.folder, v.err)
			level = append(level, v.below...)
		}
	}
	return nil
}

func (l *listing) add(f folder, err error) {
	l.folders = append(l.folders, f)
	if err != nil {
		l.closed = append(l.closed, closedFolder{f.path, err})
	}
}

// readFolder stamps a folder and then reads it, sorted by name. An absent one is empty.
func (t *Tree) readFolder(path string) (folder, []fs.DirEntry, error) {
	f := folder{path: path}
	var found []fs.DirEntry
	var err error
	f.stamp, err = statPath(t.Abs(path))
	if err == nil && f.stamp.mode.IsDir() {
		found, err = os.ReadDir(verbatim(t.Abs(path)))
	}
	if isAbsent(err) {
		err = nil
	}
	f.settled = err == nil && t.settled(f.stamp)
	f.onlyFiles = !slices.ContainsFunc(found, func(d fs.DirEntry) bool {
		return !d.Type().IsRegular() || d.Name() == ".git" || isIgnoreFile(d.Name())
	})
	hash := sha256.New()
	line := make([]byte, 0, 256)
	for _, d := range found {
		line = binary.LittleEndian.AppendUint32(append(append(line[:0], d.Name()...), 0), uint32(d.Type()))
		hash.Write(line)
	}
	hash.Sum(f.names[:0])
	return f, found, err
}

func isIgnoreFile(name string) bool { return strings.EqualFold(name, ".gitignore") }

func isCacheName(name string) bool { return slices.Contains(cacheNames, name) }

// isListable leaves out what Git does: pipes, sockets and devices.
func isListable(d fs.DirEntry) bool {
	return d.Type()&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeDevice) == 0
}
