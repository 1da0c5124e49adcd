package view

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// A generator makes assessments of every size, with hostile texts.
type generator struct{ *rand.Rand }

func oneOf[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) count() int { return g.IntN(oneOf(g, 1, 3, 12, 150)) }

func (g generator) text() string {
	var text strings.Builder
	for range 1 + g.IntN(oneOf(g, 3, 30, 300)) {
		text.WriteString(oneOf(g, "word ", "日本語", "🙂", "'", `"`, "\nFORGED ", "\rFORGED ", "\u2028FORGED ", "\x1b[2J", "\u009b", "\u202e", "\xff", "\t"))
	}
	return text.String()
}

func (g generator) maybe() string { return oneOf(g, "", "", g.text()) }

func (g generator) check(id string) judge.Check {
	c := judge.Check{
		ID: id, Argv: []string{g.text(), "x"}, Cwd: oneOf(g, ".", g.text()), Verdict: oneOf(g, rules.Order()...), Reason: g.text(),
		Running: g.IntN(9) == 0, Counts: g.IntN(4) > 0, Remarks: oneOf(g, nil, nil, []model.Remark{{Code: model.Flaky}}),
		ChangedPaths: []string{g.text()}, ChangedCount: 1, Terms: oneOf(g, receipt.Terms{}, receipt.Terms{Only: []string{g.text()}}),
	}
	if c.Running {
		c.Verdict = model.Unknown
	}
	if c.Verdict != model.Pending {
		c.Receipt = &receipt.Receipt{ID: "r1", Result: oneOf(g, receipt.Pass, receipt.Fail), Doubts: []receipt.Doubt{{Reason: g.text(), Sound: []string{g.text()}}}}
		c.Cause = oneOf(g, "", rules.ChangedDuringRun, rules.InDoubt, rules.FileUnreadable)
	}
	return c
}

func (g generator) assessment() *judge.Assessment {
	a := &judge.Assessment{SessionID: strings.Repeat("s", 1+g.IntN(64)), Generation: g.IntN(1e9), At: time.Unix(1e9, 0), Goal: g.maybe()}
	a.NextAction, a.Phase = g.maybe(), g.maybe()
	for i := range g.count() {
		a.Checks = append(a.Checks, g.check(fmt.Sprint("c", i)))
	}
	for i := range g.count() {
		it := judge.Item{
			ID: fmt.Sprintf("item%03d", i), Summary: g.text(), Ready: g.IntN(2) == 0, Unverified: g.maybe(), DelegatedTo: g.maybe(),
			Progress: oneOf(g, model.NotStarted, model.InProgress, model.Blocked, model.Done),
		}
		if len(a.Checks) > 0 {
			it.CheckIDs = []string{oneOf(g, a.Checks...).ID}
		}
		a.Items = append(a.Items, it)
		if g.IntN(i+1) == 0 {
			a.ActiveItemID = &it.ID
		}
		if g.IntN(4) == 0 {
			a.Questions = append(a.Questions, model.Question{Summary: g.text(), Until: g.maybe(), ItemIDs: []string{oneOf(g, a.Items...).ID}})
		}
	}
	for range g.count() {
		a.Notes = append(a.Notes, judge.Note{Kind: oneOf(g, model.Rule, model.Decision, model.DeadEnd, model.Plain), Text: g.text()})
	}
	for range g.count() {
		a.Files = append(a.Files, judge.File{Path: g.text(), Verdict: oneOf(g, model.Fresh, model.Stale)})
		a.Effects = append(a.Effects, judge.Effect{Key: g.text(), Argv: []string{g.text()}})
		a.Subagents = append(a.Subagents, chat.Subagent{ID: g.text(), Type: g.maybe()})
		a.Findings = append(a.Findings, fault.Diagnostic{Code: "CODE", Severity: "ERROR", Summary: g.text()})
		a.PathsToRecheck, a.AuthorityPaths = append(a.PathsToRecheck, g.text()), append(a.AuthorityPaths, g.text())
	}
	return a
}

func leftOut(text, noun string) int {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	match := regexp.MustCompile(`(\d+) more ` + noun).FindStringSubmatch(lines[len(lines)-1])
	if match == nil {
		return 0
	}
	n, _ := strconv.Atoi(match[1])
	return n
}

func checkIsText(t *testing.T, seed uint64, text string) {
	t.Helper()
	steers := strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && r != '\t' && plain.Dangerous(r) })
	if !utf8.ValidString(text) || steers || regexp.MustCompile(`(?m)^\s*FORGED`).MatchString(text) {
		t.Fatalf("seed %d: a user's text did not stay text:\n%.3000s", seed, text)
	}
}

func TestTheCompactStatusHoldsForAnyState(t *testing.T) {
	for seed := range uint64(300) {
		g := generator{rand.New(rand.NewPCG(seed, 0))}
		a, limit := g.assessment(), oneOf(g, CompactLimit, 3500)
		text := Compact(a, Style{Flags: []string{"--session", a.SessionID}}, limit)
		checkIsText(t, seed, text)
		if len(text) > limit || !strings.HasPrefix(text, "devstate session") || strings.ContainsAny(text, "<>") {
			t.Fatalf("seed %d: %d bytes:\n%s", seed, len(text), text)
		}
		if shown := len(regexp.MustCompile(`item\d{3}`).FindAllString(text, -1)); shown+leftOut(text, "item") != len(a.Items) {
			t.Fatalf("seed %d: %d of %d items shown:\n%s", seed, shown, len(a.Items), text)
		}
		rules := newSessionView(a, Style{}).notes(model.Rule)
		if shown := strings.Count(text, "\nRule: "); shown+leftOut(text, "rule") != len(rules) {
			t.Fatalf("seed %d: %d of %d rules shown:\n%s", seed, shown, len(rules), text)
		}
		failing := slices.ContainsFunc(a.Checks, func(c judge.Check) bool { return c.Counts && c.Verdict == model.Failed && !c.Running })
		if at := strings.Index(text, "\nFAILED c"); failing && (at < 0 || at > 2000) {
			t.Fatalf("seed %d: the first failure is at %d:\n%s", seed, at, text)
		}
		if seed%10 == 0 {
			checkIsText(t, seed, Status(a, Style{}, true))
		}

		line := JSON(CompactResult(ops.Result{SessionID: a.SessionID}, a.Summary))
		var result struct{ Data judge.Summary }
		if err := json.Unmarshal(line, &result); err != nil || len(line) > CompactLimit {
			t.Fatalf("seed %d: %d bytes of JSON: %v", seed, len(line), err)
		}
		if s := result.Data; len(s.Findings)+len(s.PathsToRecheck)+len(s.AuthorityPaths)+s.OmittedCount != 3*len(a.Findings) {
			t.Fatalf("seed %d: omitted_count is wrong: %s", seed, line)
		}
	}
}
