//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/model"
)

// beginWaiting starts a verify, and returns once it waits for another's run.
func beginWaiting(p *rig.Project, args ...string) *rig.Process {
	p.Helper()
	log, err := os.Create(p.Outside("waiter"))
	p.Check(err)
	defer log.Close()
	process := p.Command("devstate", args...)
	process.Stderr = log
	process.Begin()
	p.Until("it waits", func() bool { return strings.Contains(p.Read(p.Outside("waiter")), "waiting for it") })
	return process
}

func TestJoiningNeedsTheSameEnvironment(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	p.Run("init")
	p.Write("t.sh", `fake write ~/up x await ~/go; test "$MODE" = quick`)
	first := p.With("MODE=quick").Command("devstate", "verify", "--", "sh", "t.sh").Begin()
	p.Await(p.Outside("up"))
	second := beginWaiting(p.With("MODE=full"), "verify", "--", "sh", "t.sh")
	p.Write(p.Outside("go"), "")
	first.End().Exits(0)
	second.End().Exits(1)
}

func TestATimeoutSparesOtherCallersAndLetsChildrenCleanUp(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	p.Run("init")
	p.Write("t.sh", `test -e ~/cleaned && exit; trap 'sleep 0.2; touch ~/cleaned' TERM; touch ~/up; sleep 60 & wait`)
	command := []string{"--", "sh", "-c", "sh t.sh && true"}
	first := p.Command("devstate", append([]string{"verify", "--timeout", "3s"}, command...)...).Begin()
	p.Await(p.Outside("up"))
	second := p.Command("devstate", append([]string{"verify", "--timeout", "50s"}, command...)...).Begin()
	first.End().Exits(124)
	second.End().Exits(0)
}

func TestAnAdoptedRunIsFollowedToItsEnd(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	p.Run("init")
	run := p.Command("devstate", "verify", "--", "fake", "write", p.Outside("up"), "x", "await", p.Outside("go"), "out", "the cause", "exit", "3").Begin()
	p.Await(p.Outside("up"))
	next := p.With("DEVSTATE_SESSION=next")
	next.Run("adopt", "local")
	if check := next.Expect(model.Unknown); !check.Running {
		t.Errorf("it is not shown as running: %s", check.Reason)
	}
	p.Write(p.Outside("go"), "")
	run.End().Exits(3)
	next.Expect(model.Failed)
	next.Run("show", "r1").Says("the cause")
	next.Run("validate", "--full")
}

func TestAnIdleStdinHangsNothing(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	p.Run("init")
	reading, writing, err := os.Pipe()
	p.Check(err)
	defer reading.Close()
	defer writing.Close()
	process := p.Command("devstate", "verify", "--", "fake", "stdin")
	process.Stdin = reading
	process.End().Exits(0)
	p.Expect(model.Fresh)
}
