// Package notebook keeps the project's notes, one file each in DEV_STATE/notes (file.go), and binds any
// note to the files that it is about (about.go).
//
// The notes come with the repository, so they are untrusted: no link is followed to a note, and no path that a
// note names outside the project is read.
package notebook

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// Folder is where the notes lie in the project.
const Folder = place.StoreName + "/" + place.NotesName

const maxNotes = 20_000

// Path returns where a note lies in the project.
func Path(id string) string { return Folder + "/" + id + place.NoteSuffix }

// Read returns the project's notes in the order of their file names, and a warning for each file that is not a valid note.
func Read(ctx context.Context, project place.Project) (notes []model.Note, problems []fault.Diagnostic) {
	warn := func(path string, cause error) {
		problems = append(problems, fault.Warning(fault.NoteInvalid, "%s is not read: %v", path, cause))
	}
	entries, err := list(project)
	if err != nil {
		warn(Folder, err)
	}
	if len(entries) > maxNotes {
		warn("the rest of "+Folder, errors.New("a project holds at most 20,000 notes"))
		entries = entries[:maxNotes]
	}
	for _, entry := range entries {
		if ctx.Err() != nil {
			warn("the rest of "+Folder, errors.New("out of time"))
			break
		}
		note, err := readOne(project, entry)
		if err != nil {
			warn(Folder+"/"+entry.Name(), err)
			continue
		}
		notes = append(notes, note)
	}
	return notes, problems
}

// list returns the entries of the notes folder, without hidden files and editors' backups.
func list(project place.Project) ([]fs.DirEntry, error) {
	if !place.Exists(project.Abs(Folder)) {
		return nil, nil
	}
	if err := refuseLinks(project); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(project.Abs(Folder))
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(entry.Name(), "~")
	}), err
}

func refuseLinks(project place.Project) error {
	for _, folder := range []string{place.StoreName, Folder} {
		if info, err := os.Lstat(project.Abs(folder)); err == nil && !info.IsDir() {
			return fmt.Errorf("%s is a link or a file, and not a folder of the project's own", folder)
		}
	}
	return nil
}

func readOne(project place.Project, entry fs.DirEntry) (model.Note, error) {
	id, isNote := strings.CutSuffix(entry.Name(), place.NoteSuffix)
	if !entry.Type().IsRegular() {
		return model.Note{}, errors.New("it is a link, a folder or a special file")
	}
	if !isNote {
		return model.Note{}, errors.New("the name of a note ends in " + place.NoteSuffix)
	}
	file, err := os.Open(project.Abs(Path(id)))
	if err != nil {
		return model.Note{}, errors.Unwrap(err) // without the path, which is local
	}
	defer file.Close()
	note, err := decode(file)
	note.ID = id
	if info, statErr := file.Stat(); note.At.IsZero() && statErr == nil {
		note.At = info.ModTime().UTC()
	}
	return note, err
}

// Keep writes a note, and returns its id. Repeating an existing note only updates the digests of its files.
func Keep(ctx context.Context, project place.Project, note model.Note) (id string, changed bool, err error) {
	if err := validateText(note.Text); err != nil {
		return "", false, err
	}
	if err := refuseLinks(project); err != nil {
		return "", false, fault.CannotWrite(err)
	}
	known, problems := Read(ctx, project)
	note.ID = newID(note.Text)
	position := slices.IndexFunc(known, note.Repeats)
	switch {
	case position >= 0 && (note.About == nil || slices.Equal(known[position].About, note.About)):
		note.ID = known[position].ID
		return note.ID, false, save(project, note.ID, nil)
	case position >= 0:
		note.ID = known[position].ID
	case len(known)+len(problems) >= maxNotes:
		return "", false, fault.Request(fault.LimitExceeded, "a project holds at most 20,000 notes").Try("drop", "--note", "ID")
	}
	return note.ID, true, save(project, note.ID, encode(note))
}

// save writes a note's file and the store's guards. If text is nil it writes only the guards, so that Git sees the note.
func save(project place.Project, id string, text []byte) error {
	err := os.MkdirAll(project.StoreDir(), 0o700)
	if err == nil {
		err = os.MkdirAll(project.Abs(Folder), 0o755)
	}
	if err == nil {
		err = project.MakeStore()
	}
	if err == nil {
		err = lock.OS().SyncDir(project.StoreDir())
	}
	if err == nil && text != nil {
		err = lock.Replace(project.Abs(Path(id)), text, 0o644)
	}
	return fault.CannotWrite(err)
}

// newID joins the note's first words, for people to read, to a random suffix, so that branches never choose the same id.
func newID(text string) string {
	const wordBytes, randomLetters = 32, 8
	id := ""
	for _, word := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }) {
		if len(id)+len(word) > wordBytes {
			break
		}
		id += word + "-"
	}
	return id + strings.ToLower(rand.Text()[:randomLetters])
}

// Remove deletes a note's file, even if it is malformed. name is the note's id, file name or path.
func Remove(project place.Project, name string) (id string, found bool, err error) {
	id = strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(name), Folder+"/"), place.NoteSuffix)
	entries, _ := list(project)
	if !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == id+place.NoteSuffix }) {
		return "", false, nil
	}
	err = os.Remove(project.Abs(Path(id)))
	if err == nil {
		err = lock.OS().SyncDir(project.Abs(Folder))
	}
	if err != nil {
		return "", true, fault.CannotWrite(err)
	}
	return id, true, nil
}
