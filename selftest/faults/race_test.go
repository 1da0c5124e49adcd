//go:build linux

package faults

import (
	"encoding/json"
	"fmt"
	"hash/crc64"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// A view is the session as the model has it, and as a reader sees it.
type view struct {
	generation, notes, results int
	order                      uint64 // of the notes' texts
}

func (v view) withNote(text string) view {
	v.notes, v.order = v.notes+1, crc64.Update(v.order, crc64.MakeTable(crc64.ISO), []byte(text))
	return v
}

type call struct {
	command, text string
	expected      int // zero is none
}

type outcome struct {
	view
	conflict bool
}

// sessionModel is a session as one process at a time would see it. Calls that change nothing
// can be put in any order, so the search is kept small in two ways that lose no case: a
// generation is left only after all its reads, and each conflict is checked on its own.
func sessionModel(history []porcupine.Operation) porcupine.Model {
	type position struct {
		view
		reads int
	}
	readsAt := map[int]int{}
	var effective, conflicts []porcupine.Operation
	for _, op := range history {
		got := op.Output.(outcome)
		if got.conflict {
			conflicts = append(conflicts, op)
			continue
		}
		effective = append(effective, op)
		if op.Input.(call).command == "status" {
			readsAt[got.generation]++
		}
	}
	return porcupine.Model{
		Partition: func([]porcupine.Operation) [][]porcupine.Operation {
			parts := [][]porcupine.Operation{effective}
			for _, conflict := range conflicts {
				parts = append(parts, append(slices.Clone(effective), conflict))
			}
			return parts
		},
		Init: func() any { return position{view: view{generation: 1}} },
		Step: func(before, input, output any) (bool, any) {
			at, c, got := before.(position), input.(call), output.(outcome)
			next := at.view
			switch {
			case c.command == "status":
				return got.view == at.view, position{at.view, at.reads + 1}
			case c.expected != 0 && c.expected != at.generation:
				return got.conflict, at
			case c.command == "note":
				next = next.withNote(c.text)
			default:
				next.results++
			}
			next.generation++
			return !got.conflict && got.generation == next.generation && at.reads == readsAt[at.generation], position{view: next}
		},
	}
}

func perform(p *rig.Project, c call) (got outcome, err error) {
	args := map[string][]string{
		"status": {"status", "--json"}, "note": {"note", "--json", c.text}, "gc": {"gc", "--json"},
		"verify": {"verify", "--json", "--", "fake", "out", c.text},
	}[c.command]
	if c.expected != 0 {
		args = append(args, "--expected-generation", strconv.Itoa(c.expected))
	}
	answer := p.Try(args...)
	var result rig.Result[struct {
		Notes  []judge.Note
		Checks []judge.Check
	}]
	got.conflict = c.expected != 0 && answer.Code == 3
	if err := json.Unmarshal([]byte(answer.Stdout), &result); err != nil || answer.Code != 0 && !got.conflict {
		return got, fmt.Errorf("%q exited %d: %.500s", args, answer.Code, answer.Stdout)
	}
	if result.Generation != nil {
		got.generation = *result.Generation
	}
	for _, n := range result.Data.Notes {
		got.view = got.withNote(n.Text)
	}
	for _, check := range result.Data.Checks {
		if check.Verdict == model.Fresh {
			got.results++
		} else if !check.Running {
			return got, fmt.Errorf("a reader saw %s as %s: %s", check.ID, check.Verdict, check.Reason)
		}
	}
	return got, nil
}

func TestManyProcessesAreLinearizable(t *testing.T) {
	const clients = 64
	p := rig.NewRepository(t)
	p.Run("init")
	var clock atomic.Int64
	var mutex sync.Mutex
	var history []porcupine.Operation
	counts := map[string]int{}
	record := func(client int, c call) outcome {
		began := clock.Add(1)
		got, err := perform(p, c)
		if err != nil {
			t.Error(err)
		}
		mutex.Lock()
		defer mutex.Unlock()
		counts[c.command]++
		if c.command != "gc" {
			history = append(history, porcupine.Operation{ClientId: client, Input: c, Call: began, Output: got, Return: clock.Add(1)})
		}
		return got
	}
	var group sync.WaitGroup
	for client := range clients {
		group.Go(func() {
			random := rand.New(rand.NewPCG(7, uint64(client)))
			seen := 1
			for step := range rig.ShortOrLong(4, 30) {
				c := call{command: []string{"note", "note", "note", "status", "status", "verify", "gc"}[random.IntN(7)], text: fmt.Sprint(client, "-", step)}
				if c.command == "note" && random.IntN(4) == 0 {
					c.expected = seen
				}
				seen = max(seen, record(client, c).generation)
			}
		})
	}
	group.Wait()
	record(0, call{command: "status"})
	p.Run("validate", "--full")
	if verdict := porcupine.CheckOperationsTimeout(sessionModel(history), history, 5*time.Minute); verdict != porcupine.Ok {
		t.Errorf("the history is %s", verdict)
	}
	t.Logf("%d processes at a time; calls: %v", clients, counts)
}

func TestTheModelRejectsALostNote(t *testing.T) {
	lostNote := []porcupine.Operation{
		{Input: call{command: "note", text: "x"}, Call: 1, Output: outcome{view: view{generation: 2}}, Return: 2},
		{Input: call{command: "status"}, Call: 3, Output: outcome{view: view{generation: 2}}, Return: 4},
	}
	if porcupine.CheckOperations(sessionModel(lostNote), lostNote) {
		t.Error("the model accepts a lost note")
	}
}

func TestFiftyWritersAndAReader(t *testing.T) {
	p := rig.NewFolder(t)
	p.Run("init")
	var writers []*rig.Process
	for i := range 50 {
		writers = append(writers, p.Command("devstate", "note", fmt.Sprint("note ", i)).Begin())
	}
	var a judge.Assessment
	p.Until("every note is there", func() bool {
		a = p.Status()
		if a.Status != fault.StatusOK || a.Generation != len(a.Notes)+1 {
			t.Fatalf("%s, with %d notes at generation %d", a.Status, len(a.Notes), a.Generation)
		}
		return len(a.Notes) == len(writers)
	})
	texts := map[string]bool{}
	for i, writer := range writers {
		writer.End().Exits(0)
		texts[a.Notes[i].Text] = true
	}
	if len(texts) != len(writers) {
		t.Errorf("%d different notes", len(texts))
	}
}
