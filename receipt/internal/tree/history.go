package tree

import (
	"context"
	"encoding/hex"
	"strings"
)

// These use only Git's plumbing, which runs none of the repository's filters or signers.

// Branch returns the branch that is checked out in root, or "".
func Branch(ctx context.Context, root string) string {
	out, _ := Git(ctx, root, "", "symbolic-ref", "--short", "--quiet", "HEAD")
	return strings.TrimSpace(out)
}

// CommitsSince returns the short hash and the subject of each commit after one, newest first. An empty
// one stands for a repository that had none.
func CommitsSince(ctx context.Context, root, commit string) (commits []string) {
	if _, err := hex.DecodeString(commit); err != nil {
		return nil
	}
	args := []string{"rev-list", "--max-count=1000", "--format=%x00%h %s", "HEAD"}
	if commit != "" {
		args = append(args, "^"+commit)
	}
	out, _ := Git(ctx, root, "", append(args, "--")...)
	for line := range strings.Lines(out) {
		if described, is := strings.CutPrefix(line, "\x00"); is {
			commits = append(commits, strings.TrimSpace(described))
		}
	}
	return commits
}

// Committed returns a file of the project as a commit has it.
func Committed(ctx context.Context, root, commit, path string) (text string, found bool) {
	if _, err := hex.DecodeString(commit); commit == "" || err != nil {
		return "", false
	}
	text, err := Git(ctx, root, "", "cat-file", "blob", commit+":./"+path)
	return text, err == nil
}
