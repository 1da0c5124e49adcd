package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

// ErrNoCommit means that Git works here, but does not know the commit.
var ErrNoCommit = errors.New("no such commit")

// Resolve returns the hash of the object that a name such as main^{commit} stands for. The name may be
// a user's, so it is passed on stdin, where Git cannot take it for an option.
func Resolve(ctx context.Context, dir, name string) (string, error) {
	out, err := run(ctx, dir, name+"\n", "cat-file", "--batch-check=%(objectname)")
	if err != nil {
		return "", err
	}
	if len(strings.Fields(out)) != 1 { // the name, and "missing" or "ambiguous"
		return "", ErrNoCommit
	}
	return strings.TrimSpace(out), nil
}

// File returns a file as a commit has it. Its path is relative to dir, and links within the commit are
// followed. The error is fs.ErrNotExist if Git does not find the file; see Lacks.
func File(ctx context.Context, dir, commit, path string) (string, error) {
	out, err := run(ctx, dir, commit+"^{tree}\n"+commit+":./"+path+"\n", "cat-file", "--batch", "--follow-symlinks")
	if err != nil {
		return "", err
	}
	kind, _, out := nextObject(out)
	if kind != "tree" {
		return "", ErrNoCommit
	}
	kind, text, _ := nextObject(out)
	switch kind {
	case "blob":
		return text, nil
	case "missing":
		return "", fs.ErrNotExist
	}
	return "", fmt.Errorf("%s is a folder there, or a link that leads to no file of the commit", path)
}

// nextObject reads one answer of cat-file --batch. kind is empty for a link that could not be followed.
func nextObject(out string) (kind, contents, rest string) {
	header, rest, _ := strings.Cut(out, "\n")
	if strings.HasSuffix(header, " missing") {
		return "missing", "", rest
	}
	fields := strings.Fields(header) // hash, kind and size
	if len(fields) != 3 {
		return "", "", ""
	}
	size, err := strconv.Atoi(fields[2])
	if err != nil || size >= len(rest) {
		return "", "", ""
	}
	return fields[1], rest[:size], rest[size+1:]
}

// Lacks reports whether a commit certainly does not have a path. In a partial clone, File also misses a file that was not fetched.
func Lacks(ctx context.Context, dir, commit, path string) bool {
	out, err := run(ctx, dir, "", "--literal-pathspecs", "ls-tree", "--name-only", commit, "--", path)
	return err == nil && out == ""
}

// Ignores reports whether Git would leave a new file out of a commit.
func Ignores(ctx context.Context, dir, path string) bool {
	_, err := run(ctx, dir, "", "check-ignore", "--quiet", "--", path)
	return err == nil
}

// Tracks reports whether Git's index has a file.
func Tracks(dir, path string) bool {
	out, _ := run(context.Background(), dir, "", "--literal-pathspecs", "ls-files", "--", path)
	return out != ""
}

// IsStashed reports whether git stash --all has put a folder away. It cannot come back while any of its files exists.
func IsStashed(ctx context.Context, dir, folder string) bool {
	stashes, _ := run(ctx, dir, "", "rev-list", "--walk-reflogs", "--max-count=20", "--ignore-missing", "refs/stash", "--")
	var names strings.Builder
	for stash := range strings.FieldsSeq(stashes) {
		names.WriteString(stash + "^3:./" + folder + "\n") // the third parent has the untracked files
	}
	if names.Len() == 0 {
		return false
	}
	kinds, _ := run(ctx, dir, names.String(), "cat-file", "--batch-check=%(objecttype)")
	return slices.Contains(strings.Fields(kinds), "tree")
}

// Dirty returns the files below dir that HEAD does not have as they are, sorted. With some paths, it looks at those
// alone. It runs no filter, so a file that only a filter makes equal to its blob may be among them.
func Dirty(ctx context.Context, dir string, among []string) (paths []string, _ error) {
	const maxNamed = 200 // more might not fit a command line
	top := Top(dir)
	if top == "" {
		return nil, ErrNoRepository
	}
	named := among
	if len(named) == 0 || len(named) > maxNamed {
		named = []string{"."}
	}
	status := []string{"--literal-pathspecs", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty", "--"}
	checkout := Checkout{dir, top}
	out, err := checkout.Output(ctx, "", slices.Concat(checkout.WithoutFilters(ctx), status, named)...)
	prefix := Folder(dir) + "/"
	for entry := range Fields(out) {
		path := strings.TrimPrefix(entry[len("XY "):], prefix)
		if _, isAmong := slices.BinarySearch(among, path); isAmong || among == nil {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}
