// Package tree fingerprints the files of a project.
//
// A Tree lists paths (gitlist.go, survey.go, amend.go, walk.go), stats them (refresh.go), hashes those that a scope
// selects (hash.go) and folds them into a Snapshot. The cache (cache.go) only saves work:
// whatever is wrong with it is a miss.
package tree

import (
	"context"
	"path/filepath"
	"time"
)

// SettleTime is how old a file's timestamps must be before they stand for its bytes.
// A younger file could be written again within the same tick of a coarse clock.
const SettleTime = 2 * time.Second

// Options say where a tree and its cache are.
type Options struct {
	Root     string                // absolute
	CacheDir string                // absolute
	Private  []string              // folders, relative to Root, that no scope holds
	Distrust bool                  // read every byte, whatever the cache says
	Progress func(done, total int) // called now and then while hashing takes long
	Now      func() time.Time
	// RunsNoFilter keeps Git from running the repository's filters. A file that only they make equal to its
	// blob then differs from it.
	RunsNoFilter bool
	// CacheMiss is told why a cached listing was not used.
	CacheMiss func(reason error)
}

// A Tree is one look at a project's files: each is listed, statted and read at most once
// until Rescan. It is not safe for concurrent use.
type Tree struct {
	Options
	scan      uint16 // counts the looks, from 1
	scanStart time.Time
	listings  map[source]*listing
	snapshots map[string]*Snapshot
	memoFiles int
	// before are the snapshots of the scan before.
	before map[string]*Snapshot
	// lastSketch stands until a file is read.
	lastSketch    *Snapshot
	lastSketchKey string
	compared      comparison
}

// New returns a Tree that has not touched the disk yet.
func New(options Options) *Tree {
	t := &Tree{Options: options, listings: map[source]*listing{}}
	t.Rescan()
	return t
}

// Rescan makes later calls look at the disk again.
func (t *Tree) Rescan() {
	t.scan++
	t.scanStart = t.Now()
	t.lastSketch = nil
	t.before = t.snapshots
	t.snapshots, t.memoFiles = map[string]*Snapshot{}, 0
}

// current returns the listing of src as of this scan.
func (t *Tree) current(ctx context.Context, src source) (*listing, error) {
	l := t.listings[src]
	if l == nil {
		l = t.loadListing(src)
		t.listings[src] = l
	}
	if l.scan != t.scan {
		l.scan, l.err = t.scan, t.refresh(ctx, src, l)
	}
	return l, l.err
}

func (t *Tree) settled(s stamp) bool {
	limit := t.scanStart.Add(-SettleTime).UnixNano()
	return s.ctime > 0 && s.ctime < limit && s.mtime < limit
}

// Abs turns a slash-separated path, relative to the project or absolute, into the system's.
func (t *Tree) Abs(path string) string {
	path = filepath.FromSlash(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(t.Root, path)
}
