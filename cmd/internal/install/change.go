package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/diff"

	"example.com/devstate.git/cmd/internal/install/jsonedit"
	"example.com/devstate.git/lock"
)

const (
	maxLinks         = 40
	maxSettingsBytes = 8 << 20

	serverSubject = "MCP server"
	configSubject = "settings"
)

// A change is an edit of one file that has been drafted but not yet written.
type change struct {
	name, path string
	subject    string // what it changes, if that is not hooks
	before     string
	after      editedFile
}

// An editedFile is a file's contents after an edit.
type editedFile interface {
	Exists() bool
	Text() string
	Bytes() ([]byte, error)
}

// edit drafts one more step of a file's change. It reads the file only for the first step.
func edit[File editedFile](u *setup, path, subject string, read func(path string) (File, error), step func(File) error) error {
	name := u.nameOf(path)
	position := slices.IndexFunc(u.changes, func(c change) bool { return c.path == path })
	if position < 0 {
		file, err := read(path)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		position = len(u.changes)
		u.changes = append(u.changes, change{name: name, path: path, subject: subject, before: file.Text(), after: file})
	}
	if err := step(u.changes[position].after.(File)); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// readJSON returns an empty document for a file that does not exist.
func readJSON(path string) (*jsonedit.Document, error) {
	data, err := readSettingsFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return new(jsonedit.Document), nil
	}
	if err != nil {
		return nil, err
	}
	return jsonedit.Parse(data)
}

func readSettingsFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > maxSettingsBytes:
		return nil, fmt.Errorf("larger than %d MiB", maxSettingsBytes>>20)
	}
	return lock.ReadFile(path)
}

func (c change) isNeeded() bool { return c.before != c.after.Text() }

func (c change) diff() string {
	return string(diff.Diff("a/"+c.name, []byte(c.before), "b/"+c.name, []byte(c.after.Text())))
}

// apply writes the file, through any symbolic link. It removes a file that install has created and is now empty.
func (c change) apply() error {
	if !c.isNeeded() {
		return nil
	}
	target, err := followLinks(c.path)
	if err != nil {
		return err
	}
	if !c.after.Exists() {
		return c.remove(target)
	}
	data, err := c.after.Bytes()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	return lock.Replace(target, data, 0o644)
}

// remove deletes the file, and the host's folders in the project that are then empty.
func (c change) remove(file string) error {
	if err := os.Remove(file); err != nil || filepath.IsAbs(c.name) {
		return err
	}
	folder := c.path
	for name := filepath.Dir(c.name); name != "." && filepath.Base(name) != ".."; name = filepath.Dir(name) {
		folder = filepath.Dir(folder)
		if info, err := os.Lstat(folder); err != nil || !info.IsDir() || os.Remove(folder) != nil {
			break // it is a link, or holds something else
		}
	}
	return nil
}

// followLinks is filepath.EvalSymlinks for a file that need not exist yet.
func followLinks(path string) (string, error) {
	for range maxLinks {
		if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil
		}
		target, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		folder, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err != nil {
			return "", err
		}
		path = target
		if !filepath.IsAbs(target) {
			path = filepath.Join(folder, target)
		}
	}
	return "", fmt.Errorf("%s: too many symbolic links", path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
