package store

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"sync"
	"time"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/place"
)

// How long a writer waits for the lock.
const (
	lockWait = 10 * time.Second
	forever  = time.Duration(math.MaxInt64)
)

// A heldLock is a lock on a file. It excludes others only while that file stays at its path: removing a session
// deletes the file, and the next session of that name gets a new file.
type heldLock struct {
	path string
	// file stays open so that the system cannot reuse its inode for another file.
	file    *os.File
	release func()
}

// hold waits for the lock on path, and tries again if the file was replaced during the wait.
func hold(ctx context.Context, path string) (*heldLock, error) {
	for {
		file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE, 0o600)
		if err != nil {
			return nil, err
		}
		unlock, err := lock.Acquire(ctx, path)
		if err != nil {
			_ = file.Close()
			return nil, err
		}
		held := &heldLock{path: path, file: file, release: sync.OnceFunc(func() {
			unlock()
			_ = file.Close()
		})}
		if held.inPlace() {
			return held, nil
		}
		held.release()
	}
}

func (l *heldLock) inPlace() bool {
	held, err := l.file.Stat()
	if err != nil {
		return false
	}
	atPath, err := os.Stat(l.path)
	return err == nil && os.SameFile(held, atPath)
}

// A lockMode says what a writer may do to get a folder that it can write in.
type lockMode int

const (
	// asItLies neither moves nor creates the session.
	asItLies lockMode = iota
	// mayLend moves the session into the work tree if this process cannot write at its home.
	mayLend
	// mayCreate also makes the session's folder.
	mayCreate
)

// lockForWriting takes the session's writer lock, and returns the store at the site where the session now stays.
// A session whose folder is gone is absent.
func (s Store) lockForWriting(ctx context.Context, wait time.Duration, mode lockMode) (Store, *heldLock, error) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	there, releaseSite, err := s.holdSite(ctx, mode)
	if err != nil {
		return s, nil, s.lockError(ctx, wait, err)
	}
	if mode == mayCreate {
		err = there.makeFolders()
	}
	var held *heldLock
	if err == nil {
		held, err = hold(ctx, there.Path(place.LockName))
	}
	if err != nil {
		releaseSite()
		return s, nil, s.lockError(ctx, wait, err)
	}
	releaseSession := held.release
	held.release = func() {
		releaseSession()
		releaseSite()
	}
	return there, held, nil
}

func (s Store) makeFolders() error {
	for _, dir := range s.Place.FoldersToCreate() {
		if err := s.makeFolder(dir); err != nil {
			return fault.CannotWrite(err)
		}
	}
	return nil
}

// lockError says why a lock could not be taken.
func (s Store) lockError(ctx context.Context, wait time.Duration, err error) error {
	_, isWorded := errors.AsType[*fault.Error](err)
	switch {
	case isWorded:
		return err
	case errors.Is(err, fs.ErrNotExist):
		return s.Place.Absent()
	case ctx.Err() == nil:
		return fault.CannotWrite(err)
	case errors.Is(err, context.DeadlineExceeded):
		return fault.New(fault.Busy, fault.WriterLockBusy,
			"another process has held the session's lock past the limit of %g s; if it is stopped, resume or end it, then run the command again", wait.Seconds())
	}
	return fault.New(fault.Busy, fault.Interrupted, "%v while waiting for the session's lock", err)
}

// HoldStill locks the session in a folder against writers and gc while it is copied, and creates nothing there. If
// locking fails, the copy goes ahead: it checks every hash anyway.
func HoldStill(ctx context.Context, folder *os.Root) (release func()) {
	info, err := folder.Lstat(place.LockName)
	if err != nil || !info.Mode().IsRegular() {
		return func() {}
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	held, err := hold(ctx, place.Resolve(folder.Name(), place.LockName))
	if err != nil {
		return func() {}
	}
	return held.release
}
