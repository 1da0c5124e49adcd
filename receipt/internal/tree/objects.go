package tree

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
)

// Objects is a folder of snapshot chunks and indexes, each named by its SHA-256. No
// pass rests on them: they name changed files. So they are not synced, and a damaged one counts as missing.
type Objects string

// maxObjectSize is far above any real chunk or index, and bounds a read from elsewhere.
const maxObjectSize = 64 << 20

// ObjectsIn returns the objects of a cache folder.
func ObjectsIn(cacheDir string) Objects { return Objects(filepath.Join(cacheDir, "objects")) }

func (o Objects) path(sum digest) string { return filepath.Join(string(o), hex.EncodeToString(sum[:])) }

func (o Objects) makeFolder() error { return makeFolders(filepath.Dir(string(o)), string(o)) }

func (o Objects) read(sum digest) []byte {
	if info, err := os.Lstat(o.path(sum)); err != nil || !info.Mode().IsRegular() || info.Size() > maxObjectSize {
		return nil
	}
	file, _ := os.ReadFile(o.path(sum))
	data := unpack(file)
	if sha256.Sum256(data) != sum {
		return nil
	}
	return data
}

// write asks for the file's bytes only if the object is not there yet.
func (o Objects) write(sum digest, packed func() []byte) {
	if info, err := os.Lstat(o.path(sum)); err == nil && info.Size() > 0 {
		return
	}
	if err := os.WriteFile(o.path(sum), packed(), 0o600); err != nil {
		_ = os.Remove(o.path(sum)) // half of one would never be written again
	}
}

func (o Objects) index(fingerprint string) (sum digest, index []byte) {
	raw, err := hex.DecodeString(fingerprint)
	if err != nil || len(raw) != len(sum) {
		return sum, nil
	}
	return digest(raw), o.read(digest(raw))
}

// Keep stores s, so that later changes to its files can be named.
func (o Objects) Keep(s *Snapshot) {
	if o.makeFolder() != nil {
		return
	}
	sums := digests(s.index)
	_ = parallel(context.Background(), len(sums), func(i int) { o.write(sums[i], func() []byte { return packChunk(s.records(i)) }) })
	o.write(sha256.Sum256(s.index), func() []byte { return packIndex(s.index) })
}

// differences returns those of s from a kept snapshot, if that is still here.
func (o Objects) differences(fingerprint string, s *Snapshot) (found differences, ok bool) {
	_, index := o.index(fingerprint)
	if index == nil {
		return differences{}, false
	}
	return s.differencesFrom(index, o.read)
}

// Modified returns the files that a kept snapshot has too, with other contents. ok is false if that is lost.
func (o Objects) Modified(fingerprint string, s *Snapshot) (paths []string, ok bool) {
	if s.Fingerprint == fingerprint {
		return nil, true
	}
	found, ok := o.differences(fingerprint, s)
	return found.modified, ok
}

// CopyFrom takes over what another cache has of one snapshot.
func (o Objects) CopyFrom(other Objects, fingerprint string) {
	root, index := other.index(fingerprint)
	if index == nil || o.makeFolder() != nil {
		return
	}
	for _, sum := range digests(index) {
		if chunk := other.read(sum); chunk != nil {
			o.write(sum, func() []byte { return packChunk(chunk) })
		}
	}
	o.write(root, func() []byte { return packIndex(index) })
}

// Unused returns the files that none of these snapshots needs.
func (o Objects) Unused(fingerprints []string) []string {
	used := map[string]bool{}
	for _, fingerprint := range fingerprints {
		root, index := o.index(fingerprint)
		for _, sum := range append(digests(index), root) {
			used[o.path(sum)] = true
		}
	}
	var unused []string
	found, _ := os.ReadDir(string(o))
	for _, d := range found {
		if path := filepath.Join(string(o), d.Name()); !used[path] {
			unused = append(unused, path)
		}
	}
	return unused
}
