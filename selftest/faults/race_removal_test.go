//go:build linux

package faults

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
)

// A historyLine is what the race needs of a line of history.jsonl.
type historyLine struct {
	model.Event
	Revision int `json:"revision"`
}

// An acknowledgement is a write that exited 0.
type acknowledgement struct {
	text       string
	generation int
}

// keepWriting runs notes and checks until stop is set. Only a missing session may refuse them.
func keepWriting(p *rig.Project, client int, stop *atomic.Bool, acknowledged func(acknowledgement)) {
	for step := 0; !stop.Load(); step++ {
		text := fmt.Sprintf("<%d-%d>", client, step)
		args := []string{"note", "--json", text}
		if (client+step)%4 == 0 {
			args = []string{"verify", "--json", "--", "fake", "out", text}
		}
		answer := p.Try(args...)
		var result rig.Result[struct{}]
		err := json.Unmarshal([]byte(answer.Stdout), &result)
		switch {
		case err == nil && answer.Code == 0:
			acknowledged(acknowledgement{text, *result.Generation})
		case err != nil || result.Status != fault.StatusAbsent && result.Status != fault.StatusBlocked:
			p.Errorf("%q exited %d: %.500s", args, answer.Code, answer.Stdout)
		}
	}
}

// The history is written in place, so a hard link keeps all of it when its session is removed.
// Every acknowledged write must then be in one of the histories, and no result in another
// history than its start.
func TestManyProcessesWhileTheSessionIsRemovedAndCreatedAgain(t *testing.T) {
	const clients, writesPerLife = 64, 30
	p := rig.NewRepository(t)
	var stop atomic.Bool
	var count atomic.Int64
	var acknowledged sync.Map
	var group sync.WaitGroup
	defer group.Wait()
	defer stop.Store(true)
	for client := range clients {
		group.Go(func() {
			keepWriting(p, client, &stop, func(a acknowledgement) {
				acknowledged.Store(a, true)
				count.Add(1)
			})
		})
	}
	lives := rig.ShortOrLong(4, 40)
	for life := range lives {
		p.Run("init")
		p.Check(os.Link(p.Path(rig.LocalSession+"/history.jsonl"), p.Outside(strconv.Itoa(life))))
		enough := count.Load() + writesPerLife
		p.Until("the session has been written to", func() bool { return count.Load() >= enough })
		removeSession(p, life)
	}
	stop.Store(true)
	group.Wait()
	for life := range lives {
		for _, found := range readLife(p, p.Outside(strconv.Itoa(life))) {
			acknowledged.Delete(found)
		}
	}
	for lost := range acknowledged.Range {
		t.Errorf("%+v was acknowledged, and is in no history", lost)
	}
	t.Logf("%d processes at a time, %d lives of the session, %d writes acknowledged", clients, lives, count.Load())
}

// removeSession tries gc, which refuses while a command runs. Other tools do not ask, so it then
// takes the folder away between two commits.
func removeSession(p *rig.Project, life int) {
	if p.Try("gc", "local").Code == 0 {
		return
	}
	release, _ := holdWriterLock(p)
	defer release()
	p.Check(os.Rename(p.Path(rig.LocalSession), p.Outside(fmt.Sprint("removed-", life))))
}

// readLife makes sure that one writer at a time wrote a history, and returns the writes in it.
func readLife(p *rig.Project, path string) []acknowledgement {
	var writes []acknowledgement
	started := map[string]string{}
	revision := 0
	textPattern := regexp.MustCompile(`<.*>`)
	for encoded := range strings.Lines(p.Read(path)) {
		var line historyLine
		p.Check(json.Unmarshal([]byte(encoded), &line))
		revision++
		if line.Revision != revision {
			p.Fatalf("revision %d is missing before %s", revision, encoded)
		}
		text := textPattern.FindString(line.Summary)
		switch {
		case line.ReceiptID != "" && line.Result == "":
			started[line.ReceiptID] = text
		case line.ReceiptID != "" && started[line.ReceiptID] != text:
			p.Errorf("%s began as %q, and ended as %s", line.ReceiptID, started[line.ReceiptID], encoded)
		default:
			writes = append(writes, acknowledgement{text, line.Generation})
		}
	}
	return writes
}
