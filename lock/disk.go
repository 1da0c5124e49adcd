package lock

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// Disk is every operation by which a store changes files.
//
// A sync puts something on the disk ahead of all later writes: Sync a file's bytes, and SyncNames the names in a
// folder. Only SyncDir also waits until all that was synced would survive a power cut. On macOS that wait is for
// the whole drive, so a write has one, at its end.
type Disk interface {
	// Mkdir creates one private folder; it is no error if that exists.
	Mkdir(path string) error
	// WriteAt makes data the end of the private file at path, from offset on.
	WriteAt(path string, offset int64, data []byte) error
	// Swap atomically puts a new private file, its bytes already synced, in path's place.
	Swap(path string, data []byte) error
	Sync(path string) error
	SyncNames(dir string) error
	// SyncDir is SyncNames, and the wait.
	SyncDir(path string) error
	// Rename moves a file or a folder within its folder.
	Rename(from, to string) error
	// Remove deletes a file or a whole folder; it is no error if there is none.
	Remove(path string) error
}

// OS returns the Disk of the real file system.
func OS() Disk { return osDisk{} }

// Replace durably and atomically sets the contents of path. An existing file keeps its
// mode; a symbolic link is replaced, not followed.
func Replace(path string, data []byte, perm fs.FileMode) error {
	if err := swap(path, data, perm); err != nil {
		return err
	}
	return OS().SyncDir(filepath.Dir(path))
}

// swap writes a file beside path, and renames that once its bytes are synced.
func swap(path string, data []byte, perm fs.FileMode) error {
	old, err := os.Lstat(path)
	keepsMode := err == nil && old.Mode().IsRegular()
	if keepsMode {
		perm = old.Mode().Perm()
	}
	temporary := filepath.Join(filepath.Dir(path), fmt.Sprintf(".%s%d", filepath.Base(path), rand.Uint64()))
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	if keepsMode {
		_ = file.Chmod(perm) // to undo the umask, where the file system has modes
	}
	_, err = file.Write(data)
	if err == nil {
		err = barrier(file)
	}
	err = errors.Join(err, file.Close())
	if err == nil {
		err = rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err
}

// SameFile reports whether two paths lead to one file that exists.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Within reports whether a path is a folder or lies below it, going by their spelling.
func Within(path, folder string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}

// IsTemporary reports whether name is of the form that a killed Swap leaves behind.
func IsTemporary(name string) bool {
	stem := strings.TrimRight(name, "0123456789")
	return len(stem) > 1 && stem[0] == '.' && stem != name
}

type osDisk struct{}

func (osDisk) Mkdir(path string) error {
	if err := os.Mkdir(path, 0o700); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func (osDisk) WriteAt(path string, offset int64, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(data, offset)
	if err == nil {
		err = file.Truncate(offset + int64(len(data)))
	}
	return errors.Join(err, file.Close())
}

func (osDisk) Swap(path string, data []byte) error { return swap(path, data, 0o600) }

func (osDisk) Sync(path string) error {
	// Windows flushes only a handle that may write.
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(barrier(file), file.Close())
}

func (osDisk) SyncNames(dir string) error { return syncDir(dir, barrier) }

func (osDisk) SyncDir(path string) error { return syncDir(path, (*os.File).Sync) }

func (osDisk) Rename(from, to string) error { return os.Rename(from, to) }

func (osDisk) Remove(path string) error { return os.RemoveAll(path) }
