package lock

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/windows"
)

// renameio offers nothing on Windows. Modes mean nothing there either: the new file
// inherits its folder's access list.
func swap(path string, data []byte, _ fs.FileMode) error {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path))
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err == nil {
		err = file.Sync()
	}
	err = errors.Join(err, file.Close())
	if err == nil {
		// An open reader or a virus scanner blocks the rename for a moment.
		err = retry(func() error { return os.Rename(file.Name(), path) },
			windows.ERROR_ACCESS_DENIED, windows.ERROR_SHARING_VIOLATION, windows.ERROR_FILE_NOT_FOUND)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// Windows has no documented way to sync a folder.
func syncDir(string, func(*os.File) error) error { return nil }

// ReadFile reads a file that a writer may be replacing at this moment.
func ReadFile(path string) (data []byte, err error) {
	err = retry(func() error {
		data, err = os.ReadFile(path)
		return err
	}, windows.ERROR_ACCESS_DENIED, windows.ERROR_SHARING_VIOLATION)
	return data, err
}

func retry(attempt func() error, passing ...error) error {
	deadline := time.Now().Add(2 * time.Second)
	for {
		err := attempt()
		if !slices.ContainsFunc(passing, func(e error) bool { return errors.Is(err, e) }) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
}
