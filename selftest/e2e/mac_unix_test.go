//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"
	"time"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/model"
)

// This file has what goes wrong only on a Mac. Elsewhere each test brings about the same conditions.

func TestAnEditInTheSecondOfTheLastBuildIsInDoubt(t *testing.T) {
	t.Parallel()
	rig.Need(t, "make")
	p := rig.NewRepository(t)
	p.Write(".gitignore", "out\n")
	p.Write("Makefile", ".LOW_RESOLUTION_TIME: out\n.PHONY: test\ntest: out\n\tgrep one out\nout: main.txt\n\tcp main.txt out\n")
	p.Run("init")
	p.Run("verify", "--", "make", "test").Says("FRESH")
	built, err := os.Stat(p.Path("out"))
	p.Check(err)
	p.Write("main.txt", "one more\n")
	p.Check(os.Chtimes(p.Path("main.txt"), time.Time{}, built.ModTime().Truncate(time.Second).Add(999*time.Millisecond)))
	p.Try("verify", "--", "make", "test").Says("UNKNOWN", "goes by mtime", "touch -c -- main.txt")

	p.Command("touch", "main.txt").End().Exits(0)
	p.Run("verify", "--", "make", "test").Says("one more", "FRESH")
}

func TestDecomposedNamesAreTheFilesThatGitLists(t *testing.T) {
	t.Parallel()
	const decomposed, composed = "cafe\u0301.txt", "caf\u00e9.txt"
	p := rig.NewRepository(t)
	p.Git("config", "core.ignoreCase", "true")
	p.Git("config", "core.precomposeUnicode", "true")
	p.Run("config", "require", "--", "fake")
	p.Write(decomposed, "one")
	if p.Exists(composed) {
		p.Write("e\u0301/a.txt", "")
		p.Git("update-index", "--add", "\u00e9/a.txt")
	} else {
		p.Check(os.Link(p.Path(decomposed), p.Path(composed)))
	}
	// Git must see only the composed names.
	p.Write(p.Outside("hidden"), "*e\u0301*\n")
	git := strings.TrimSpace(p.Command("sh", "-c", "command -v git").End().Stdout)
	p.Write(p.Outside("mac/git"), "#!/bin/sh\ncase $* in *--others*) set -- \"$@\" -X ~/hidden ;; esac\nexec '"+git+"' \"$@\"\n")
	p.Check(os.Chmod(p.Outside("mac/git"), 0o755))
	p = p.With("PATH=" + p.Outside("mac") + ":" + strings.TrimSpace(p.Command("printenv", "PATH").End().Stdout))
	p.Git("update-index", "--add", "DEV_STATE/config.json", composed)
	p.Git("commit", "-qm", "Add a name with an accent")
	p.Run("init")
	p.Run("verify", "--", "fake")
	p.Run("attest")

	p.Write(decomposed, "two")
	p.Try("check").Exits(1).Says(composed)
}

// Release 2 has exported functions that do not pass the shell's first variables, and only Linux can look them up.
func TestAPassUnderUnknownVariablesClearsNoFailure(t *testing.T) {
	s := newAgentShell(t, "bash")
	const captured = `DEVSTATE_SHELL="$$ $PPID" devstate capture go test ./...; true`
	s.Write("a/TestOne", "broken")
	s.types(captured)
	s.Expect(model.Failed)
	s.Write("a/TestOne", "")
	s.types("SKIP_DB=1 " + captured)
	s.Try("check").Exits(1)
	s.Run("verify", "--", "go", "test", "./...")
	s.Run("check")
}

func TestAScriptThatStopsAtAnUnsetVariableIsNoPass(t *testing.T) {
	p := newSession(t)
	rig.Need(t, "bash")
	// Apple's bash loses the status without being told to.
	p.Write("test.sh", "set -eu\ntrap 'exit 0' EXIT\necho $MISSING\nfalse\n")
	p.Try("verify", "--", "bash", "test.sh").Says("UNKNOWN", "stopped at an error")
}

func TestInputThatComesLateIsNoticed(t *testing.T) {
	s := newAgentShell(t, "bash")
	s.types(`fake await "$HOME/started" out late | eslint write "$HOME/started" x stdin`).Says("late")
	wantParts(t, s.compact(), "UNKNOWN c1", "read input")
}
