// Package repo asks Git about a project's repository: its commits (repo.go), the commits that were made
// in this work tree (reflog.go), its edits (edited.go), and its other work trees (worktree.go). It only reads.
package repo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/devstate.git/receipt"
)

// Folder returns where dir lies in its repository, with slashes. That is "." at the top, and "" outside Git.
func Folder(dir string) string {
	for top := dir; ; top = filepath.Dir(top) {
		if receipt.HoldsRepository(top) {
			folder, _ := filepath.Rel(top, dir)
			return filepath.ToSlash(folder)
		}
		if top == filepath.Dir(top) {
			return ""
		}
	}
}

// Commit returns the full hash of the commit that a user's word names.
func Commit(ctx context.Context, dir, ref string) (string, error) {
	return resolve(ctx, dir, ref+"^{commit}")
}

// Tree returns the hash of a commit's whole tree.
func Tree(ctx context.Context, dir, commit string) (string, error) {
	return resolve(ctx, dir, commit+"^{tree}")
}

// ErrNoCommit means that Git works here, but does not know the commit.
var ErrNoCommit = errors.New("no such commit")

// resolve passes the name on stdin, where it cannot be taken for an option.
func resolve(ctx context.Context, dir, name string) (string, error) {
	out, err := receipt.Git(ctx, dir, name+"\n", "cat-file", "--batch-check=%(objectname)")
	if err != nil {
		return "", err
	}
	if len(strings.Fields(out)) != 1 { // the name, and "missing" or "ambiguous"
		return "", ErrNoCommit
	}
	return strings.TrimSpace(out), nil
}

// File returns a file as a commit has it. Its path is relative to dir, and links within the commit are
// followed. The error is fs.ErrNotExist if Git does not find the file, which Lacks can confirm.
func File(ctx context.Context, dir, commit, path string) (string, error) {
	out, err := receipt.Git(ctx, dir, commit+"^{tree}\n"+commit+":./"+path+"\n", "cat-file", "--batch", "--follow-symlinks")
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

// Lacks reports whether a commit is known not to have a path. A partial clone may only have failed to fetch it.
func Lacks(ctx context.Context, dir, commit, path string) bool {
	out, err := receipt.Git(ctx, dir, "", "--literal-pathspecs", "ls-tree", "--name-only", commit, "--", path)
	return err == nil && out == ""
}

// Ignores reports whether Git would leave a new file out of a commit.
func Ignores(ctx context.Context, dir, path string) bool {
	_, err := receipt.Git(ctx, dir, "", "check-ignore", "--quiet", "--", path)
	return err == nil
}

// fields splits the output of a command that was given -z.
func fields(out string) []string { return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }) }
