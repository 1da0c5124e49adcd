//go:build linux

package faults

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
)

// inNamespace runs a script as the root of a new user and mount namespace. $0 is the project.
func inNamespace(p *rig.Project, script string) rig.Answer {
	p.Helper()
	if err := exec.Command("unshare", "-rm", "true").Run(); err != nil {
		p.Skipf("needs user namespaces: %v", err)
	}
	return p.Command("unshare", "-rm", "sh", "-ec", `try() { code=0; "$@" 2>&1 || code=$?; echo "[$2 exits $code]"; };`+script, p.Dir).End()
}

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	inNamespace(p, `
		mkdir DEV_STATE; mount -t tmpfs -o size=256k none DEV_STATE
		fill='cat /dev/zero >DEV_STATE/filler 2>/dev/null'
		devstate init; devstate note kept; devstate verify -- sh -ec 'test ! -e "$HOME/fill" || '"$fill"' || exit 1' || true
		cp DEV_STATE/sessions/local/current.json "$HOME/before"
		sh -c "$fill" || true
		try devstate note lost
		try devstate verify -- fake write "$HOME/ran" x
		cmp DEV_STATE/sessions/local/current.json "$HOME/before"
		rm DEV_STATE/filler; devstate validate --full

		echo 'now the disk fills during the run'
		touch "$HOME/fill"
		try devstate verify -- sh -ec 'test ! -e "$HOME/fill" || '"$fill"' || exit 1'
		devstate status --compact
		rm DEV_STATE/filler; devstate note again; devstate validate --full`).
		Exits(0).Says("devstate: FRESH c1", "no space left on device", "free some space", "[note exits 4]",
		"nothing was recorded: write", "its result is lost", "1 check UNKNOWN", "Note: kept", "kept note n2: again")
	if p.Exists(p.Outside("ran")) {
		t.Error("the command ran though its start was not recorded")
	}
}

func TestAReadOnlyProject(t *testing.T) {
	t.Parallel()
	p := passedOnce(t)
	inNamespace(p, `
		mount --bind "$0" "$0"; mount -o remount,ro,bind "$0"; cd "$0"
		try devstate note text
		try devstate verify -- fake
		try devstate init --session other
		try devstate status --compact`).
		Exits(0).Says("read-only file system", "start it at the top of the project",
		"[note exits 4]", "[verify exits 125]", "[init exits 4]", "1 check FRESH", "[status exits 0]")
}

// unprivileged runs devstate without the capabilities that let root read everything.
func unprivileged(p *rig.Project, args ...string) rig.Answer {
	p.Helper()
	if os.Geteuid() != 0 {
		return p.Try(args...)
	}
	rig.Need(p, "setpriv")
	return p.Command("setpriv", append([]string{"--bounding-set=-all", "--inh-caps=-all", "devstate"}, args...)...).End()
}

func TestUnreadableFiles(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"src/file.txt", "src"} {
		p := passedOnce(t)
		p.Write("src/file.txt", "text")
		p.Run(theCheck(p)...)
		p.Check(os.Chmod(p.Path(name), 0))
		unprivileged(p, "status", "--compact").Exits(0).Says("1 check UNKNOWN", "cannot read "+name, "permission denied")
		unprivileged(p, theCheck(p)...).Exits(0).Says("UNKNOWN c1")
		unprivileged(p, "verify", "--ignore", "src", "--", "fake").Exits(0).Says("FRESH c2")
		p.Check(os.Chmod(p.Path(name), 0o755))
		p.Expect(model.Unknown) // that run saw no fingerprint
	}
}

func TestAFolderThatMayNotBeWritten(t *testing.T) {
	t.Parallel()
	p := passedOnce(t)
	p.Check(os.Chmod(p.Path("DEV_STATE/sessions/local"), 0o500))
	unprivileged(p, "note", "text").Exits(4).Says("permission denied", "make the folder writable")
	p.Check(os.Chmod(p.Path("DEV_STATE/sessions/local"), 0o700))
	if a := p.Status(); len(a.Notes) != 0 || a.Status != fault.StatusOK {
		t.Errorf("%s, with %d notes", a.Status, len(a.Notes))
	}
	p.Run("validate", "--full")
}

func TestAStoppedLockHolder(t *testing.T) {
	t.Parallel()
	p := passedOnce(t)
	rig.Need(t, "flock")
	running := p.Command("devstate", "verify", "--", "fake", "write", p.Outside("started"), "x", "await", p.Outside("go")).Begin()
	p.Await(p.Outside("started"))
	lockFile := p.Path("DEV_STATE/sessions/local/.writer.lock")
	holder := p.Command("flock", "--no-fork", lockFile, "fake", "await", "never").Begin()
	p.Until("the lock is held", func() bool {
		held, err := lock.Held(lockFile)
		return held && err == nil
	})
	p.Check(holder.Process.Signal(syscall.SIGSTOP))
	p.Write(p.Outside("go"), "")

	p.Expect(model.Fresh) // readers do not wait
	p.Try("note", "text", "--json").Exits(3).Says("BLOCKED", "WRITER_LOCK_BUSY", "10 s")
	p.Check(holder.Process.Kill())
	holder.End()
	running.End().Exits(0).Says("FRESH c2") // a result outwaits the limit
	p.Run("note", "text")
}

func TestAClockSetBack(t *testing.T) {
	t.Parallel()
	p := passedOnce(t)
	yesterday := p.WithClock(-24 * time.Hour).Try
	yesterday("status", "--compact").Exits(0).Says("FRESH c1", "passed 0s ago")

	// The run that started last decides, though its time is earlier.
	p.Check(os.Remove(p.Outside("ok")))
	yesterday(theCheck(p)...).Exits(1)
	if c := p.Expect(model.Failed); time.Since(c.StartedAt) < 23*time.Hour {
		t.Fatalf("the clock was not set back: the run started at %s", c.StartedAt)
	}
	p.Write(p.Outside("ok"), "")
	yesterday(theCheck(p)...).Exits(0)
	info, err := os.Stat(p.Path("main.txt"))
	p.Check(err)
	p.Write("main.txt", "two\n")
	p.Check(os.Chtimes(p.Path("main.txt"), info.ModTime(), info.ModTime()))
	yesterday("status", "--compact").Exits(0).Says("STALE c1")
	yesterday("validate", "--full").Exits(0)
}

func TestGitMissingOrRefusing(t *testing.T) {
	t.Parallel()
	p := passedOnce(t).Settled()
	p.Run(theCheck(p)...) // the cache is now warm, and must not hide Git's answer
	withoutGit := p.With("PATH=" + filepath.Dir(rig.Bin("fake")))
	for reason, broken := range map[string]*rig.Project{"cannot run git": withoutGit, "git failed": p.With("GIT_TEST_ASSUME_DIFFERENT_OWNER=1")} {
		if c := broken.Expect(model.Unknown); !strings.Contains(c.Reason, reason) {
			t.Errorf("the reason is %q, want %q", c.Reason, reason)
		}
		broken.Run("note", "the plan still works")
	}
	p.Expect(model.Fresh)
	withoutGit.Run(theCheck(p)...).Says("UNKNOWN c1")
	p.Expect(model.Unknown)
}
