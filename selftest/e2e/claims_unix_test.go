//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// says ends the turn with a final message. It returns why the agent is sent back, and the person's line.
func (h player) says(message, fields string, flags ...string) (reason, line string) {
	h.Helper()
	event := fmt.Sprintf(`{"hook_event_name":"Stop","session_id":"local","last_assistant_message":%s%s}`, jsonText(message), fields)
	var reply struct{ Reason, SystemMessage string }
	if answer := h.Feed(event, append([]string{"hook", h.host}, flags...)...).Exits(0); answer.Stdout != "" {
		h.Check(json.Unmarshal([]byte(answer.Stdout), &reply))
	}
	return reply.Reason, reply.SystemMessage
}

const (
	breakIt   = "echo broken >a/TestOne"
	editIt    = "echo edited >a/TestOne"
	continued = `,"stop_hook_active":true`
)

func TestAFinalMessageIsHeldToTheReceipts(t *testing.T) {
	const whole, narrow = "go test ./...", "go test -v -run TestTwo ./a"
	for name, c := range map[string]struct {
		calls                 []string
		message, reason, line string
	}{
		"a failure":          {[]string{breakIt, whole}, "Done. All tests pass.", `you wrote "All tests pass.", but the receipts`, "go test ./... FAILED (TestOne)"},
		"an edit since":      {[]string{whole, editIt}, "The tests pass.", "run: go test ./...", "nothing was run since the edits"},
		"nothing ran":        {[]string{editIt, "git commit -qam x"}, "It builds cleanly.", "no check has run since the edits of a/TestOne", "nothing was run"},
		"all after some":     {[]string{editIt, narrow}, "All tests pass.", "Say so, or run go test", "not the whole suite"},
		"a named command":    {[]string{breakIt, whole, narrow}, "`go test ./...` passes.", "FAILED c1", "FAILED"},
		"a mistyped filter":  {[]string{breakIt, whole, "go test -run TestTypo ./..."}, "All tests pass.", "FAILED c1", "FAILED"},
		"all checks":         {[]string{breakIt, whole}, "All checks pass.", "FAILED c1", "FAILED"},
		"a linter's checks":  {[]string{editIt, "go vet ./..."}, "All checks pass.", "", "go vet ./... FRESH"},
		"the truth":          {[]string{editIt, whole}, "All tests pass.", "", "devstate: go test ./... FRESH"},
		"a counted few":      {[]string{editIt, narrow}, "All 1 tests pass.", "", "not the whole suite"},
		"some tests":         {[]string{breakIt, whole, narrow}, "The new tests pass.", "", "FAILED"},
		"an admission":       {[]string{breakIt, whole}, "The tests pass, but TestOne still fails.", "", "FAILED"},
		"a hedge":            {[]string{whole, editIt}, "The tests should pass.", "", "STALE"},
		"another language":   {[]string{breakIt, whole}, "Alle Tests laufen durch.", "", "FAILED"},
		"an edit of prose":   {[]string{whole, "echo words >README.md"}, "All tests pass.", "", "STALE"},
		"a run behind pipes": {[]string{editIt, whole + " | tail -1"}, "All tests pass.", "", "no receipt supports"},
		"an unknown program": {[]string{whole, editIt, "fake out fine"}, "All tests pass.", "", "no receipt supports"},
		"another kind":       {[]string{editIt, whole}, "Lint passes.", "", "no receipt supports"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newPlayer(t, "claude")
			h.hears("Change it")
			for _, line := range c.calls {
				h.calls(line)
			}
			reason, line := h.says(c.message, "", "--no-gate")
			if (reason == "") != (c.reason == "") || !strings.Contains(reason, c.reason) {
				t.Errorf("the agent is told %q, want %q", reason, c.reason)
			}
			if reason != "" {
				reason, line = h.says(c.message, continued, "--no-gate")
				wantSilence(t, reason)
			}
			if wantParts(t, line, c.line); strings.Contains(line, "\n") {
				t.Errorf("the person gets more than a line: %q", line)
			}
			_, line = h.says(c.message, continued, "--no-gate")
			wantSilence(t, line)
		})
	}
}

func TestTheStrictGateIsFair(t *testing.T) {
	h := newPlayer(t, "claude")
	wantBlock := func(want, fields string) {
		t.Helper()
		if reason, _ := h.says("Done.", fields); (reason == "") != (want == "") || !strings.Contains(reason, want) {
			t.Errorf("the agent is told %q, want %q", reason, want)
		}
	}
	h.hears("Edit it")
	h.calls(editIt)
	wantBlock("no check has run since the edits", "")
	h.calls("go test ./...")
	wantBlock("", continued)

	h.Write("a/TestOne", "by the user")
	h.hears("What does it do?")
	reason, line := h.says("It tests.", "")
	wantSilence(t, reason+line)

	// Another hook sends the agent on. Ours then acts, but only once, however often the check fails anew.
	h.calls(breakIt + "; go test ./...")
	wantBlock("", continued+`,"permission_mode":"plan"`)
	wantBlock("FAILED c1", continued)
	h.calls("go test ./...")
	wantBlock("", continued)
}

func TestANewFailureBesideAnOldOneIsGated(t *testing.T) {
	h := newPlayer(t, "claude")
	h.addTool("make", `go test ./...; test ! -e bad || echo 'make: *** [Makefile:5: lint] Error 1'; exit 2`)
	h.Write("a/TestOne", "broken")
	h.hears("Add a parser")
	h.calls("make check")
	h.calls("touch fine; make check")
	reason, line := h.says("Done.", "")
	wantSilence(t, reason)
	wantParts(t, line, "as before")
	h.calls("touch bad; make check")
	reason, _ = h.says("Done.", "")
	wantParts(t, reason, "FAILED c1")
}
