package config

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/place"
)

const (
	lockName = ".config.lock"
	lockWait = 10 * time.Second
)

// Edit adds entries to the file, or removes them. A requirement replaces any requirement with the same command.
// The other entries keep their order and their spelling.
func Edit(ctx context.Context, project place.Project, entries Config, remove bool) (changed bool, err error) {
	// Try the edit before locking, so that a refused or needless edit creates nothing.
	_, changed, err = edited(project, entries, remove)
	if err != nil || !changed {
		return false, err
	}
	release, err := lockStore(ctx, project)
	if err != nil {
		return false, fault.CannotWrite(err)
	}
	defer release()
	text, changed, err := edited(project, entries, remove)
	if err != nil || !changed {
		return false, err
	}
	if err := save(filepath.Join(project.Root, Name), text); err != nil {
		return false, fault.CannotWrite(err)
	}
	return true, nil
}

func lockStore(ctx context.Context, project place.Project) (release func(), err error) {
	if err := project.MakeStore(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	return lock.Acquire(ctx, filepath.Join(project.StoreDir(), lockName))
}

// save writes the config. It removes the file if the config is empty, unless the file is a link that others may share.
func save(path string, text []byte) error {
	target := place.RealPath(path)
	if string(text) == "{}\n" && target == path {
		if err := os.Remove(path); err != nil {
			return err
		}
		return lock.OS().SyncDir(filepath.Dir(path))
	}
	return lock.Replace(target, text, 0o644)
}

// edited returns the file's text after the edit, without writing it.
func edited(project place.Project, entries Config, remove bool) (text []byte, changed bool, err error) {
	w, _, err := load(project)
	if err != nil {
		return nil, false, err
	}
	before := w.encode()
	e := editor{project: project, remove: remove}
	w.Ignore = e.globs(w.Ignore, entries.Ignore, "ignore")
	w.Prose = e.globs(w.Prose, entries.Prose, "prose")
	for _, required := range entries.Required {
		w.Required = e.requirement(w.Required, required)
	}
	if e.err != nil {
		return nil, false, e.err
	}
	text = w.encode()
	if _, _, err := parse(project, bytes.NewReader(text)); err != nil {
		return nil, false, fault.Request(fault.ConfigInvalid, "%s could not be used after that: %v", Name, err)
	}
	return text, !bytes.Equal(before, text), nil
}

func (w written) encode() []byte {
	// This matches a key with its indented list of strings or numbers.
	listOfValues := regexp.MustCompile(`(?m)^ *"\w+": \[\n(?: *["\d-].*\n)+ *\],?`)
	return listOfValues.ReplaceAllFunc(schemas.JSON(w, "  "), onOneLine)
}

// onOneLine puts a list on one line if it fits, as Prettier would. The file is committed, and a fresh clone has no
// guard against Prettier.
func onOneLine(list []byte) []byte {
	const width = 80
	lines := strings.Split(string(list), "\n")
	joined := lines[0]
	for _, line := range lines[1:] {
		if strings.HasSuffix(joined, ",") {
			joined += " "
		}
		joined += strings.TrimSpace(line)
	}
	if utf8.RuneCountInString(joined) > width {
		return list
	}
	return []byte(joined)
}

// An editor changes the lists of a file that is known to be valid.
type editor struct {
	project place.Project
	remove  bool
	err     error
}

func (e *editor) globs(list, globs []string, key string) []string {
	for _, glob := range globs {
		isSame := func(spelled string) bool {
			cleaned, _ := e.project.CleanGlobs([]string{spelled})
			return slices.Contains(cleaned, glob)
		}
		isThere := slices.ContainsFunc(list, isSame)
		switch {
		case e.remove && isThere:
			list = slices.DeleteFunc(list, isSame)
		case e.remove:
			e.err = fault.Request(fault.EntryMissing, "%s has no %s glob %.200q", Name, key, glob).Try("config")
		case !isThere:
			list = append(list, glob)
		}
	}
	return list
}

func (e *editor) requirement(list []writtenRequirement, wanted Requirement) []writtenRequirement {
	cleaned := func(entry writtenRequirement) Requirement {
		required, _ := entry.clean(e.project)
		return required
	}
	isSame := func(entry writtenRequirement) bool { return cleaned(entry).Hash == wanted.Hash }
	entry := writtenRequirement{Argv: wanted.Argv, Terms: wanted.Terms}
	if wanted.Cwd != "." {
		entry.Cwd = wanted.Cwd
	}
	at := slices.IndexFunc(list, isSame)
	switch {
	case e.remove && at < 0:
		e.err = fault.Request(fault.EntryMissing, "%s does not require %s in %s", Name, wanted.Text(), wanted.Cwd).Try("config")
	case e.remove:
		return slices.DeleteFunc(list, isSame)
	case at < 0:
		return append(list, entry)
	case !cleaned(list[at]).Terms.Equal(wanted.Terms):
		return slices.Insert(slices.DeleteFunc(list, isSame), at, entry)
	}
	return list
}
