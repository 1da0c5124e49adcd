package git

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"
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
	if commit := looseHead(dir); commit != "" {
		return commit
	}
	out, _ := run(ctx, dir, "", "rev-parse", "--verify", "--quiet", "HEAD")
	return strings.TrimSpace(out)
}

// looseHead spares a run of Git. It returns the commit if HEAD's file or its branch's own file names one, or else "".
func looseHead(dir string) string {
	own, common := foldersOf(Top(dir))
	commit := readRef(own, "HEAD")
	if branch, isBranch := strings.CutPrefix(commit, "ref: refs/heads/"); isBranch {
		commit = readRef(common, "refs/heads/"+branch)
	}
	if len(commit) != 40 && len(commit) != 64 || strings.Trim(commit, "0123456789abcdef") != "" {
		return ""
	}
	return commit
}

// CommitsMadeHere sorts the at most 1,000 commits after a given one. It returns those that were made in this work
// tree since some time, newest first, and counts the others. If Git cannot tell, all were made here.
// An empty commit stands for a repository that had none.
func CommitsMadeHere(ctx context.Context, dir, commit string, since time.Time) (own []Commit, others int) {
	if _, err := hex.DecodeString(commit); err != nil || commit != "" && commit == looseHead(dir) {
		return nil, 0
	}
	revisions := []string{"HEAD"}
	if commit != "" {
		revisions = append(revisions, "^"+commit)
	}
	commits := log(ctx, dir, maxMoves, revisions...)
	if commits == nil {
		return nil, 0
	}
	moves := Reflog(ctx, dir)
	start := slices.IndexFunc(moves, func(m Move) bool { return m.To.ID == commit && !m.At.After(since) })
	if start < 0 { // the reflog does not go back that far
		return commits, 0
	}
	moves = moves[:start]
	for _, c := range commits {
		// A rebase keeps the author's time and the subject.
		madeIt := func(m Move) bool {
			return m.MadeCommit() && m.To.AuthoredAt.Equal(c.AuthoredAt) && m.To.Subject == c.Subject
		}
		if slices.ContainsFunc(moves, madeIt) {
			own = append(own, c)
		}
	}
	return own, len(commits) - len(own)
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
func History(ctx context.Context, dir string) []Commit { return log(ctx, dir, maxHistory, "HEAD") }

// CommitsAfter returns at most 1,000 of HEAD's commits that a given one lacks, but no merge, oldest first.
func CommitsAfter(ctx context.Context, dir, commit string) []Commit {
	if _, err := hex.DecodeString(commit); err != nil || commit == "" {
		return nil
	}
	return log(ctx, dir, maxMoves, "--reverse", "--no-merges", "HEAD", "^"+commit)
}

func log(ctx context.Context, dir string, limit int, revisions ...string) (commits []Commit) {
	args := []string{"log", "--no-show-signature", "--encoding=UTF-8", "-z", fmt.Sprint("--max-count=", limit), "--format=" + commitFormat}
	out, _ := run(ctx, dir, "", slices.Concat(args, revisions, []string{"--"})...)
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

// MadeCommit reports whether the move has made its commit, and not only gone to it.
func (m Move) MadeCommit() bool {
	verb, _, _ := strings.Cut(m.Action, " ")
	return slices.Contains([]string{"commit", "cherry-pick", "revert", "am"}, verb)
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
