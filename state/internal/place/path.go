package place

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Resolve makes a path absolute, without looking at the disk.
func Resolve(base, name string) string {
	name = filepath.FromSlash(name)
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(base, name)
}

// RealPath follows the links in as much of an absolute path as exists.
func RealPath(abs string) string {
	if resolved, err := filepath.EvalSymlinks(abs); err == nil {
		return resolved
	}
	if parent := filepath.Dir(abs); parent != abs {
		return filepath.Join(RealPath(parent), filepath.Base(abs))
	}
	return abs
}

// IsLocal reports whether a stored path or a glob stays within the project, whichever system
// wrote it.
func IsLocal(stored string) bool {
	segments := strings.FieldsFunc(stored, func(r rune) bool { return r == '/' || r == '\\' })
	hasDrive := len(stored) > 2 && stored[1] == ':' && (stored[2] == '/' || stored[2] == '\\')
	return len(segments) > 0 && stored[0] != '/' && !hasDrive && filepath.VolumeName(stored) == "" && !slices.Contains(segments, "..")
}

// Exists reports whether a path exists, even as a broken link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsFolder reports whether a path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// HasEntries reports whether a folder is there and not empty, without reading all of it.
func HasEntries(dir string) bool {
	folder, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer folder.Close()
	_, err = folder.Readdirnames(1)
	return err == nil
}

// IsMissing reports whether an error says that there is no such file.
func IsMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// IsRealFolder reports whether a path is a folder, and no link to one.
func IsRealFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
