//go:build linux

package faults

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/selftest/internal/rig"
)

// waitingFor counts the processes that the kernel has queued for the lock on a file.
func waitingFor(p *rig.Project, file os.FileInfo) int {
	inode := fmt.Sprintf(":%d ", file.Sys().(*syscall.Stat_t).Ino)
	waiting := 0
	for line := range strings.Lines(p.Read("/proc/locks")) {
		if strings.Contains(line, "->") && strings.Contains(line, inode) {
			waiting++
		}
	}
	return waiting
}

// holdWriterLock takes the lock of the session "local". queued waits until a process waits for it.
func holdWriterLock(p *rig.Project) (release, queued func()) {
	path := p.Path(rig.LocalSession + "/.writer.lock")
	release, err := lock.Acquire(p.Context(), path)
	p.Check(err)
	file, err := os.Stat(path)
	p.Check(err)
	return release, func() { p.Until("a process waits for the lock", func() bool { return waitingFor(p, file) > 0 }) }
}

func TestAWriterQueuedOnARemovedLockQueuesAgain(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	p.Run("init")
	releaseOld, queuedOnOld := holdWriterLock(p)
	writer := p.Command("devstate", "note", "kept").Begin()
	queuedOnOld()
	p.Check(os.RemoveAll(p.Path(rig.LocalSession)))
	p.Run("init", "--goal", "Again")
	releaseNew, queuedOnNew := holdWriterLock(p)
	releaseOld()
	queuedOnNew()
	releaseNew()
	writer.End().Exits(0)
	p.Run("status").Says("Again", "kept")
}

func TestAWriterQueuedOnARemovedSessionIsRefused(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	p.Run("init")
	release, queued := holdWriterLock(p)
	writer := p.Command("devstate", "note", "text").Begin()
	queued()
	p.Check(os.RemoveAll(p.Path(rig.LocalSession)))
	release()
	writer.End().Exits(1).Says("there is no session")
	if p.Exists(rig.LocalSession) {
		t.Error("the folder came back")
	}
}

func TestGCSparesWhatAnAdoptionIsCopying(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	p.Run("init")
	source := p.With("DEVSTATE_SESSION=source")
	source.Run("init")
	for range 4 {
		source.Run("verify", "--", "fake", "out", "a log")
	}
	// The adoption has read its source once it waits for its own lock.
	release, queued := holdWriterLock(p)
	adoption := p.Command("devstate", "adopt", "source").Begin()
	queued()
	sourceLock, err := os.Stat(p.Path("DEV_STATE/sessions/source/.writer.lock"))
	p.Check(err)
	gc := p.Command("devstate", "gc", "source", "--session", "other")
	p.Check(os.Rename(p.Path(rig.LocalSession+"/current.json"), p.Outside("current.json"))) // so that gc passes this one by
	gc.Begin()
	p.Until("gc waits for the source", func() bool { return waitingFor(p, sourceLock) > 0 })
	p.Check(os.Rename(p.Outside("current.json"), p.Path(rig.LocalSession+"/current.json")))
	release()
	adoption.End().Exits(0)
	gc.End().Exits(0)
	p.Run("show", "r1").Says("a log")
	p.Run("validate", "--full")
	p.Write("main.txt", "two\n")
	p.Run("status").Says("changed since: main.txt")
}
