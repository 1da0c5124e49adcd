package tree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"
)

// refresh brings l up to date with the disk: its paths, and the stamp of each.
func (t *Tree) refresh(ctx context.Context, src source, l *listing) error {
	l.unreadBytes = 0
	if l.git.reusable && t.sameIgnoreFiles(l) {
		// Git answers while the files are statted.
		same, known := make(chan bool, 1), slices.Clone(l.git.repositories)
		go func() { same <- t.sameRepositories(ctx, l.git.repositories) }()
		restamped, err := t.statAll(ctx, l)
		changed, areReadable := t.changedFolders(ctx, l, restamped)
		if <-same && err == nil && areReadable && t.amend(ctx, l, changed) {
			l.dirty = l.dirty || !slices.Equal(known, l.git.repositories) // an index may have a new stamp
			return t.statUnseen(ctx, l, changed != nil)
		}
	}
	fresh, err := t.list(ctx, src, l)
	if err != nil {
		return err
	}
	fresh.sort()
	fresh.scan = l.scan
	fresh.dirty = l.dirty || fresh.git.reusable || !slices.EqualFunc(l.folders, fresh.folders, sameSize)
	fresh.unreadBytes = l.unreadBytes
	*l = *fresh
	return t.statUnseen(ctx, l, true)
}

// statUnseen stats the entries that have joined the listing in this scan, if there may be any.
func (t *Tree) statUnseen(ctx context.Context, l *listing, mayBeAny bool) error {
	if !mayBeAny {
		return nil
	}
	l.disturbedIn = t.scan
	return t.statBatches(ctx, l, t.batchesOf(l, false))
}

func sameSize(a, b folder) bool { return len(a.entries) == len(b.entries) }

func (t *Tree) list(ctx context.Context, src source, old *listing) (*listing, error) {
	if src != (source{}) {
		return t.walkSource(ctx, src, old)
	}
	top, err := t.repositoryTop(ctx)
	if err != nil {
		return nil, err
	}
	if top == "" {
		l := &listing{}
		return l, t.walk(ctx, l, old, "", allButCaches)
	}
	// Git lists on one core, so the others stat the files that it will most likely name again.
	var statting sync.WaitGroup
	statting.Go(func() { _ = t.statUnseen(ctx, old, true) })
	defer statting.Wait()
	return t.listWithGit(ctx, top, old, statting.Wait)
}

// A batch is some entries of one folder. The first of each folder looks at the folder's own stamp too.
type batch struct {
	folder  *folder
	entries []entry
	isFirst bool
	// These are what statBatch has found.
	restamped, disturbed bool
	unreadBytes          int64
}

// statAll stats every entry, and returns the folders that may hold other names than they did.
func (t *Tree) statAll(ctx context.Context, l *listing) (restamped []*folder, err error) {
	batches := t.batchesOf(l, true)
	err = t.statBatches(ctx, l, batches)
	for _, b := range batches {
		if b.restamped {
			restamped = append(restamped, b.folder)
		}
	}
	return restamped, err
}

func (t *Tree) batchesOf(l *listing, withFolders bool) []batch {
	batches := make([]batch, 0, len(l.folders))
	for i := range l.folders {
		f := &l.folders[i]
		for start := 0; start == 0 || start < len(f.entries); start += batchSize {
			b := batch{folder: f, entries: f.entries[start:min(start+batchSize, len(f.entries))], isFirst: withFolders && start == 0}
			if withFolders || slices.ContainsFunc(b.entries, func(e entry) bool { return e.seenIn != t.scan }) {
				batches = append(batches, b)
			}
		}
	}
	return batches
}

func (t *Tree) statBatches(ctx context.Context, l *listing, batches []batch) error {
	err := parallel(ctx, len(batches), func(i int) { t.statBatch(&batches[i]) })
	for _, b := range batches {
		l.unreadBytes += b.unreadBytes
		if b.disturbed {
			l.disturbedIn = t.scan
		}
	}
	return err
}

func (t *Tree) statBatch(b *batch) {
	path, entries := b.folder.path, b.entries
	dir, dirErr := openFolder(t.Abs(path))
	if dirErr == nil {
		defer dir.close()
	}
	if b.isFirst {
		b.restamped = !t.untouchedAndOpen(b.folder, dir, dirErr)
	}
	for i := range entries {
		e := &entries[i]
		if e.seenIn == t.scan {
			continue
		}
		e.seenIn = t.scan
		var now stamp
		kind := kindOf(now, dirErr)
		if dirErr == nil {
			now, kind = t.statEntry(dir, path, e.name)
		}
		moved := now != e.stamp || kind != e.kind
		if moved {
			e.movedIn = t.scan
			e.onlyCtimeMoved = now.size == e.stamp.size && now.mtime == e.stamp.mtime && now.inode == e.stamp.inode
		}
		if moved || !e.settled {
			e.stamp, e.kind, e.hashed, e.settled = now, kind, false, t.settled(now)
			b.disturbed = b.disturbed || moved || kind != absent
		}
		if !e.hashed && kind != absent {
			b.unreadBytes += now.size
		}
	}
}

func (t *Tree) statEntry(dir folderHandle, path, name string) (stamp, kind) {
	now, err := dir.lstat(name)
	kind := kindOf(now, err)
	if kind == link {
		now, err = linkStamp(now, t.Abs(path+name))
		if err != nil {
			kind = unreadable
		}
	}
	return now, kind
}

func kindOf(s stamp, err error) kind {
	switch {
	case isAbsent(err):
		return absent
	case err != nil:
		return unreadable
	case s.mode.IsRegular() && s.mode&0o100 != 0:
		return executable
	case s.mode.IsRegular():
		return regular
	case s.mode&fs.ModeSymlink != 0:
		return link
	case s.mode.IsDir():
		return absent
	case s.mode&fs.ModeCharDevice != 0:
		return absent // Claude Code's sandbox mounts /dev/null on names that must not be created
	}
	return special
}

// linkStamp returns a stamp that changes with a link and with the file that it leads to.
// Its mode is that file's, if there is one.
func linkStamp(own stamp, path string) (stamp, error) {
	target, err := statPath(path)
	if err != nil && !isAbsent(err) {
		return stamp{}, err
	}
	if err != nil || !target.mode.IsRegular() {
		return own, nil
	}
	if target.ctime != 0 { // else its file system has none, and it must never settle
		target.ctime = max(target.ctime, own.ctime)
	}
	target.inode ^= bits.RotateLeft64(own.inode, 32)
	return target, nil
}

func isAbsent(err error) bool {
	return err != nil && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP))
}

// Signature returns a text that changes whenever a file is written or replaced. It is empty while the file
// is too young for that to be sure.
func (t *Tree) Signature(path string) string {
	s, err := statPath(path)
	if err != nil || t.Now().UnixNano()-max(s.mtime, s.ctime) < int64(SettleTime) {
		return ""
	}
	return fmt.Sprint(s.size, s.mtime, s.ctime, s.inode)
}

// Watch notes the present state of a file. The function that it returns reports whether
// the file has been written since.
func Watch(path string) (written func() bool) {
	before, _ := statPath(path)
	return func() bool {
		after, err := statPath(path)
		return err == nil && after != before
	}
}

// Metadata returns a text that changes whenever a regular file is written or replaced, and the time of that.
// It follows links. The text is empty for anything but a regular file.
func Metadata(path string) (string, time.Time) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", time.Time{}
	}
	target, _ := filepath.EvalSymlinks(path)
	s, _ := statPath(target)
	return fmt.Sprint(s.size, s.mtime, s.ctime, s.inode), time.Unix(0, cmp.Or(s.ctime, s.mtime))
}
