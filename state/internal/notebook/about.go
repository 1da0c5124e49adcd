package notebook

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// These limits keep notes cheap to show, because a note's files are read again each time.
const (
	maxSubjects     = 20
	maxSubjectFiles = 2000
	maxSubjectBytes = 32 << 20
)

// cleanPath cleans a path that may be written with either kind of slash.
func cleanPath(written string) string { return path.Clean(strings.ReplaceAll(written, `\`, "/")) }

func validateSubjects(subjects []model.Subject) error {
	if len(subjects) > maxSubjects {
		return fault.Request(fault.LimitExceeded, "a note is about at most 20 paths; name their folder instead")
	}
	for _, subject := range subjects {
		switch {
		case !place.IsLocal(subject.Path):
			return fault.Request(fault.PathInvalid, "a note cannot be about %.200q, which lies outside the project", subject.Path)
		case slices.Contains(strings.Split(strings.ToLower(subject.Path), "/"), ".git"):
			return fault.Request(fault.PathInvalid, "a note cannot be about %.200q, which is Git's own", subject.Path)
		case strings.ContainsAny(subject.Path, "\r\n") || subject.Path != cleanPath(strings.TrimSpace(subject.Path)):
			return fault.Request(fault.PathInvalid, "a note cannot be about %.200q, whose name not every system reads alike; name its folder", subject.Path)
		}
	}
	return nil
}

// A Binder computes and compares the digests of the files that notes are about. It reads each path once.
type Binder struct {
	project  place.Project
	files    *receipt.Project
	readings map[string]reading
}

type reading struct {
	digest string
	err    error
}

// NewBinder returns a Binder that uses files to list the contents of folders.
func NewBinder(project place.Project, files *receipt.Project) *Binder {
	return &Binder{project: project, files: files, readings: map[string]reading{}}
}

// Bind returns the subjects for paths that a user has typed.
func (b *Binder) Bind(ctx context.Context, typed []string) (subjects []model.Subject, err error) {
	var paths []string
	for _, name := range typed {
		if name == "" {
			return nil, fault.Request(fault.PathInvalid, "--about is empty; is a shell variable unset?")
		}
		stored, err := b.project.StoredPath(b.project.Root, place.RealPath(place.Resolve(b.project.WorkDir, name)))
		if err != nil {
			return nil, err
		}
		paths = append(paths, stored)
	}
	for _, stored := range model.SortedSet(paths) {
		subjects = append(subjects, model.Subject{Path: stored})
	}
	if err := validateSubjects(subjects); err != nil {
		return nil, err
	}
	for i, subject := range subjects {
		subjects[i].Digest, err = b.digest(ctx, subject.Path)
		if place.IsMissing(err) {
			return nil, fault.Request(fault.FileMissing, "a note cannot be about %.200q: there is no such file or folder", subject.Path)
		}
		if err != nil {
			return nil, fault.Request(fault.FileUnreadable, "a note cannot be about %.200q: %v", subject.Path, err)
		}
	}
	return subjects, nil
}

// Changed returns the paths that have changed, are gone, or cannot be read. A hand-written subject without a
// digest is returned only if it is gone.
func (b *Binder) Changed(ctx context.Context, subjects []model.Subject) (paths []string) {
	for _, subject := range subjects {
		if !b.stands(ctx, subject) {
			paths = append(paths, subject.Path)
		}
	}
	return paths
}

func (b *Binder) stands(ctx context.Context, subject model.Subject) bool {
	if subject.Digest != "" {
		digest, err := b.digest(ctx, subject.Path)
		return err == nil && digest == subject.Digest
	}
	root, err := os.OpenRoot(b.project.Root)
	if err != nil {
		return false
	}
	defer root.Close()
	_, err = root.Lstat(subject.Path)
	return err == nil
}

func (b *Binder) digest(ctx context.Context, name string) (string, error) {
	known, isKnown := b.readings[name]
	if !isKnown {
		known.digest, known.err = b.read(ctx, name)
		b.readings[name] = known
	}
	return known.digest, known.err
}

// read computes the digest of a file or folder. It ignores line ends and modes, in which clones of one commit differ.
func (b *Binder) read(ctx context.Context, name string) (string, error) {
	const digestBytes = 8
	root, err := os.OpenRoot(b.project.Root)
	if err != nil {
		return "", err
	}
	defer root.Close()
	paths, err := b.filesOf(ctx, root, name)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	room := int64(maxSubjectBytes)
	for _, path := range paths {
		contents, err := contentsOf(ctx, root, path, room)
		if err != nil {
			return "", err
		}
		room -= int64(len(contents))
		fmt.Fprintf(sum, "%s\x00%x", path, sha256.Sum256(bytes.ReplaceAll(contents, []byte("\r\n"), []byte("\n"))))
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:digestBytes]), nil
}

func (b *Binder) filesOf(ctx context.Context, root *os.Root, name string) ([]string, error) {
	info, err := root.Lstat(name)
	if err != nil || !info.IsDir() {
		return []string{name}, err
	}
	paths, err := b.files.FilesIn(ctx, name)
	switch {
	case err != nil:
		return nil, err
	case len(paths) == 0:
		return nil, errors.New("it holds no file that Git would see")
	case len(paths) > maxSubjectFiles:
		return nil, errors.New("it holds more than the limit of 2,000 files")
	}
	return paths, nil
}

// contentsOf reads a file of at most room bytes. For a link it returns the link's text, and does not follow it.
func contentsOf(ctx context.Context, root *os.Root, name string, room int64) ([]byte, error) {
	info, err := root.Lstat(name)
	switch {
	case err != nil:
		return nil, err
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := root.Readlink(name)
		return []byte(target), err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > room:
		return nil, errors.New("it holds more than the limit of 32 MiB")
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, room))
}
