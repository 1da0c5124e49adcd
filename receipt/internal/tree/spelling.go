package tree

import (
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// On macOS, é names the same file whether it is one character or an e with an accent after it. The disk
// lists a name as it was created, and Git lists it composed. Taken for two files, one would never be committed.

// A respelledEntry is a folder's entry under another of its names.
type respelledEntry struct {
	fs.DirEntry
	name string
}

func (e respelledEntry) Name() string { return e.name }

// respell gives a folder's entries the names that Git has for them, and keeps them sorted. listed are Git's
// files in the folder.
func (s surveyor) respell(dir string, found []fs.DirEntry, listed []string) {
	for i, d := range found {
		name := d.Name()
		if !isDecomposed(name) {
			continue
		}
		if _, isListed := slices.BinarySearch(listed, name); isListed || s.listed[dir+name+"/"] != nil {
			continue
		}
		composed := norm.NFC.String(name)
		asFound, _ := os.Lstat(s.Abs(dir + name))
		asComposed, _ := os.Lstat(s.Abs(dir + composed))
		if os.SameFile(asFound, asComposed) {
			found[i] = respelledEntry{d, composed}
		}
	}
	slices.SortFunc(found, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
}

func isDecomposed(name string) bool { return !norm.NFC.IsNormalString(name) }
