//go:build !windows

package e2e

import (
	"os"
	"strings"
	"testing"
	"time"

	"example.com/devstate.git/selftest/internal/rig"
)

func TestAnIgnoreFileThatBecomesALinkIgnoresNothing(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t).Settled()
	p.Write(".gitignore", "*.log\n")
	p.Write("shared", "*.log\n")
	p.Write("sub/x.log", "one")
	p.Commit()
	p.Run("init")
	p.Run("verify", "--", "fake")
	p.Command("ln", "-sf", "shared", ".gitignore").End().Exits(0)
	p.Run("verify", "--", "fake")
	p.Write("sub/x.log", "other")
	p.Try("check").Exits(1).Says("sub/x.log")
}

func TestABackdatedFileIsSeenWithoutTheSnapshots(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	p.Write(p.Outside("make"), "#!/bin/sh\n")
	p.Check(os.Chmod(p.Outside("make"), 0o755))
	p.Run("init")
	p.Run("verify", "--", p.Outside("make"), "test").Says("FRESH")
	p.Write("main.txt", "broken")
	p.Check(os.Chtimes(p.Path("main.txt"), time.Time{}, time.Now().Add(-time.Hour)))
	p.Check(os.RemoveAll(p.Path("DEV_STATE/cache")))
	p.Try("verify", "--", p.Outside("make"), "test").Says("UNKNOWN", "goes by mtime")
}

// countingGit returns the project with a Git that writes down its runs, and a function that returns them.
func countingGit(p *rig.Project) (counted *rig.Project, runs func() string) {
	git := strings.TrimSpace(p.Command("sh", "-c", "command -v git").End().Stdout)
	path := strings.TrimSpace(p.Command("printenv", "PATH").End().Stdout)
	p.Write(p.Outside("counted/git"), "#!/bin/sh\necho \"$*\" >>~/runs\nexec '"+git+"' \"$@\"\n")
	p.Check(os.Chmod(p.Outside("counted/git"), 0o755))
	return p.With("PATH=" + p.Outside("counted") + ":" + path), func() string { return p.Read(p.Outside("runs")) }
}

func TestADeepNewFolderCostsOneRunOfGit(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t).Settled()
	p.Run("init")
	p.Run("verify", "--", "fake")
	p.Write(strings.Repeat("d/", 40)+"new.txt", "")
	counted, runs := countingGit(p)
	counted.Try("check").Exits(1).Says("STALE")
	if strings.Count(runs(), "check-ignore") != 1 || strings.Contains(runs(), "--others") {
		t.Errorf("Git was run so:\n%s", runs())
	}
}

// Reading a terabyte would outlast the test's time limit.
func TestAHugeNewFileIsNotRead(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	p.Run("init")
	p.Run("verify", "--", "fake")
	p.Write("huge.bin", "")
	if err := os.Truncate(p.Path("huge.bin"), 1<<40); err != nil {
		t.Skipf("this file system has no room for a sparse file: %v", err)
	}
	p.Try("status", "--compact").Says("STALE c1", "huge.bin")
}

func TestARunSavesWhatItHasLearnedOfANewIndex(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t).Settled()
	p.Run("init")
	p.Run("verify", "--", "fake")
	p.Git("update-index", "--force-write-index")
	p.Run("verify", "--", "fake")
	counted, runs := countingGit(p)
	counted.Run("check")
	if strings.Contains(runs(), "ls-files") {
		t.Errorf("Git was run so:\n%s", runs())
	}
}
