package git

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestHeadAgreesWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	t.Setenv("HOME", t.TempDir())
	top, linked := t.TempDir(), filepath.Join(t.TempDir(), "linked")
	git := func(dir string, args ...string) (string, error) {
		return Checkout{dir, dir}.Output(t.Context(), "", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
	}
	if err := exec.Command("git", "init", "-q", top).Run(); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct{ dir, line string }{
		{top, "status"},
		{top, "commit --allow-empty -m one"},
		{top, "pack-refs --all"},
		{top, "commit --allow-empty -m two"},
		{top, "worktree add -b team/topic " + linked},
		{linked, "commit --allow-empty -m three"},
		{linked, "checkout --detach HEAD^"},
		{top, "symbolic-ref refs/heads/alias refs/heads/team/topic"},
		{top, "symbolic-ref HEAD refs/heads/alias"},
		{top, "checkout --orphan empty"},
	} {
		if _, err := git(step.dir, strings.SplitN(step.line, " ", 5)...); err != nil {
			t.Fatal(step.line, err)
		}
		want, _ := git(step.dir, "rev-parse", "--verify", "--quiet", "HEAD")
		if got := Head(t.Context(), step.dir); got != strings.TrimSpace(want) {
			t.Errorf("after git %s: got %q, want %q", step.line, got, want)
		}
	}
}
