package tree

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"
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
	index       []byte // the chunks' digests, end to end
	// Most records are only hashed, so they are written out on demand, from the tree's own
	// entries. Those change with the next scan, unless Freeze has copied them.
	parts  []part
	chunks [][]part
	frozen [][]byte
	// positions and compared are filled as older snapshots are compared with this one. Those of one session share
	// most of the chunks that have changed since.
	positions map[digest]int
	compared  map[stretch]differences
}

const (
	recordTail = 2 + sha256.Size
	// memoLimit is how many files the remembered snapshots of one scan may have in all.
	memoLimit = 1 << 20
)

var chunkBuffers = sync.Pool{New: func() any { return new([]byte) }}

// Snapshot fingerprints the files in scope.
func (t *Tree) Snapshot(ctx context.Context, scope Scope) (*Snapshot, error) {
	key := fmt.Sprintf("%#v", scope)
	if s := t.snapshots[key]; s != nil {
		return s, nil
	}
	if s := t.before[key]; s != nil && t.isUndisturbed(ctx, scope) {
		t.snapshots[key] = s
		return s, nil
	}
	parts, err := t.selectParts(ctx, scope)
	if err == nil {
		err = t.hashAll(ctx, parts)
	}
	if err != nil {
		return nil, err
	}
	for _, s := range t.snapshots {
		if slices.EqualFunc(s.parts, parts, func(a, b part) bool { return slices.Equal(a.entries, b.entries) }) {
			t.snapshots[key] = s // scopes often differ only in globs that match nothing
			return s, nil
		}
	}
	s, err := fold(ctx, parts)
	if err != nil {
		return nil, err
	}
	t.memoFiles += s.Files
	if t.memoFiles > memoLimit {
		t.snapshots, t.memoFiles = map[string]*Snapshot{}, s.Files
	}
	t.snapshots[key] = s
	return s, nil
}

// isUndisturbed reports whether this scan has found the project's list as the one before left it, for a scope
// that has no other source.
func (t *Tree) isUndisturbed(ctx context.Context, scope Scope) bool {
	if !slices.Equal(t.sources(scope), []source{{}}) || len(scope.Only) > 0 { // a name in Only may have been a link
		return false
	}
	l, err := t.current(ctx, source{})
	return err == nil && l.disturbedIn != t.scan
}

// fold takes each entry's hash as it stands.
func fold(ctx context.Context, parts []part) (*Snapshot, error) {
	s, err := cutChunks(ctx, parts)
	if err != nil {
		return nil, err
	}
	s.index = make([]byte, len(s.chunks)*sha256.Size)
	err = parallel(ctx, len(s.chunks), func(i int) {
		buffer := chunkBuffers.Get().(*[]byte)
		defer chunkBuffers.Put(buffer)
		*buffer = appendRecords((*buffer)[:0], s.chunks[i])
		sum := sha256.Sum256(*buffer)
		copy(s.index[i*sha256.Size:], sum[:])
	})
	sum := sha256.Sum256(s.index)
	s.Fingerprint = hex.EncodeToString(sum[:])
	return s, err
}

func cutChunks(ctx context.Context, parts []part) (*Snapshot, error) {
	ends := make([][]int, len(parts))
	err := parallel(ctx, len(parts), func(i int) {
		p := &parts[i]
		p.entries = slices.DeleteFunc(p.entries, func(e *entry) bool { return e.kind == absent }) // vanished as it was read
		ofFolder, name := crc32.ChecksumIEEE([]byte(p.path)), make([]byte, 0, 64)
		for j, e := range p.entries {
			name = append(name[:0], e.name...)
			if crc32.Update(ofFolder, crc32.IEEETable, name)%256 == 0 {
				ends[i] = append(ends[i], j+1)
			}
		}
	})
	s := &Snapshot{parts: parts}
	var chunk []part
	for i, p := range parts {
		s.Files += len(p.entries)
		start := 0
		for _, end := range ends[i] {
			s.chunks, chunk, start = append(s.chunks, append(chunk, part{p.path, p.entries[start:end]})), nil, end
		}
		if start < len(p.entries) {
			chunk = append(chunk, part{p.path, p.entries[start:]})
		}
	}
	if chunk != nil {
		s.chunks = append(s.chunks, chunk)
	}
	return s, err
}

func sizeOfRecords(chunk []part) (size int) {
	for _, p := range chunk {
		for _, e := range p.entries {
			size += len(p.path) + len(e.name) + recordTail
		}
	}
	return size
}

func appendRecords(records []byte, chunk []part) []byte {
	for _, p := range chunk {
		for _, e := range p.entries {
			records = append(append(records, p.path...), e.name...)
			records = append(append(records, 0, byte(e.kind)), e.sum[:]...)
		}
	}
	return records
}

func (s *Snapshot) records(chunk int) []byte {
	if s.frozen != nil {
		return s.frozen[chunk]
	}
	return appendRecords(make([]byte, 0, sizeOfRecords(s.chunks[chunk])), s.chunks[chunk])
}

// Freeze makes s outlast the next scan.
func (s *Snapshot) Freeze() {
	frozen := make([][]byte, len(s.chunks))
	_ = parallel(context.Background(), len(frozen), func(i int) { frozen[i] = s.records(i) })
	s.frozen = frozen
}
