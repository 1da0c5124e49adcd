//go:build !windows

package lock

import (
	"errors"
	"os"
	"syscall"
)

func rename(from, to string) error { return os.Rename(from, to) }

func syncDir(path string, sync func(*os.File) error) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	err = sync(dir)
	// Some file systems cannot sync a folder; there is nothing more to ask of them.
	if errors.Is(err, syscall.ENOTSUP) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return err
}

// ReadFile reads a file that a writer may be replacing at this moment.
func ReadFile(path string) ([]byte, error) { return os.ReadFile(path) }
