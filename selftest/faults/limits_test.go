//go:build linux

package faults

import (
	"crypto/sha256"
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

// fillToTheLimit writes the state as docs/reference/files.md has it, since 11,000 commands take minutes.
func fillToTheLimit(p *rig.Project, session string) {
	p.Run("init", "--session", session)
	name := "DEV_STATE/sessions/" + session + "/current.json"
	head, _, _ := strings.Cut(p.Read(name), `"checksum"`)
	head += `"notes":[` + repeated(10_000, `{"note_id":"old%d","kind":"note","text":"A note of some ordinary length"}`) + `],` +
		`"checks":[` + repeated(1000, `{"check_id":"old%d","argv":["check"],"cwd":".","command_sha256":"%064[1]d"}`) + `],`
	p.Write(name, fmt.Sprintf(`%s"checksum":"%x"}`, head, sha256.Sum256([]byte(head))))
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
	fillToTheLimit(p, "crowded")
	p.Write(p.Outside("text"), strings.Repeat("x", 64<<10))
	p.Run("note", "--file", p.Outside("text"))
	p.Write("large", strings.Repeat("x", 32<<20+1))
	before := p.Status().Generation

	for _, limit := range []struct {
		names string
		args  []string
	}{
		{"10,000 items", []string{"add", "--session", "full", "one-more", "An item"}},
		{"10,000 items", spec("items", `"upsert_items":[`+repeated(10_001, item)+`]`)},
		{"10,000 notes", []string{"note", "--session", "crowded", "One more"}},
		{"1,000 checks", []string{"add", "--session", "crowded", "a", "An item", "--", "fake"}},
		{"64 KiB", []string{"note", strings.Repeat("x", 64<<10+1)}},
		{"64 KiB", []string{"note", "--file", "/dev/zero"}},
		{"64 KiB", spec("goal", `"set":{"goal":"`+strings.Repeat("x", 7<<20)+`"}`)},
		{"8 MiB", []string{"update", "--spec", "/dev/zero"}},
		{"limit of 64", spec("deep", `"set":`+strings.Repeat("[", 4<<20))},
		{"200,000 values", spec("wide", `"set":[`+strings.Repeat("["+strings.Repeat("0,", 9000)+"0],", 400)+`0]`)},
		{"at /upsert_items", spec("wrong", `"upsert_items":[`+repeated(3500, `{"item_id":"i%d","after":[`+strings.Repeat("0,", 50)+`0]}`)+`]`)},
		{"8 MiB", []string{"check", "--attestation", "/dev/zero"}},
		{"20 paths", append([]string{"note", "A note"}, strings.Split(repeated(21, "--about=%d"), ",")...)},
		{"32 MiB", []string{"note", "A note", "--about", "large"}},
		{"out of range", spec("number", `"set":{"goal":1e999999999}`)},
	} {
		began := time.Now()
		answer := capped(p, limit.args...)
		t.Logf("%-18s %v", limit.names, time.Since(began).Round(time.Millisecond))
		answer.Exits(2).Says(limit.names)
	}
	p.Write(p.Outside("event"), `{"session_id":"`+strings.Repeat("x", 9<<20)+`"}`)
	p.Command("sh", "-c", `ulimit -d 524288 && exec devstate hook claude <"$0"`, p.Outside("event")).End().Exits(0).Says("8 MiB")
	p.Try("verify", "--session", "crowded", "--", "fake", "write", "ran", "x").Exits(125).Says("1,000 checks")
	if after := p.Status().Generation; after != before || p.Exists("ran") {
		t.Errorf("a refused command ran, or the generation went from %d to %d", before, after)
	}
}

func TestMemoryIsFlatUnderMuchOutput(t *testing.T) {
	p := rig.NewFolder(t)
	p.Run("init")
	process := p.Command("sh", "-c", `ulimit -d 262144 && exec devstate verify -- head -c 600M /dev/zero >/dev/null`)
	process.End().Exits(0).Says("FRESH")
}
