package e2e

import (
	"slices"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/review"
)

func commitAs(p *rig.Project, subject string) {
	p.Write(subject+".txt", subject)
	p.Git("add", "-A")
	p.Git("commit", "-q", "-m", subject)
}

func reportOf(p *rig.Project) review.Report {
	return rig.Parse[review.Report](p.Run("report", "--json")).Data
}

// wantCommits takes each item with the subjects of its commits. A star marks one that HEAD does not have.
func wantCommits(p *rig.Project, want string) {
	p.Helper()
	report, history := reportOf(p), p.Git("rev-list", "HEAD")
	var got []string
	for _, it := range report.Items {
		got = append(got, it.ID+":")
		for _, commit := range report.Commits[it.ID] {
			got = append(got, commit.Subject+map[bool]string{false: "*"}[commit.InHead])
			if strings.Contains(history, commit.ID) != commit.InHead {
				p.Errorf("%+v, but HEAD has:\n%s", commit, history)
			}
		}
	}
	if strings.Join(got, " ") != want {
		p.Fatalf("got %q, want %q", got, want)
	}
}

func TestAnItemKeepsItsCommitsThroughRewrites(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	p.Git("worktree", "add", "-q", "-b", "upstream", p.Outside("upstream"))
	p.Run("init")
	p.Run("add", "a", "A")
	p.Run("add", "b", "B")
	commitAs(p, "before")
	p.Run("start", "a")
	commitAs(p, "a1")
	commitAs(p, "typo")
	p.Git("commit", "-q", "--amend", "-m", "a2")
	wantCommits(p, "a: a1 a2 b:")
	p.Run("done", "a")
	commitAs(p, "between")
	p.Run("start", "b")
	commitAs(p.In(p.Outside("upstream")), "theirs")
	commitAs(p, "b1")
	p.Git("rebase", "-q", "upstream")
	commitAs(p, "b2")
	wantCommits(p, "a: a1 a2 b: b1 b2")

	p.Git("reset", "-q", "--soft", "upstream")
	p.Git("commit", "-q", "-m", "squashed")
	p.Run("block", "b", "why")
	p.Git("reflog", "expire", "--expire=now", "--all")
	p.Git("gc", "-q", "--prune=now")
	wantCommits(p, "a: a1* a2* b: b1* b2* squashed")
	p.Run("start", "a")
	commitAs(p, "a3")
	wantCommits(p, "a: a1* a2* a3 b: b1* b2* squashed")
	p.Run("report").Says(": a1 (since rewritten", ": a3\n")
	p.Run("validate", "--full")
}

func TestASubjectStaysText(t *testing.T) {
	t.Parallel()
	rig.Need(t, "git")
	p := rig.NewFolder(t)
	p.Git("init", "-q")
	p.Feed(`{"spec_version":"1.0","items":[{"item_id":"a","summary":"A"}],"active_item_id":"a"}`, "init", "--spec", "-").Exits(0)
	p.Git("commit", "-q", "--allow-empty", "-m", "<script>*x* \x1b[2J ghp_"+strings.Repeat("a1B2", 9))
	p.Run("done", "a")
	p.Run("report").Says(`\<script\>\*x\* \\u001b`)
	p.Run("report", "--format", "html").Says("&lt;script&gt;")
	if strings.Contains(p.Read(rig.LocalSession+"/current.json"), "a1B2") {
		t.Error("the token was stored")
	}
}

func TestAReportNamesWhatWasTestedButNotCommitted(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	want := func(paths ...string) {
		t.Helper()
		if report := reportOf(p); !slices.Equal(report.Uncommitted, paths) || report.UncommittedCount != len(paths) {
			t.Errorf("got %q, want %q", report.Uncommitted, paths)
		}
	}
	p.Run("init")
	p.Git("update-index", "--assume-unchanged", "main.txt")
	p.Write("main.txt", "two\n")
	p.Write("new.txt", "")
	p.Write("run.log", "")
	want()
	p.Run("verify", "--ignore", "*.log", "--", "fake")
	p.Write("later.txt", "")
	want("main.txt", "new.txt")
	p.Run("report").Says("Tested, but not committed: main.txt, new.txt")
	p.Commit()
	want("main.txt")
}
