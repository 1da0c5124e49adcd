package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

func TestPrePushHook(t *testing.T) {
	t.Parallel()
	rig.Need(t, "sh")
	p := rig.NewRepository(t)
	remote := p.Outside("remote.git")
	p.Git("init", "-q", "--bare", remote)
	p.Git("remote", "add", "origin", remote)
	p.Write(".git/hooks/pre-push", p.Read(filepath.Join(rig.ModuleRoot(), "examples", "pre-push")))
	p.Check(os.Chmod(p.Path(".git/hooks/pre-push"), 0o755))
	agent := p.With("CODEX_SESSION_ID=agent")
	verify := func() { agent.Run("verify", "--", "fake", "need", "main.txt") }
	refused := func(who *rig.Project, ref string, reasons ...string) {
		t.Helper()
		before := p.Git("ls-remote", "origin")
		who.Command("git", "push", "origin", ref).End().Exits(1).Says(reasons...).Says("--no-verify")
		if p.Git("ls-remote", "origin") != before {
			t.Fatal("the remote changed")
		}
	}

	agent.Run("init")
	refused(agent, "main", "no check counts")
	verify()
	refused(p, "main", "there is no session local", "Recent sessions: agent", "DEVSTATE_SESSION=ID")
	p.With("DEVSTATE_SESSION=agent").Git("push", "origin", "main")

	p.Write("main.txt", "two\n")
	p.Commit()
	refused(agent, "main", "STALE c1", "changed since: main.txt")
	p.Git("branch", "untested")

	// Evidence that is FRESH, but for other bytes than those that would be sent.
	p.Write("main.txt", "three\n")
	verify()
	refused(agent, "main", "  main.txt\n", "differs from the work tree")
	p.Git("update-index", "--assume-unchanged", "main.txt")
	refused(agent, "main", "  main.txt\n")
	p.Git("update-index", "--no-assume-unchanged", "main.txt")
	p.Commit()
	refused(agent, "untested", "refs/heads/untested differs")
	p.Write("forgotten.txt", "needed\n")
	verify()
	refused(agent, "main", "  forgotten.txt\n")

	p.Commit()
	p.Git("tag", "-a", "-m", "first", "v1")
	agent.Git("push", "origin", "main", "main:copy", "v1")
	if sent := p.In(remote).Git("rev-parse", "main"); sent != p.Git("rev-parse", "HEAD") {
		t.Errorf("the remote is at %s", sent)
	}
	p.Git("push", "origin", ":copy") // a deletion sends nothing, so it needs no session
}
