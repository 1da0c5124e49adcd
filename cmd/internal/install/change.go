package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/diff"

	"example.com/devstate.git/cmd/internal/install/jsonedit"
	"example.com/devstate.git/lock"
)

const (
	maxLinks         = 40
	maxSettingsBytes = 8 << 20
)

// A Change is an edit of one host's settings file that has been worked out but not yet written.
type Change struct {
	// Advice is what is left for the user to do or to know.
	Advice Findings
	// Subject is what it changes, if that is not hooks.
	Subject string

	// name is the file's path in the project.
	name, path string
	before     string
	after      editedFile
}

// The subjects of a change.
const (
	ServerSubject = "MCP server"
	ConfigSubject = "settings"
)

// An editedFile is a file's contents after an edit.
type editedFile interface {
	Exists() bool
	Text() string
	Bytes() ([]byte, error)
}

func readDocument(path string) (*jsonedit.Document, error) {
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

// Needed reports whether the file would differ.
func (c Change) Needed() bool { return c.before != c.after.Text() }

// Diff shows the change as a unified diff.
func (c Change) Diff() string {
	return string(diff.Diff("a/"+c.name, []byte(c.before), "b/"+c.name, []byte(c.after.Text())))
}

// Apply writes the file, through any symbolic link, or removes one that held nothing but our hooks.
func (c Change) Apply() error {
	if !c.Needed() {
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

// remove takes the host's folder along, if that is then empty.
func (c Change) remove(file string) error {
	if err := os.Remove(file); err != nil {
		return err
	}
	folder := filepath.Dir(c.path)
	if info, err := os.Lstat(folder); err == nil && info.IsDir() && filepath.Dir(c.name) != "." {
		_ = os.Remove(folder) // fails, rightly, if it holds anything else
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
