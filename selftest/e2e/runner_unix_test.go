//go:build !windows

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/model"
)

func TestASignalEndsTheRunAndIsRecorded(t *testing.T) {
	p := newSession(t)
	// The shell ignores the signal, so only the kill that follows can end it.
	process := begin(p, "verify -- sh -ec", `trap '' TERM; fake write "$0" x await never`, p.Outside("started"))
	p.Await(p.Outside("started"))
	p.Check(process.Process.Signal(syscall.SIGTERM))
	process.End().Exits(128+15).Says("UNKNOWN", "interrupted by signal 15")
	p.Expect(model.Unknown)
}

func TestACommandThatDiesOfASignalHasFailed(t *testing.T) {
	p := newSession(t)
	p.Try("verify", "--", "sh", "-c", "kill -SEGV $$").Exits(128 + 11)
	p.Expect(model.Failed)
}

func TestAPipeInTheTreeIsNeverOpened(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	p.Run("init")
	p.Run("verify", "--", "fake")
	p.Check(os.Remove(p.Path("main.txt")))
	p.Check(syscall.Mkfifo(p.Path("main.txt"), 0o600))
	p.Expect(model.Stale)
	p.Try("observe", "--authority", "main.txt").Exits(2).Says("not a regular file")
}

func TestThePrintedCommandCanBePasted(t *testing.T) {
	p := newSession(t)
	rig.Need(t, "bash")
	argv := []string{"fake", "args", "", "a b", "it's", `"$HOME" it's!`, "`id`", "*", "~", "{a,b}", "line\nbreak", "\x1b[31m", "日本語", "#", "a;b"}
	p.Write("odd folder/file", "")
	p.In("odd folder").Run(slices.Concat([]string{"verify", "--"}, argv)...)
	p.Write("main.txt", "edited")
	renew := regexp.MustCompile(`To renew: (.*)`).FindStringSubmatch(p.Run("status", "--compact").Stdout)
	p.Command("bash", "-c", renew[1]).End().Exits(0).Says(strings.Join(argv[2:], "\n"))
	if a := p.Status(); len(a.Checks) != 1 || a.Checks[0].Verdict != model.Fresh {
		t.Errorf("%s did not renew the check: %+v", renew[1], a.Checks)
	}
}

func TestFilesArePrivate(t *testing.T) {
	p := newSession(t)
	p.Run("verify", "--", "fake", "out", "text")
	p.Check(filepath.WalkDir(p.Path("DEV_STATE"), func(path string, d fs.DirEntry, _ error) error {
		info, err := d.Info()
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %s", path, info.Mode())
		}
		return err
	}))
}

func TestColorIsForTerminalsOnly(t *testing.T) {
	p := newSession(t)
	if runtime.GOOS != "linux" {
		t.Skip("needs the script of util-linux")
	}
	rig.Need(t, "script")
	p.Run("verify", "--", "fake")
	for variable, wantColor := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false, "TERM=dumb": false} {
		shown := p.With(variable).Command("script", "-qec", "devstate status", os.DevNull).End().Exits(0).Says("FRESH").Stdout
		if strings.Contains(shown, "\x1b[") != wantColor {
			t.Errorf("with %s: %q", variable, shown)
		}
	}
}
