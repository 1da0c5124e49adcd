package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// StashThatMade returns the newest stash if it was made after a moment, and the work tree is still as it left it.
// Otherwise it returns "". The files in logs may have been written meanwhile.
func StashThatMade(ctx context.Context, dir string, since time.Time, logs []string) string {
	_, common := foldersOf(Top(dir))
	reflog, err := os.Stat(filepath.Join(common, "logs", "refs", "stash"))
	if common == "" || err != nil || reflog.ModTime().Before(since) {
		return ""
	}
	out, _ := run(ctx, dir, "", "log", "--no-show-signature", "--max-count=1", "--format=%H %ct %P", "refs/stash", "--")
	fields := strings.Fields(out)
	if len(fields) < 3 || unixTime(fields[1]).Before(since.Truncate(time.Second)) || fields[2] != Head(ctx, dir) {
		return ""
	}
	dirty, err := Dirty(ctx, dir, nil)
	isEditedSince := func(path string) bool {
		info, err := os.Lstat(filepath.Join(dir, path))
		return !slices.Contains(logs, path) && (err != nil || !info.ModTime().Before(reflog.ModTime()))
	}
	if err != nil || slices.ContainsFunc(dirty, isEditedSince) {
		return ""
	}
	return fields[0]
}

// IsAside reports whether a stash's changes are still missing from the work tree. Git does not record whether a stash
// that is gone was popped or dropped, so it counts as dropped if none of its files has changed since.
func IsAside(ctx context.Context, dir, stash string) bool {
	files, _ := Differing(ctx, dir, stash+"^", stash)
	untracked, _ := run(ctx, dir, "", "ls-tree", "-r", "-z", "--name-only", stash+"^3") // only git stash -u makes a third parent
	files = slices.AppendSeq(files, Fields(untracked))
	slices.Sort(files)
	dirty, _ := Dirty(ctx, dir, files)
	stashes, _ := run(ctx, dir, "", "rev-list", "--walk-reflogs", "--ignore-missing", "refs/stash", "--")
	if slices.Contains(strings.Fields(stashes), stash) {
		return len(files) == 0 || len(dirty) < len(files)
	}
	committed, _ := Differing(ctx, dir, stash+"^", "HEAD")
	isCommitted := func(file string) bool { return slices.Contains(committed, file) }
	return len(files) > 0 && len(dirty) == 0 && !slices.ContainsFunc(files, isCommitted)
}

// WasAwaySince reports whether the work tree has been on another commit since a moment, and has come back.
func WasAwaySince(ctx context.Context, dir string, moment time.Time) bool {
	own, _ := foldersOf(Top(dir))
	if head, err := os.Stat(filepath.Join(own, "HEAD")); own == "" || err != nil || head.ModTime().Before(moment) {
		return false
	}
	moves := Reflog(ctx, dir)
	return slices.ContainsFunc(moves, func(move Move) bool {
		return move.Action == "checkout" && move.At.Unix() >= moment.Unix() && move.To.ID != moves[0].To.ID
	})
}
