package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"example.com/devstate.git/cmd/internal/code"
	"example.com/devstate.git/cmd/internal/host"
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

	settings settings
	// name is the file's path in the project.
	name, path string
	before     string
	after      editedFile
}

// An editedFile is a file's contents after an edit.
type editedFile interface {
	Exists() bool
	Text() string
	Bytes() ([]byte, error)
}

// detect lists the hosts whose folder is in the project or whose program is on PATH.
func detect(project string) []host.Host {
	var found []host.Host
	for _, h := range host.All() {
		if _, err := exec.LookPath(h.Name); err == nil || exists(filepath.Dir(settingsPath(h, project))) {
			found = append(found, h)
		}
	}
	return found
}

// planInstall works out the settings with our hooks in them, calling program.
func planInstall(h host.Host, project, program string, features Features) (Change, error) {
	change, err := plan(h, project, program, func(s settings) error {
		if err := s.refuseToOverride(project, features); err != nil {
			return err
		}
		return s.install(features)
	})
	if err != nil {
		return Change{}, err
	}
	change.Advice.note(code.TrustStep, "Left to you: %s", h.TrustStep)
	if obstacle := change.settings.obstacle(); obstacle != "" {
		change.Advice.warn(code.SettingsUnread, "%s", obstacle)
	}
	if features.Subagents && !h.ReportsSubagents {
		change.Advice.warn(code.NoSubagentEvents, "--subagents does nothing on %s; record delegated work with devstate start ID --by WHO", h.Title)
	}
	if program != host.ProgramOnPath {
		change.Advice.warn(code.AbsolutePath, "The hooks call %s, which PATH does not lead to; before you commit %s, put it on PATH and install again", program, h.SettingsFile)
	}
	return change, nil
}

// refuseToOverride keeps our entries from switching off hooks that the user has in the host's other file.
func (s settings) refuseToOverride(project string, features Features) error {
	if s.host.OverriddenFile == "" {
		return nil
	}
	other, err := readDocument(filepath.Join(project, filepath.FromSlash(s.host.OverriddenFile)))
	if err != nil {
		return nil // the host runs no hook from it either
	}
	for _, event := range eventsFor(s.host, features) {
		theirs, _ := other.Children(jsonedit.Path{"hooks", event})
		here, _ := s.document.Children(below(s.eventsPath(), event))
		if len(theirs) > 0 && len(here) == 0 {
			return fmt.Errorf("a %s hook here would switch off those in %s, which belong in this file too", event, s.host.OverriddenFile)
		}
	}
	return nil
}

// planUninstall works out the settings without our hooks.
func planUninstall(h host.Host, project, program string) (Change, error) {
	return plan(h, project, program, settings.uninstall)
}

func plan(h host.Host, project, program string, edit func(settings) error) (Change, error) {
	s, err := readSettings(h, project, program)
	if err != nil {
		return Change{}, err
	}
	change := Change{settings: s, name: h.SettingsFile, path: settingsPath(h, project), before: s.document.Text(), after: s.document}
	if err := edit(s); err != nil {
		return Change{}, fmt.Errorf("%s: %w", h.SettingsFile, err)
	}
	return change, nil
}

func settingsPath(h host.Host, project string) string {
	return filepath.Join(project, filepath.FromSlash(h.SettingsFile))
}

func readSettings(h host.Host, project, program string) (settings, error) {
	document, err := readDocument(settingsPath(h, project))
	if err != nil {
		return settings{}, fmt.Errorf("%s: %w", h.SettingsFile, err)
	}
	return settings{h, hookCommand(h, program), document}, nil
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

// obstacle says why the host would not read the file, or returns "".
func (s settings) obstacle() string {
	var unread []string
	dialect := s.document.Dialect()
	if dialect.UTF16 && !s.host.ReadsUTF16 {
		unread = append(unread, "UTF-16")
	} else if dialect.BOM && !s.host.ReadsBOM {
		unread = append(unread, "a byte order mark")
	}
	if dialect.Comments && !s.host.ReadsComments {
		unread = append(unread, "comments")
	}
	if dialect.TrailingCommas {
		unread = append(unread, "trailing commas")
	}
	if unread == nil {
		return ""
	}
	return fmt.Sprintf("%s runs no hook from a file with %s: save %s as plain JSON in UTF-8",
		s.host.Title, strings.Join(unread, " or "), s.host.SettingsFile)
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
		return removeWithEmptyFolder(target, filepath.Dir(c.path))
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

func removeWithEmptyFolder(file, folder string) error {
	if err := os.Remove(file); err != nil {
		return err
	}
	if info, err := os.Lstat(folder); err == nil && info.IsDir() {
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
