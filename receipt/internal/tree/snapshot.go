package tree

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"slices"
)

// A Snapshot is the files of a scope at one moment.
//
// Each file is a record: path, NUL, kind, SHA-256. Records are sorted by folder and name,
// and a chunk ends after each path whose CRC-32 is a multiple of 256. The fingerprint is
// the SHA-256 of the chunks' SHA-256s. So snapshots that differ in one file share all
// chunks but one, on disk and when compared. Receipts hold fingerprints: this is a format.
type Snapshot struct {
	Fingerprint string
	Files       int
	chunks      [][]byte
	index       []byte // the chunks' digests, end to end
	size        int
}

const (
	recordTail = 2 + sha256.Size
	memoLimit  = 16 << 20
)

// Snapshot fingerprints the files in scope.
func (t *Tree) Snapshot(ctx context.Context, scope Scope) (*Snapshot, error) {
	key := fmt.Sprintf("%#v", scope)
	if s := t.snapshots[key]; s != nil {
		return s, nil
	}
	parts, err := t.selectParts(ctx, scope)
	if err == nil {
		err = t.hashAll(ctx, parts)
	}
	if err != nil {
		return nil, err
	}
	s, err := cutChunks(ctx, parts)
	if err != nil {
		return nil, err
	}
	s.index = make([]byte, len(s.chunks)*sha256.Size)
	err = parallel(ctx, len(s.chunks), func(i int) {
		sum := sha256.Sum256(s.chunks[i])
		copy(s.index[i*sha256.Size:], sum[:])
	})
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(s.index)
	s.Fingerprint = hex.EncodeToString(sum[:])
	if t.memoBytes += s.size; t.memoBytes > memoLimit {
		t.snapshots, t.memoBytes = map[string]*Snapshot{}, s.size
	}
	t.snapshots[key] = s
	return s, nil
}

func cutChunks(ctx context.Context, parts []part) (*Snapshot, error) {
	s := &Snapshot{}
	starts := make([]int, len(parts))
	for i, p := range parts {
		starts[i] = s.size
		for _, e := range p.entries {
			if e.kind != absent { // it vanished as it was read
				s.Files, s.size = s.Files+1, s.size+len(p.path)+len(e.name)+recordTail
			}
		}
	}
	records, ends := make([]byte, s.size), make([][]int, len(parts))
	err := parallel(ctx, len(parts), func(i int) { ends[i] = parts[i].appendRecords(records[:starts[i]]) })
	start := 0
	for _, end := range append(slices.Concat(ends...), s.size) {
		if end > start {
			s.chunks, start = append(s.chunks, records[start:end]), end
		}
	}
	return s, err
}

// appendRecords writes into the room behind records, and returns where chunks end.
func (p part) appendRecords(records []byte) (ends []int) {
	for _, e := range p.entries {
		if e.kind == absent {
			continue
		}
		start := len(records)
		records = append(append(records, p.path...), e.name...)
		last := crc32.ChecksumIEEE(records[start:])%256 == 0
		if records = append(append(records, 0, byte(e.kind)), e.sum[:]...); last {
			ends = append(ends, len(records))
		}
	}
	return ends
}

func (s *Snapshot) chunk(sum digest) []byte {
	for i, known := range digests(s.index) {
		if known == sum {
			return s.chunks[i]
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

// ChangedSince returns the paths that differ from an older snapshot, sorted.
func (s *Snapshot) ChangedSince(older *Snapshot) []string {
	paths, _ := s.changedSince(older.index, older.chunk)
	return paths
}

// changedSince reads only the older chunks that s lacks. It fails if one of them is gone.
func (s *Snapshot) changedSince(olderIndex []byte, olderChunk func(digest) []byte) (paths []string, ok bool) {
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
			return nil, false
		}
		older = append(older, chunk)
	}
	for i, sum := range newerSums {
		if onlyNewer[sum] {
			newer = append(newer, s.chunks[i])
		}
	}
	for a, b := older.next(), newer.next(); a != nil || b != nil; {
		switch order := compareRecords(a, b); {
		case order < 0:
			paths, a = append(paths, string(recordPath(a))), older.next()
		case order > 0:
			paths, b = append(paths, string(recordPath(b))), newer.next()
		default:
			if !bytes.Equal(a, b) {
				paths = append(paths, string(recordPath(a)))
			}
			a, b = older.next(), newer.next()
		}
	}
	slices.Sort(paths)
	return paths, true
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

// Touched returns the files in scope whose stamps differ from those of the scan before.
func (t *Tree) Touched(ctx context.Context, scope Scope) ([]string, error) {
	parts, err := t.selectParts(ctx, scope)
	var paths []string
	for _, p := range parts {
		for _, e := range p.entries {
			if e.movedIn == t.scan {
				paths = append(paths, p.path+e.name)
			}
		}
	}
	slices.Sort(paths)
	return paths, err
}
