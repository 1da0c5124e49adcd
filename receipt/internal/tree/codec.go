package tree

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"io/fs"
	"slices"
)

// The layout of a cached listing. It is written by hand because it must load in a few
// milliseconds for 100,000 files.

// An encoder's errors stay in its writer until Flush.
type encoder struct{ *bufio.Writer }

func (e encoder) count(n int) {
	_, _ = e.Write(binary.LittleEndian.AppendUint32(e.AvailableBuffer(), uint32(n)))
}

func (e encoder) string(s string) {
	e.count(len(s))
	_, _ = e.WriteString(s)
}

func (e encoder) bool(b bool) {
	var value byte
	if b {
		value = 1
	}
	_ = e.WriteByte(value)
}

func (e encoder) digest(sum *digest) { _, _ = e.Write(sum[:]) }

func (e encoder) stamp(s stamp, settled bool) {
	b := e.AvailableBuffer()
	for _, field := range [...]uint64{uint64(s.size), uint64(s.mtime), uint64(s.ctime), s.inode} {
		b = binary.LittleEndian.AppendUint64(b, field)
	}
	_, _ = e.Write(binary.LittleEndian.AppendUint32(b, uint32(s.mode)))
	e.bool(settled)
}

func (e encoder) listing(l *listing) {
	e.bool(l.git.reusable)
	e.count(len(l.git.repositories))
	for _, r := range l.git.repositories {
		e.string(r.Dir)
		e.string(r.Top)
		e.string(r.indexPath)
		e.stamp(r.index, r.settled)
		e.digest(&r.settings)
		e.digest(&r.tracked)
	}
	e.count(len(l.git.ignoreFiles))
	for _, w := range l.git.ignoreFiles {
		e.string(w.path)
		e.stamp(w.stamp, w.settled)
		e.digest(&w.sum)
	}
	e.count(len(l.folders))
	for _, f := range l.folders {
		e.string(f.path)
		e.stamp(f.stamp, f.settled)
		e.digest(&f.names)
		e.bool(f.onlyFiles)
		size := 0
		for i := range f.entries {
			size += entrySize + len(f.entries[i].name)
		}
		e.count(len(f.entries))
		e.count(size)
		for i := range f.entries {
			file := &f.entries[i]
			e.string(file.name)
			e.stamp(file.stamp, file.settled && file.hashed)
			e.digest(&file.sum)
			_ = e.WriteByte(byte(file.kind))
		}
	}
}

// A decoder that runs out of text yields zeros and sets failed.
type decoder struct {
	text   string
	failed bool
}

const (
	stampSize = 4*8 + 4 + 1
	entrySize = 4 + stampSize + sha256.Size + 1 // without its name
)

func (d *decoder) take(n int) string {
	if n > len(d.text) {
		d.text, d.failed = "", true
		return string(make([]byte, n))
	}
	taken := d.text[:n]
	d.text = d.text[n:]
	return taken
}

// count is never more than the bytes that are left, so a wrong one allocates little.
func (d *decoder) count() int {
	n := int64(binary.LittleEndian.Uint32([]byte(d.take(4))))
	if n > int64(len(d.text)) {
		d.text, d.failed = "", true
		return 0
	}
	return int(n)
}

func (d *decoder) string() string { return d.take(d.count()) }

func (d *decoder) digest() (sum digest) {
	copy(sum[:], d.take(len(sum)))
	return sum
}

func (d *decoder) stamp() (s stamp, settled bool) {
	var b [stampSize]byte
	copy(b[:], d.take(stampSize))
	le := binary.LittleEndian
	return stamp{
		size: int64(le.Uint64(b[0:])), mtime: int64(le.Uint64(b[8:])), ctime: int64(le.Uint64(b[16:])), inode: le.Uint64(b[24:]),
		mode: fs.FileMode(le.Uint32(b[32:])),
	}, b[36] == 1
}

func (d *decoder) listing() *listing {
	l := &listing{git: gitInputs{reusable: d.take(1)[0] == 1}}
	l.git.repositories = make([]repository, d.count())
	for i := range l.git.repositories {
		r := &l.git.repositories[i]
		r.Dir, r.Top, r.indexPath = d.string(), d.string(), d.string()
		r.index, r.settled = d.stamp()
		r.settings, r.tracked = d.digest(), d.digest()
	}
	l.git.ignoreFiles = make([]watchedFile, d.count())
	for i := range l.git.ignoreFiles {
		w := &l.git.ignoreFiles[i]
		w.path = d.string()
		w.stamp, w.settled = d.stamp()
		w.sum = d.digest()
	}
	l.folders = make([]folder, d.count())
	blocks := make([]decoder, len(l.folders))
	starts := make([]int, len(l.folders)+1) // of each folder's entries, among all
	for i := range l.folders {
		f := &l.folders[i]
		f.path = d.string()
		f.stamp, f.settled = d.stamp()
		f.names, f.onlyFiles = d.digest(), d.take(1)[0] == 1
		count := d.count()
		blocks[i].text = d.string()
		starts[i+1] = starts[i] + min(count, len(blocks[i].text)/entrySize)
	}
	all := makeLarge[entry](starts[len(l.folders)])
	_ = parallel(context.Background(), len(blocks), func(i int) {
		block := blocks[i] // a copy, so that cores do not write to one cache line
		l.folders[i].entries = slices.Clip(all[starts[i]:starts[i+1]])
		block.fill(l.folders[i].entries)
		blocks[i] = block
	})
	d.failed = d.failed || slices.ContainsFunc(blocks, func(block decoder) bool { return block.failed })
	return l
}

func (d *decoder) fill(entries []entry) {
	for i := range entries {
		e := &entries[i]
		e.name = d.string()
		e.stamp, e.settled = d.stamp()
		e.sum, e.hashed = d.digest(), e.settled
		e.kind = kind(d.take(1)[0])
	}
	d.failed = d.failed || d.text != ""
}
