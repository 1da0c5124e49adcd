//go:build linux

package faults

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"syscall"
	"testing"
	"time"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

func TestKillsAtRandomMoments(t *testing.T) {
	p := passedOnce(t)
	random := rand.New(rand.NewPCG(6, 0))
	wanted := rig.ShortOrLong(100, 1000)
	var acknowledged []string
	// How long each command lives, learned as we go, so that kills fall all over it.
	lifetimes := map[string]time.Duration{}
	kills, afterCommit, generation := 0, 0, p.Status().Generation
	for round := 0; kills < wanted; round++ {
		text := fmt.Sprint("note ", round)
		args := [][]string{{"note", text}, theCheck(p), {"add", fmt.Sprint("item", round%20), text}, {"gc"}}[[]int{0, 0, 1, 1, 2, 3}[random.IntN(6)]]
		if args[0] == "verify" { // a pass, then a failure on the same bytes that the kill may swallow
			p.Write(p.Outside("ok"), "")
			p.Run(args...)
			p.Check(os.Remove(p.Outside("ok")))
			p.Check(os.Remove(p.Outside("ran")))
			generation++
		}
		began := time.Now()
		process := p.Command("devstate", args...).Begin()
		lifetime := lifetimes[args[0]]
		if lifetime > 0 {
			// The first half of a life is the runtime's start.
			time.Sleep(lifetime/2 + time.Duration(random.Int64N(int64(lifetime*6/10))))
			_ = process.Process.Kill()
		}
		answer := process.End()
		killed := process.ProcessState.Sys().(syscall.WaitStatus).Signaled()
		switch {
		case killed:
			kills++
			if kills%10 == 0 {
				delete(lifetimes, args[0])
			}
		case answer.Code > 1:
			answer.Exits(0)
		default:
			lifetimes[args[0]] = time.Since(began)
			if args[0] == "note" {
				acknowledged = append(acknowledged, text)
			}
		}

		ran := args[0] == "verify" && p.Exists(p.Outside("ran"))
		a := p.Status()
		if a.Generation != generation && a.Generation != generation+1 {
			t.Fatalf("round %d, %s: generation %d follows %d", round, args[0], a.Generation, generation)
		}
		if killed && a.Generation > generation {
			afterCommit++
		}
		generation = a.Generation
		if ran && a.Checks[0].Verdict == model.Fresh {
			t.Fatalf("round %d: the older pass is FRESH after a failing run", round)
		}
		for _, text := range acknowledged {
			if !slices.ContainsFunc(a.Notes, func(n judge.Note) bool { return n.Text == text }) {
				t.Fatalf("round %d: %q was acknowledged and is gone", round, text)
			}
		}
		p.Run("validate", "--full")
	}
	p.Run("note", "the next write")
	t.Logf("%d kills, %d of them after the commit; %d acknowledged notes, all present", kills, afterCommit, len(acknowledged))
}
