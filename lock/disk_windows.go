package lock

import (
	"errors"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/windows"
)

// rename waits for an open reader or a virus scanner, either of which blocks it for a moment.
func rename(from, to string) error {
	return retry(func() error { return os.Rename(from, to) },
		windows.ERROR_ACCESS_DENIED, windows.ERROR_SHARING_VIOLATION, windows.ERROR_FILE_NOT_FOUND)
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
