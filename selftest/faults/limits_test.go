//go:build linux

package faults

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/devstate.git/selftest/internal/rig"
)

// capped runs devstate with 512 MiB of memory. Go reserves more address space than that at
// its start, so the cap is on data.
func capped(p *rig.Project, args ...string) rig.Answer {
	return p.Command("sh", append([]string{"-c", `ulimit -d 524288 && exec devstate "$@"`, "sh"}, args...)...).End()
}

func repeated(n int, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, ",")
}

func TestEachLimitIsARefusal(t *testing.T) {
	p := rig.NewFolder(t)
	p.Run("init")
	p.Run("init", "--session", "full")
	const item = `{"item_id":"i%d","summary":"An item of the plan"}`
	spec := func(name, body string) []string {
		p.Write(p.Outside(name), `{"spec_version":"1.0",`+body+`}`)
		return []string{"update", "--spec", p.Outside(name)}
	}
	p.Run(append(spec("most", `"upsert_items":[`+repeated(10_000, item)+`]`), "--session", "full")...)
	p.Write(p.Outside("text"), strings.Repeat("x", 64<<10))
	p.Run("note", "--file", p.Outside("text"))
	before := p.Status().Generation

	for _, limit := range []struct {
		names string
		args  []string
	}{
		{"10,000 items", []string{"add", "--session", "full", "one-more", "An item"}},
		{"10,000 items", spec("items", `"upsert_items":[`+repeated(10_001, item)+`]`)},
		{"64 KiB", []string{"note", strings.Repeat("x", 64<<10+1)}},
		{"64 KiB", []string{"note", "--file", "/dev/zero"}},
		{"64 KiB", spec("goal", `"set":{"goal":"`+strings.Repeat("x", 7<<20)+`"}`)},
		{"8 MiB", []string{"update", "--spec", "/dev/zero"}},
		{"limit of 64", spec("deep", `"set":`+strings.Repeat("[", 4<<20))},
		{"200,000 values", spec("wide", `"set":[`+strings.Repeat("["+strings.Repeat("0,", 9000)+"0],", 400)+`0]`)},
		{"at /upsert_items", spec("wrong", `"upsert_items":[`+repeated(3500, `{"item_id":"i%d","after":[`+strings.Repeat("0,", 50)+`0]}`)+`]`)},
		{"out of range", spec("number", `"set":{"goal":1e999999999}`)},
	} {
		began := time.Now()
		answer := capped(p, limit.args...)
		t.Logf("%-18s %v", limit.names, time.Since(began).Round(time.Millisecond))
		answer.Exits(2).Says(limit.names)
	}
	if after := p.Status().Generation; after != before {
		t.Errorf("the generation went from %d to %d", before, after)
	}
}

func TestMemoryIsFlatUnderMuchOutput(t *testing.T) {
	p := rig.NewFolder(t)
	p.Run("init")
	process := p.Command("sh", "-c", `ulimit -d 262144 && exec devstate verify -- head -c 600M /dev/zero >/dev/null`)
	process.End().Exits(0).Says("FRESH")
}
