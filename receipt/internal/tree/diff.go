package tree

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"slices"
)

func (s *Snapshot) chunk(sum digest) []byte {
	for i, known := range digests(s.index) {
		if known == sum {
			return s.records(i)
		}
	}
	return nil
}

func digests(index []byte) []digest {
	sums := make([]digest, 0, len(index)/sha256.Size)
	for ; len(index) >= sha256.Size; index = index[sha256.Size:] {
		sums = append(sums, digest(index))
	}
	return sums
}

// ChangedSince returns the paths that differ from an older, frozen snapshot, sorted.
func (s *Snapshot) ChangedSince(older *Snapshot) []string {
	paths, _ := s.changedSince(older.index, older.chunk)
	return paths
}

func (s *Snapshot) changedSince(olderIndex []byte, olderChunk func(digest) []byte) (paths []string, ok bool) {
	found, ok := s.differencesFrom(olderIndex, olderChunk)
	paths = slices.Concat(found.modified, found.cameOrWent)
	slices.Sort(paths)
	return paths, ok
}

type differences struct{ modified, cameOrWent []string }

// differencesFrom reads only the older chunks that s lacks. It fails if one of them is gone.
func (s *Snapshot) differencesFrom(olderIndex []byte, olderChunk func(digest) []byte) (found differences, ok bool) {
	newerSums := digests(s.index)
	onlyNewer := make(map[digest]bool, len(newerSums))
	for _, sum := range newerSums {
		onlyNewer[sum] = true
	}
	var older, newer records
	for _, sum := range digests(olderIndex) {
		if onlyNewer[sum] {
			onlyNewer[sum] = false
			continue
		}
		chunk := olderChunk(sum)
		if chunk == nil {
			return differences{}, false
		}
		older = append(older, chunk)
	}
	for i, sum := range newerSums {
		if onlyNewer[sum] {
			newer = append(newer, s.records(i))
		}
	}
	for a, b := older.next(), newer.next(); a != nil || b != nil; {
		switch order := compareRecords(a, b); {
		case order < 0:
			found.cameOrWent = append(found.cameOrWent, string(recordPath(a)))
			a = older.next()
		case order > 0:
			found.cameOrWent = append(found.cameOrWent, string(recordPath(b)))
			b = newer.next()
		default:
			if !bytes.Equal(a, b) {
				found.modified = append(found.modified, string(recordPath(a)))
			}
			a, b = older.next(), newer.next()
		}
	}
	return found, true
}

// records reads the records of a run of chunks.
type records [][]byte

func (r *records) next() []byte {
	for ; len(*r) > 0; *r = (*r)[1:] {
		chunk := (*r)[0]
		if end := bytes.IndexByte(chunk, 0) + recordTail; end >= recordTail && end <= len(chunk) {
			(*r)[0] = chunk[end:]
			return chunk[:end]
		}
	}
	return nil
}

func recordPath(record []byte) []byte { return record[:len(record)-recordTail] }

// compareRecords orders by folder, then name; the end of a run comes last.
func compareRecords(a, b []byte) int {
	if a == nil || b == nil {
		return cmp.Compare(len(b), len(a))
	}
	a, b = recordPath(a), recordPath(b)
	i, j := bytes.LastIndexByte(a, '/')+1, bytes.LastIndexByte(b, '/')+1
	return cmp.Or(bytes.Compare(a[:i], b[:j]), bytes.Compare(a[i:], b[j:]))
}

// Paths returns the set of the snapshot's files.
func (s *Snapshot) Paths() map[string]bool {
	paths := make(map[string]bool, s.Files)
	for i := range s.chunks {
		chunk := records{s.records(i)}
		for record := chunk.next(); record != nil; record = chunk.next() {
			paths[string(recordPath(record))] = true
		}
	}
	return paths
}
