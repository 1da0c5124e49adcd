//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/fault"
)

var toyFiles = []string{"a/TestOne", "a/TestTwo", "a/TestSlow", "a/Vet", "b/TestOne", "b/TestTwo", "b/Vet"}

// newToyProject has a session, and the packages a and b for the fake go.
func newToyProject(t *testing.T) *rig.Project {
	p := rig.NewRepository(t).WithFakeTools()
	p.Write("go.mod", "module m\n")
	for _, file := range toyFiles {
		p.Write(file, "fine")
	}
	p.Commit()
	p.Run("init")
	return p
}

type gateData struct {
	Renew    string             `json:"renew"`
	Problems []fault.Diagnostic `json:"problems"`
}

// A walk is a random session, beside a model that knows only what the fake tools really did.
type walk struct {
	*rig.Project
	random *rand.Rand
	// failing has each file whose last run failed, with the commands that have seen it fail since.
	failing map[string][]string
	items   []string
	trace   []string
	counts  *walkCounts
}

// walkCounts say how often each half of the property was put to the test, in all walks together.
type walkCounts struct{ greenGates, closedOverFailure, renewals atomic.Int64 }

// wantEachAboveZero fails the test if the walks never reached one of the cases, and so proved nothing about it.
func (c *walkCounts) wantEachAboveZero(t *testing.T) {
	green, closed, renewals := c.greenGates.Load(), c.closedOverFailure.Load(), c.renewals.Load()
	t.Logf("%d green gates, %d closed over a failure, %d renewals", green, closed, renewals)
	if green == 0 || closed == 0 || renewals == 0 {
		t.Error("want each count above zero")
	}
}

// runWalks takes one walk for each seed, side by side, and prints the steps of a walk that fails.
func runWalks(t *testing.T, seeds int, stream uint64, take func(*walk)) {
	var counts walkCounts
	t.Cleanup(func() { counts.wantEachAboveZero(t) }) // runs after the parallel walks
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			p := newToyProject(t)
			w := &walk{
				Project: p.With("FAKE_JOURNAL=" + p.Outside("journal")),
				random:  rand.New(rand.NewPCG(uint64(seed), stream)),
				failing: map[string][]string{},
				counts:  &counts,
			}
			defer func() {
				if t.Failed() {
					t.Log(strings.Join(w.trace, "\n"))
				}
			}()
			take(w)
		})
	}
}

func pick[T any](w *walk, choices ...T) T { return choices[w.random.IntN(len(choices))] }

func (w *walk) shell(line string) rig.Answer {
	w.trace = append(w.trace, line)
	w.Write(w.Outside("journal"), "")
	return w.Command("sh", "-c", line).End()
}

// learn reads what the last shell line ran.
func (w *walk) learn(command string) {
	for line := range strings.Lines(w.Read(w.Outside("journal"))) {
		file, passed, _ := strings.Cut(strings.TrimSpace(line), " ")
		if passed == "true" {
			delete(w.failing, file)
		} else {
			w.failing[file] = append(w.failing[file], command)
		}
	}
}

func (w *walk) verify() {
	filter := pick(w, "", "", "", "-run TestOne", "-run TestTwo", "-run TestTypo")
	packages := pick(w, "./...", "./...", "./a", "./a", "./b", "./nowhere")
	goTest := strings.Join([]string{"go test", pick(w, "", "", "-v", "-tags slow"), filter, packages}, " ")
	command := pick(w, goTest, goTest, goTest, "go vet "+packages, "make "+pick(w, "test", "test-verbose", "test-quick", "test-anyway"))
	command = strings.Join(strings.Fields(command), " ")
	flags := pick(w, "", "", "", "--no-item", "--reuse", "--item "+pick(w, w.items...))
	if strings.Contains(command, "Typo") || strings.Contains(command, "nowhere") {
		flags = pick(w, "", "--no-item") // a typo that is declared can only be dropped by hand
	}
	variable := pick(w, "", "", "", "", "", "GOFLAGS=-tags=slow")
	w.shell(fmt.Sprintf("%s devstate verify %s -- %s", variable, flags, command))
	w.learn(command)
}

func (w *walk) edit(file, text string) {
	w.trace = append(w.trace, fmt.Sprintf("echo %s >%s", text, file))
	w.Write(file, fmt.Sprint(text, len(w.trace)))
}

func (w *walk) startItem() {
	id := fmt.Sprint("i", len(w.items))
	w.items = append(w.items, id)
	w.shell(fmt.Sprintf("devstate add %[1]s step && devstate start %[1]s", id)).Exits(0)
}

// override forgives what the item's own checks have seen.
func (w *walk) override() {
	id := pick(w, w.items...)
	for _, check := range w.Status().Checks {
		if slices.Contains(check.ItemIDs, id) {
			maps.DeleteFunc(w.failing, func(_ string, seenBy []string) bool { return slices.Contains(seenBy, strings.Join(check.Argv, " ")) })
		}
	}
	w.shell("devstate done " + id + " --unverified why").Exits(0)
}

func (w *walk) heal() {
	for _, file := range toyFiles {
		if strings.HasPrefix(w.Read(file), "broken") {
			w.edit(file, "fine")
		}
	}
}

func (w *walk) healAndRenew() {
	w.heal()
	line := rig.Parse[gateData](w.Try("check", "--json")).Data.Renew
	if line == "" {
		return
	}
	w.shell(line).Exits(0)
	w.learn(line)
	w.counts.renewals.Add(1)
	after := w.Try("check", "--json")
	problems := rig.Parse[gateData](after).Data.Problems
	nothingIsLeft := len(problems) == 1 && problems[0].Code == "NO_CHECK"
	if after.Code != 0 && !nothingIsLeft {
		w.Fatalf("check is not green after its own line:\n%s", w.Try("check").Stdout)
	}
}

func (w *walk) step() {
	pick(w,
		w.verify, w.verify, w.verify, w.verify, w.verify, w.verify, w.verify, w.verify,
		func() { w.edit(pick(w, toyFiles...), "broken") }, func() { w.edit(pick(w, toyFiles...), "broken") },
		func() { w.edit(pick(w, toyFiles...), "fine") }, func() { w.edit("README.md", "words") },
		func() { w.shell(pick(w, "git stash -q", "git stash pop -q || git reset -q --hard")) },
		func() { w.shell("devstate done " + pick(w, w.items...)) },
		pick(w, w.startItem, w.startItem, w.override), w.healAndRenew,
	)()
	gate := w.Try("check")
	switch {
	case gate.Code == 0 && len(w.failing) > 0:
		w.Fatalf("check is green over %v:\n%s", w.failing, w.Try("status", "--full").Stdout)
	case gate.Code == 0:
		w.counts.greenGates.Add(1)
	case len(w.failing) > 0:
		w.counts.closedOverFailure.Add(1)
	}
}

func TestNoGreenGateOverAFailureAndAlwaysOneAfterRenewing(t *testing.T) {
	t.Parallel()
	seeds, steps := rig.ShortOrLong(4, 100), rig.ShortOrLong(30, 50)
	runWalks(t, seeds, 11, func(w *walk) {
		w.startItem()
		for range steps {
			w.step()
		}
		w.healAndRenew()
	})
}

func TestTheStopGateAsksWhatCheckAsks(t *testing.T) {
	t.Parallel()
	p := newToyProject(t).With("DEVSTATE_SESSION=local")
	event, err := json.Marshal(map[string]string{"hook_event_name": "Stop", "session_id": "local", "cwd": p.Dir})
	p.Check(err)
	blocks := func() bool { return strings.Contains(p.Feed(string(event), "hook", "claude").Stdout, `"block"`) }
	p.Run("add", "a", "A")
	p.Run("start", "a")
	p.Run("verify", "--", "go", "vet", "./a")
	p.Write("a/TestOne", "broken")
	if blocks() {
		t.Error("an unfinished item's stale, narrowed pass blocks")
	}
	p.Try("verify", "--", "go", "test", "./...").Exits(1)
	if !blocks() {
		t.Error("an unfinished item's failure does not block")
	}
	p.Run("done", "a", "--unverified", "why")

	p.Run("config", "require", "--", "fake", "await", p.Outside("go"))
	running := p.Command("devstate", "verify", "--", "fake", "await", p.Outside("go")).Begin()
	p.Until("it runs", func() bool { return p.Status().Checks[2].Running })
	if blocks() {
		t.Error("a running check, or a waived failure, blocks")
	}
	p.Try("check").Exits(1).Says("RUNNING c3")
	p.Write(p.Outside("go"), "")
	running.End().Exits(0)
}
