package git

import (
	"context"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// These functions read at most so many entries of the reflog, and of the history.
const (
	maxMoves   = 1000
	maxHistory = 10_000
)

// Head returns the commit that is checked out, or "".
func Head(ctx context.Context, dir string) string {
	out, _ := run(ctx, dir, "", "rev-parse", "--verify", "--quiet", "HEAD")
	return strings.TrimSpace(out)
}

// Branch returns the branch that is checked out, or "".
func Branch(ctx context.Context, dir string) string {
	out, _ := run(ctx, dir, "", "symbolic-ref", "--short", "--quiet", "HEAD")
	return strings.TrimSpace(out)
}

// CommitsSince returns the short hash and the subject of at most 1,000 commits after the given one, newest first.
// An empty commit stands for a repository that had none. Hooks call this, so it uses plumbing, which runs no signer.
func CommitsSince(ctx context.Context, dir, commit string) (commits []string) {
	if _, err := hex.DecodeString(commit); err != nil {
		return nil
	}
	args := []string{"rev-list", "--max-count=1000", "--format=%x00%h %s", "HEAD"}
	if commit != "" {
		args = append(args, "^"+commit)
	}
	out, _ := run(ctx, dir, "", append(args, "--")...)
	for line := range strings.Lines(out) {
		if described, is := strings.CutPrefix(line, "\x00"); is {
			commits = append(commits, strings.TrimSpace(described))
		}
	}
	return commits
}

// A Commit is a commit as git log describes it.
type Commit struct {
	ID         string
	AuthoredAt time.Time
	Subject    string
}

const commitFormat = "%H %at %s"

func parseCommit(described string) Commit {
	id, rest, _ := strings.Cut(described, " ")
	authored, subject, _ := strings.Cut(rest, " ")
	return Commit{ID: id, AuthoredAt: unixTime(authored), Subject: subject}
}

func unixTime(text string) time.Time {
	seconds, _ := strconv.ParseUint(text, 10, 36) // a commit may claim a year that JSON cannot hold
	return time.Unix(int64(seconds), 0).UTC()
}

// History returns the latest commits that HEAD has, newest first.
func History(ctx context.Context, dir string) (commits []Commit) {
	out, _ := run(ctx, dir, "", "log", "--no-show-signature", "--encoding=UTF-8", "-z",
		fmt.Sprint("--max-count=", maxHistory), "--format="+commitFormat, "HEAD", "--")
	for described := range Fields(out) {
		commits = append(commits, parseCommit(described))
	}
	return commits
}

// A Move is one entry of HEAD's reflog.
type Move struct {
	To     Commit
	At     time.Time
	Action string // such as "commit (amend)"
	// Entry is the whole entry as Git printed it, by which it can be recognised later.
	Entry string
}

// Reflog returns the latest moves of a work tree's HEAD, newest first. Unlike the history, it tells commits that
// were made here from those that a pull or a rebase has brought. It is empty if Git keeps none, or fails.
func Reflog(ctx context.Context, dir string) (moves []Move) {
	out, _ := run(ctx, dir, "", "log", "--walk-reflogs", "--no-show-signature", "--encoding=UTF-8", "--date=unix", "-z",
		fmt.Sprint("--max-count=", maxMoves), "--format=%gd%n%gs%n"+commitFormat, "HEAD", "--")
	for entry := range Fields(out) {
		selector, rest, _ := strings.Cut(entry, "\n")
		message, described, _ := strings.Cut(rest, "\n")
		action, _, _ := strings.Cut(message, ":")
		moves = append(moves, Move{To: parseCommit(described), At: unixTime(strings.Trim(selector, "HEAD@{}")), Action: action, Entry: entry})
	}
	return moves
}
