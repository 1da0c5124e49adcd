package repo

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
)

// How far back Git is asked.
const (
	maxMoves   = 1000
	maxHistory = 10_000
)

// A Reflog is the latest moves of a work tree's HEAD, newest first. It tells the commits that were made
// here from those that a pull, a rebase or another branch has brought, which the history does not.
type Reflog []move

// A move is one entry of a reflog.
type move struct {
	to     model.Commit
	at     time.Time
	action string // such as "commit (amend)"
	digest string
}

// ReadReflog returns an empty one where Git keeps none, or fails.
func ReadReflog(ctx context.Context, dir string) (reflog Reflog) {
	out, _ := receipt.Git(ctx, dir, "", "log", "--walk-reflogs", "--no-show-signature", "--encoding=UTF-8", "--date=unix", "-z",
		fmt.Sprint("--max-count=", maxMoves), "--format=%gd%n%gs%n"+commitFormat, "HEAD", "--")
	for _, entry := range fields(out) {
		selector, rest, _ := strings.Cut(entry, "\n")
		message, described, _ := strings.Cut(rest, "\n")
		action, _, _ := strings.Cut(message, ":")
		at := unixTime(strings.Trim(selector, "HEAD@{}"))
		reflog = append(reflog, move{to: parseCommit(described), at: at, action: action, digest: model.Hash([]byte(entry))})
	}
	return reflog
}

const commitFormat = "%H %at %s"

func parseCommit(described string) model.Commit {
	id, rest, _ := strings.Cut(described, " ")
	authored, subject, _ := strings.Cut(rest, " ")
	return model.Commit{ID: id, AuthoredAt: unixTime(authored), Subject: model.Brief(strings.ToValidUTF8(receipt.Mask(subject), ""))}
}

func unixTime(text string) time.Time {
	seconds, _ := strconv.ParseUint(text, 10, 36) // a commit may claim a year that JSON cannot hold
	return time.Unix(int64(seconds), 0).UTC()
}

// End returns the bookmark after which nothing has happened yet.
func (r Reflog) End(now time.Time) *model.Bookmark {
	if len(r) == 0 {
		return &model.Bookmark{At: now}
	}
	return &model.Bookmark{At: now, Entry: r[0].digest}
}

// AddCommits appends the commits that were made after a bookmark, oldest first. An amended one takes the
// place of its original.
func (r Reflog) AddCommits(commits []model.Commit, after model.Bookmark) []model.Commit {
	commits = slices.Clone(commits)
	for i := r.movesAfter(after) - 1; i >= 0; i-- {
		if r[i].action == "commit (amend)" && i+1 < len(r) {
			commits = withoutCommit(commits, r[i+1].to)
		}
		verb, _, _ := strings.Cut(r[i].action, " ")
		isKnown := slices.ContainsFunc(commits, func(c model.Commit) bool { return c.ID == r[i].to.ID })
		if slices.Contains([]string{"commit", "cherry-pick", "revert", "am"}, verb) && !isKnown {
			commits = append(commits, r[i].to)
		}
	}
	return commits
}

func withoutCommit(commits []model.Commit, unwanted model.Commit) []model.Commit {
	position := unwanted.PositionIn(commits)
	if position < 0 {
		return commits
	}
	return slices.Delete(commits, position, position+1)
}

// movesAfter goes by the time only if the bookmark's entry is not there, since a second holds many moves.
func (r Reflog) movesAfter(bookmark model.Bookmark) int {
	count := slices.IndexFunc(r, func(m move) bool { return m.digest == bookmark.Entry })
	if count < 0 {
		count = slices.IndexFunc(r, func(m move) bool { return m.at.Unix() < bookmark.At.Unix() })
	}
	if count < 0 {
		return len(r)
	}
	return count
}

// History returns the latest commits that HEAD has, newest first.
func History(ctx context.Context, dir string) (commits []model.Commit) {
	out, _ := receipt.Git(ctx, dir, "", "log", "--no-show-signature", "--encoding=UTF-8", "-z",
		fmt.Sprint("--max-count=", maxHistory), "--format="+commitFormat, "HEAD", "--")
	for _, described := range fields(out) {
		commits = append(commits, parseCommit(described))
	}
	return commits
}
