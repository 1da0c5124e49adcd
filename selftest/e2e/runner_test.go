package e2e

import (
	"bufio"
	"os"
	"strings"
	"testing"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/model"
)

func newSession(t *testing.T) *rig.Project {
	t.Helper()
	t.Parallel()
	p := rig.NewFolder(t)
	p.Run("init")
	return p
}

// slow returns a command that counts its runs and ends when the test lets it.
func slow(p *rig.Project) []string {
	return []string{"--", "fake", "append", p.Outside("runs"), "run", "await", p.Outside("go"), "out", "the output"}
}

func begin(p *rig.Project, command string, args ...string) *rig.Process {
	return p.Command("devstate", append(strings.Fields(command), args...)...).Begin()
}

// beginWaiter starts a second caller, and returns once it says that it waits.
func beginWaiter(p *rig.Project, command string) *rig.Process {
	process := p.Command("devstate", append(strings.Fields(command), slow(p)...)...)
	log, err := os.CreateTemp(p.Home, "stderr")
	p.Check(err)
	defer log.Close()
	process.Stderr = log
	process.Begin()
	p.Until("it waits", func() bool { return strings.Contains(p.Read(log.Name()), "already running") })
	return process
}

func expectRuns(p *rig.Project, want int) {
	p.Helper()
	if got := strings.Count(p.Read(p.Outside("runs")), "run"); got != want {
		p.Fatalf("the command ran %d times, want %d", got, want)
	}
}

func TestAReaderThatClosesEarlyLosesNoReceipt(t *testing.T) {
	p := newSession(t)
	process := p.Command("devstate", "verify", "--", "fake", "flood", "100000", "exit", "3")
	process.Stdout = nil
	stdout, err := process.StdoutPipe()
	p.Check(err)
	process.Begin()
	_, err = bufio.NewReader(stdout).ReadString('\n')
	p.Check(err)
	p.Check(stdout.Close())
	process.End().Exits(3)
	if c := p.Expect(model.Failed); *c.ExitCode != 3 {
		t.Errorf("the receipt says %d", *c.ExitCode)
	}
}

func TestALogKeepsItsHeadAndTail(t *testing.T) {
	p := newSession(t)
	const lines, lineSize = 400_000, len("line 000000001 of the flood\n")
	if live := p.Run("verify", "--", "fake", "flood", "400000").Stdout; len(live) != lines*lineSize {
		t.Fatalf("%d bytes came through", len(live))
	} else if stored, want := p.Read("DEV_STATE/sessions/local/receipts/r1.stdout.log"),
		live[:1<<20]+"\n[devstate: 5957120 bytes left out]\n"+live[len(live)-4<<20:]; stored != want {
		t.Errorf("the log has %d bytes, want the first 1 MiB and the last 4 MiB", len(stored))
	}
}

func TestABackgroundChildDoesNotDelayTheResult(t *testing.T) {
	p := newSession(t)
	p.Run("verify", "--", "fake", "child", "5", "await", p.Outside("go"), "write", p.Outside("ended"), "x", "out", "all of it").Says("all of it", "FRESH")
	p.Write(p.Outside("go"), "")
	p.Await(p.Outside("ended"))
}

func TestATimeoutEndsTheWholeGroup(t *testing.T) {
	p := newSession(t)
	// The grandchild would answer "go" by writing "survived"; a witness shows how long that takes.
	answers := func(name string) []string { return []string{"await", p.Outside("go"), "write", p.Outside(name), "x"} }
	p.Try(append(append([]string{"verify", "--timeout", "2s", "--", "fake", "child", "8", "write", p.Outside("started"), "x"},
		answers("survived")...), "await", "never")...).Exits(124)
	p.Await(p.Outside("started"))
	p.Write(p.Outside("go"), "")
	p.Command("fake", answers("witness")...).End().Exits(0)
	if c := p.Expect(model.Failed); *c.Result != receipt.Timeout || p.Exists(p.Outside("survived")) {
		t.Errorf("the result is %s, and the grandchild survived: %t", *c.Result, p.Exists(p.Outside("survived")))
	}
}

func TestASecondVerifyJoinsTheRunningOne(t *testing.T) {
	p := newSession(t)
	p.Run("add", "a", "First")
	first := begin(p, "verify", slow(p)...)
	p.Await(p.Outside("runs"))
	if c := p.Expect(model.Unknown); !c.Running {
		t.Fatalf("not shown as running: %s", c.Reason)
	}
	p.Run("status", "--compact").Says("RUNNING c1", "do not start it again")
	p.Run("note", "written meanwhile", "--expected-generation", "2")
	p.Try(append([]string{"verify", "--timeout", "50ms"}, slow(p)...)...).Exits(124).Says("it goes on")
	second := beginWaiter(p, "verify --item a")
	p.Write(p.Outside("go"), "")
	first.End().Exits(0)
	second.End().Exits(0).Says("the output")
	expectRuns(p, 1)
	if a := p.Status(); a.Items[0].Evidence != model.Fresh || len(a.Notes) != 1 {
		t.Errorf("the evidence is %s, with %d notes", a.Items[0].Evidence, len(a.Notes))
	}
}

func TestAJoinerRunsItselfOnOtherBytes(t *testing.T) {
	p := newSession(t)
	first := begin(p, "verify", slow(p)...)
	p.Await(p.Outside("runs"))
	p.Write("main.txt", "edited")
	second := beginWaiter(p, "verify")
	p.Write(p.Outside("go"), "")
	first.End().Exits(0).Says("STALE", "changed during the run: main.txt")
	second.End().Exits(0)
	expectRuns(p, 2)
	p.Expect(model.Fresh)
}

func TestAKilledRunDoesNotReviveTheOlderPass(t *testing.T) {
	p := newSession(t)
	p.Write(p.Outside("go"), "")
	begin(p, "verify", slow(p)...).End().Exits(0)
	killWhileRunning(p, "verify")
	if c := p.Expect(model.Unknown); c.Running || !strings.Contains(c.Reason, "interrupted") {
		t.Errorf("running: %t, reason: %s", c.Running, c.Reason)
	}
	begin(p, "verify", slow(p)...).End().Exits(0).Says("FRESH")
}

func killWhileRunning(p *rig.Project, command string) {
	_, _ = os.Remove(p.Outside("go")), os.Remove(p.Outside("runs"))
	process := begin(p, command, slow(p)...)
	p.Await(p.Outside("runs"))
	p.Check(process.Process.Kill())
	p.Write(p.Outside("go"), "")
	process.End()
}

func TestOnceRunsOnceForSixCallers(t *testing.T) {
	p := newSession(t)
	var callers []*rig.Process
	for range 6 {
		callers = append(callers, begin(p, "once key", slow(p)...))
	}
	p.Await(p.Outside("runs"))
	callers = append(callers, beginWaiter(p, "once key --retry"))
	p.Write(p.Outside("go"), "")
	for _, caller := range callers {
		caller.End().Exits(0).Says("the output")
	}
	expectRuns(p, 1)
}

func TestOnceDoesNotRunAgainAfterAKill(t *testing.T) {
	p := newSession(t)
	killWhileRunning(p, "once key")
	begin(p, "once key", slow(p)...).End().Exits(125).Says("outcome is unknown", "--retry")
	p.Run("status", "--compact").Says("outcome unknown")
	expectRuns(p, 1)
	begin(p, "once key --retry", slow(p)...).End().Exits(0)
	expectRuns(p, 2)
}
