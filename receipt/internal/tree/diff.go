package tree

import (
	"bytes"
	"cmp"
	"context"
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
	found, _ := s.differencesFrom(older.index, older.chunk)
	return found.paths()
}

type differences struct{ modified, cameOrWent []string }

func (d differences) paths() []string {
	paths := slices.Concat(d.modified, d.cameOrWent)
	slices.Sort(paths)
	return paths
}

// A stretch lies between two chunks that both snapshots have: the digests of the older one's chunks there, end to
// end, and the positions of the newer one's.
type stretch struct {
	older    string
	from, to int
}

// differencesFrom reads only the older chunks that s lacks. It fails if one of them is gone.
func (s *Snapshot) differencesFrom(olderIndex []byte, olderChunk func(digest) []byte) (found differences, ok bool) {
	all := s.stretches(olderIndex)
	unknown := slices.DeleteFunc(slices.Clone(all), func(between stretch) bool {
		_, isKnown := s.compared[between]
		return isKnown
	})
	results, areThere := make([]differences, len(unknown)), make([]bool, len(unknown))
	_ = parallel(context.Background(), len(unknown), func(i int) { results[i], areThere[i] = s.compare(unknown[i], olderChunk) })
	if slices.Contains(areThere, false) {
		return differences{}, false
	}
	for i, between := range unknown {
		s.compared[between] = results[i]
	}
	for _, between := range all {
		known := s.compared[between]
		found.modified = append(found.modified, known.modified...)
		found.cameOrWent = append(found.cameOrWent, known.cameOrWent...)
	}
	return found, true
}

// stretches relies on both snapshots being sorted, so that the chunks which they share come in the same order.
func (s *Snapshot) stretches(olderIndex []byte) (all []stretch) {
	if s.positions == nil {
		s.positions, s.compared = map[digest]int{}, map[stretch]differences{}
		for i, sum := range digests(s.index) {
			s.positions[sum] = i
		}
	}
	olderFrom, from := 0, 0
	end := func(olderTo, to int) {
		if olderTo > olderFrom || to > from {
			all = append(all, stretch{string(olderIndex[olderFrom*sha256.Size : olderTo*sha256.Size]), from, to})
		}
		olderFrom, from = olderTo+1, to+1
	}
	for i, sum := range digests(olderIndex) {
		if position, isShared := s.positions[sum]; isShared && position >= from {
			end(i, position)
		}
	}
	end(len(olderIndex)/sha256.Size, len(s.chunks))
	return all
}

func (s *Snapshot) compare(between stretch, olderChunk func(digest) []byte) (found differences, ok bool) {
	var older, newer records
	for _, sum := range digests([]byte(between.older)) {
		chunk := olderChunk(sum)
		if chunk == nil {
			return differences{}, false
		}
		older = append(older, chunk)
	}
	for i := between.from; i < between.to; i++ {
		if s.frozen != nil {
			newer = append(newer, s.frozen[i])
			continue
		}
		buffer := chunkBuffers.Get().(*[]byte)
		defer chunkBuffers.Put(buffer)
		*buffer = appendRecords((*buffer)[:0], s.chunks[i])
		newer = append(newer, *buffer)
	}
	for a, b := older.next(), newer.next(); a != nil || b != nil; {
		if bytes.Equal(a, b) { // as nearly all are
			a, b = older.next(), newer.next()
			continue
		}
		switch order := compareRecords(a, b); {
		case order < 0:
			found.cameOrWent = append(found.cameOrWent, string(recordPath(a)))
			a = older.next()
		case order > 0:
			found.cameOrWent = append(found.cameOrWent, string(recordPath(b)))
			b = newer.next()
		default:
			found.modified = append(found.modified, string(recordPath(a)))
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
