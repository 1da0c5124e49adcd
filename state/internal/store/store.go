// Package store keeps one session's files. It loads and commits documents, and holds the history,
// the receipts and the locks. It also finds damage, repairs it, and prunes what is no longer needed.
//
// Readers take no lock and write nothing. A writer calls Begin, edits the transaction's document,
// and calls Commit. docs/reference/files.md has the order of writes that commit.go follows.
package store

import (
	"os"
	"path/filepath"
	"time"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// A Store is the folder of one session, which need not exist. It is a value: no method changes it.
type Store struct {
	Place place.Place
	Disk  lock.Disk
	Now   func() time.Time
}

// A State is a document as it was loaded.
type State struct {
	*model.Document
	// Format is the version in which Bytes are written. Both are zero for a session that does not exist.
	Format int
	Bytes  []byte
	// Place is the store's place, in the project that the document names.
	Place place.Place
}

// At returns the store of another place, on the same disk and clock.
func (s Store) At(p place.Place) Store {
	s.Place = p
	return s
}

// pinned returns the store at the site where its session is now.
func (s Store) pinned() Store { return s.At(place.Pin(s.Place)) }

// atSite returns the store at one site, whether or not the session lies there.
func (s Store) atSite(site place.Site) Store { return s.At(s.Place.At(site)) }

// Path returns the path of a file in the session's folder.
func (s Store) Path(names ...string) string {
	return filepath.Join(s.Place.Dir(), filepath.Join(names...))
}

// makeFolder creates a folder and syncs its parent. It syncs even if the folder exists: a killed process may have made it.
func (s Store) makeFolder(dir string) error {
	if err := place.MakeFolder(s.Disk, dir); err != nil {
		return err
	}
	return s.Disk.SyncNames(filepath.Dir(dir))
}

// entriesOf returns the paths of the chosen entries of a folder.
func entriesOf(dir string, chosen func(name string) bool) []string {
	var paths []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if chosen(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func everyName(string) bool { return true }
