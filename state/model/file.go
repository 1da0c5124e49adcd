package model

import (
	"runtime"
	"slices"
	"strings"
)

// An ObservedFile is a file whose change the session must notice.
type ObservedFile struct {
	ID     string  `json:"id,omitempty"`
	Path   string  `json:"path"`
	Role   string  `json:"role,omitempty"`
	SHA256 string  `json:"sha256,omitempty"` // empty until the file is observed
	Run    *RunRef `json:"run,omitempty"`
}

// Key implements Keyed. Only authorities are keyed: an item's files need not have ids.
func (f ObservedFile) Key() string { return f.ID }

// PutFile adds a file to the item, replacing any file with the same path or id.
func (it *Item) PutFile(file ObservedFile) {
	it.Files = slices.DeleteFunc(it.Files, func(known ObservedFile) bool {
		return SamePath(known.Path, file.Path) || file.ID != "" && known.ID == file.ID
	})
	it.Files = append(it.Files, file)
}

// SamePath reports whether two stored paths are equal, ignoring case on Windows.
func SamePath(a, b string) bool {
	return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b)
}

// StopObserving removes a path from one item or, if itemID is empty, from all items and the authorities. It
// returns the items that had the path.
func (d *Document) StopObserving(path, itemID string) (losers []string) {
	hasPath := func(f ObservedFile) bool { return SamePath(f.Path, path) }
	for i := range d.Items {
		it := &d.Items[i]
		if (itemID == "" || itemID == it.ID) && slices.ContainsFunc(it.Files, hasPath) {
			it.Files = slices.DeleteFunc(it.Files, hasPath)
			losers = append(losers, it.ID)
		}
	}
	if itemID == "" {
		d.Authorities = slices.DeleteFunc(d.Authorities, hasPath)
	}
	return losers
}
