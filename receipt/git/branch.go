package git

import (
	"cmp"
	"context"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Branch returns the branch that is checked out, or "". Every status asks, so it reads Git's file where it can.
func Branch(ctx context.Context, dir string) string {
	own, _ := foldersOf(Top(dir))
	ref, isBranch := strings.CutPrefix(readRef(own, "HEAD"), "ref: refs/heads/")
	switch {
	case ref == ".invalid": // the repository keeps its refs in a table
		out, _ := run(ctx, dir, "", "symbolic-ref", "--short", "--quiet", "HEAD")
		return strings.TrimSpace(out)
	case isBranch:
		return ref
	}
	return ""
}

// DefaultBranches returns the names that the branch may have from which work starts, the likeliest first.
func DefaultBranches(dir string) []string {
	_, common := foldersOf(Top(dir))
	if name, isKnown := strings.CutPrefix(readRef(common, "refs/remotes/origin/HEAD"), "ref: refs/remotes/origin/"); isKnown {
		return []string{name, "main", "master"}
	}
	return []string{"main", "master"}
}

// ForkPoint returns the last commit that HEAD shares with the default branch, or "".
func ForkPoint(ctx context.Context, dir string) string {
	for _, name := range DefaultBranches(dir) {
		// With several, Git takes the newest commit that any of them has.
		local, remote := "refs/heads/"+name, "refs/remotes/origin/"+name
		for _, refs := range [][]string{{local, remote}, {local}, {remote}} {
			if base := mergeBase(ctx, dir, refs...); base != "" {
				return base
			}
		}
	}
	return ""
}

// MergeBase returns the last commit that HEAD shares with another, or "".
func MergeBase(ctx context.Context, dir, commit string) string {
	if _, err := hex.DecodeString(commit); err != nil || commit == "" {
		return ""
	}
	return mergeBase(ctx, dir, commit)
}

func mergeBase(ctx context.Context, dir string, revisions ...string) string {
	out, _ := run(ctx, dir, "", append([]string{"merge-base", "HEAD"}, revisions...)...)
	return strings.TrimSpace(out)
}

// Differing returns the files below dir that differ between two commits, which Git must have named.
func Differing(ctx context.Context, dir, from, to string) ([]string, error) {
	out, err := run(ctx, dir, "", "diff-tree", "-r", "-z", "--name-only", "--relative", from, to, "--")
	return slices.Collect(Fields(out)), err
}

// foldersOf returns a work tree's own Git folder, and the one that it shares with the other worktrees.
func foldersOf(top string) (own, common string) {
	if top == "" {
		return "", ""
	}
	own = cmp.Or(pathIn(top, ".git", "gitdir:"), filepath.Join(top, ".git"))
	return own, cmp.Or(pathIn(own, "commondir", ""), own)
}

// pathIn returns the path that one of Git's files holds, or "".
func pathIn(folder, file, prefix string) string {
	path := filepath.FromSlash(strings.TrimSpace(strings.TrimPrefix(readRef(folder, file), prefix)))
	switch {
	case path == "":
		return ""
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// readRef returns the line in one of Git's small files, or "".
func readRef(folder, name string) string {
	path := filepath.Join(folder, name)
	if info, err := os.Lstat(path); folder == "" || err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}
