package tree

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

var readBuffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

// hashAll reads every selected entry whose bytes are not known yet.
func (t *Tree) hashAll(ctx context.Context, parts []part) error {
	var batches []part
	total := 0
	for _, p := range parts {
		var missing []*entry
		for _, e := range p.entries {
			if !e.hashed {
				missing = append(missing, e)
			}
		}
		total += len(missing)
		for entries := range slices.Chunk(missing, batchSize/8) {
			batches = append(batches, part{path: p.path, entries: entries})
		}
	}
	if total == 0 {
		return nil
	}
	t.lastSketch = nil
	for _, l := range t.listings {
		l.dirty = true
	}
	var done atomic.Int64
	defer t.reportProgress(&done, total)()
	failures := make([]error, len(batches))
	err := parallel(ctx, len(batches), func(i int) {
		failures[i] = t.hashBatch(ctx, batches[i])
		done.Add(int64(len(batches[i].entries)))
	})
	return cmp.Or(err, cmp.Or(failures...))
}

// reportProgress stays silent for the first second of a scan, and ends with done equal to total.
func (t *Tree) reportProgress(done *atomic.Int64, total int) (stop func()) {
	if t.Progress == nil {
		return func() {}
	}
	stopped := make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for shown, wait := false, time.Until(t.scanStart.Add(time.Second)); ; shown, wait = true, 200*time.Millisecond {
			select {
			case <-time.After(wait):
				t.Progress(int(done.Load()), total)
			case <-stopped:
				if shown {
					t.Progress(total, total)
				}
				return
			}
		}
	})
	return func() {
		close(stopped)
		reporter.Wait()
	}
}

func (t *Tree) hashBatch(ctx context.Context, batch part) error {
	dir, dirErr := openFolder(t.Abs(batch.path))
	if dirErr == nil {
		defer dir.close()
	}
	buffer := readBuffers.Get().(*[128 << 10]byte)
	defer readBuffers.Put(buffer)
	for _, e := range batch.entries {
		err := dirErr
		if err == nil {
			err = t.hashEntry(ctx, dir, batch.path, e, buffer[:])
		}
		switch {
		case isAbsent(err):
			e.kind, e.stamp, e.settled = absent, stamp{}, false
		case err != nil:
			return cannotRead(batch.path+e.name, err)
		}
	}
	return nil
}

func (t *Tree) hashEntry(ctx context.Context, dir folderHandle, path string, e *entry, buffer []byte) error {
	hash := sha256.New()
	switch e.kind {
	case unreadable:
		_, err := statPath(t.Abs(path + e.name))
		return cmp.Or(err, errors.New("it changed while being read"))
	case link:
		target, err := os.Readlink(verbatim(t.Abs(path + e.name)))
		if err != nil {
			return err
		}
		fmt.Fprintf(hash, "%s\x00%t\x00", target, e.stamp.mode.IsRegular())
	}
	if e.stamp.mode.IsRegular() {
		file, err := dir.open(e.name)
		if err != nil {
			return err
		}
		defer file.Close()
		// The limit ends the read of a file that keeps growing.
		limited := io.LimitedReader{R: file, N: e.stamp.size + int64(len(buffer))}
		for err == nil {
			var n int
			n, err = limited.Read(buffer)
			hash.Write(buffer[:n])
			err = cmp.Or(err, ctx.Err())
		}
		if !errors.Is(err, io.EOF) {
			return err
		}
	}
	hash.Sum(e.sum[:0])
	e.hashed = true
	// If a folder or link was swapped since the stat, these are another file's bytes, and must
	// not be remembered for the stamp in case it is swapped back.
	if now, _ := t.statEntry(dir, path, e.name); now != e.stamp {
		e.settled = false
	}
	return nil
}

// ErrUnreadable is in the error for a file or a folder that cannot be read.
var ErrUnreadable = errors.New("cannot read")

func cannotRead(path string, err error) error {
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	return fmt.Errorf("%w %s: %w", ErrUnreadable, cmp.Or(path, "the project"), err)
}
