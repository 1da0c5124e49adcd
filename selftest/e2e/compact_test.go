package e2e

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/devstate.git/selftest/internal/rig"
)

// plan gives the session items, of which the first few are done.
func plan(p *rig.Project, items, done int, title string) {
	var specs []string
	for i := range items {
		progress := "NOT_STARTED"
		if i < done {
			progress = "DONE"
		}
		specs = append(specs, fmt.Sprintf(`{"item_id":"step-%03d","summary":%q,"progress":%q}`, i, title, progress))
	}
	p.Feed(`{"spec_version":"1.0","upsert_items":[`+strings.Join(specs, ",")+`]}`, "update", "--spec", "-").Exits(0)
}

func TestALongPlanIsCountedExactly(t *testing.T) {
	p := newSession(t)
	plan(p, 43, 10, strings.Repeat("a long title ", 20))
	p.Run("start", "step-030")
	compact := p.Run("status", "--compact").Says("Now: step-030").Stdout
	leftOut := regexp.MustCompile(`(?m)^(\d+) more items: devstate (status --full)$`).FindStringSubmatch(compact)
	if leftOut == nil {
		t.Fatalf("nothing is counted:\n%s", compact)
	}
	if n, _ := strconv.Atoi(leftOut[1]); n+strings.Count(compact, "step-") != 43 {
		t.Errorf("%d left out and %d shown", n, strings.Count(compact, "step-"))
	}
	if shown := strings.Count(p.Run(strings.Fields(leftOut[2])...).Stdout, "step-"); shown != 43 {
		t.Errorf("the full status shows %d", shown)
	}
}

func TestWhatMattersComesFirst(t *testing.T) {
	p := newSession(t)
	plan(p, 200, 100, strings.Repeat("日本語🙂", 30))
	p.Run("update", "--goal", "THE GOAL "+strings.Repeat("語", 2000), "--next", "THE NEXT "+strings.Repeat("🙂", 2000))
	p.Run("note", strings.Repeat("long note ", 1300))
	p.Run("note", "--kind", "rule", strings.Repeat("long rule ", 1300))
	p.Run("note", "--kind", "rule", "a short rule")
	p.Try("verify", "--item", "step-000", "--", "fake", "exit", "1").Exits(1)
	compact := p.Run("status", "--compact").Says("Rule: a short rule\n", "1 more rule", "Done: step-000 (FAILED c1)", "Ready: ").Stdout
	if len(compact) > 4096 || !utf8.ValidString(compact) {
		t.Errorf("%d bytes, valid: %t", len(compact), utf8.ValidString(compact))
	}
	for _, text := range []string{"THE GOAL", "THE NEXT", "FAILED c1 fake exit 1: exit 1"} {
		if !strings.Contains(compact[:2000], text) {
			t.Errorf("%q is not in the first 2 KB", text)
		}
	}
	if line := p.Run("status", "--compact", "--json").Stdout; len(line) > 4096 || rig.CheckResult(line) != nil {
		t.Errorf("the JSON has %d bytes: %v", len(line), rig.CheckResult(line))
	}
}
