// Package lock provides operating-system file locks and durable file writes.
//
// Locks die with their process, so nothing here judges one stale by age or process id.
package lock

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
)

// Acquire takes the exclusive lock on path, creating the empty file if needed, and waits
// until ctx ends. Deleting or replacing the file while it is held admits a second holder.
func Acquire(ctx context.Context, path string) (release func(), err error) {
	file := flock.New(path)
	held, err := file.TryLock()
	if err == nil && !held {
		err = block(ctx, file, file.Lock)
	}
	if err != nil {
		return nil, err
	}
	// The closure also keeps the file from the garbage collector, which would release it.
	return func() { _ = file.Unlock() }, nil
}

// Held reports whether a process holds the exclusive lock on path. It creates nothing.
func Held(path string) (bool, error) {
	file := probe(path)
	free, err := file.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return !free, file.Unlock()
}

// AwaitRelease returns once no process holds the exclusive lock on path. It creates nothing.
func AwaitRelease(ctx context.Context, path string) error {
	file := probe(path)
	err := block(ctx, file, file.RLock)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Unlock()
}

func probe(path string) *flock.Flock {
	return flock.New(path, flock.SetFlag(os.O_RDONLY))
}

// block waits in the kernel's queue, because polling starves some waiters under contention.
func block(ctx context.Context, file *flock.Flock, take func() error) error {
	taken := make(chan error)
	go func() {
		err := take()
		select {
		case taken <- err:
		case <-ctx.Done():
			_ = file.Unlock()
		}
	}()
	select {
	case err := <-taken:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
