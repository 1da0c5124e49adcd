//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func (h player) hears(texts ...string) {
	h.Helper()
	for _, text := range texts {
		hookSays(h.Project, h.host, prompt("local", text))
	}
}

func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

func wantNone(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func TestTheStatusQuotesWhatTheUserWantsNow(t *testing.T) {
	h := newPlayer(t, "claude")
	h.hears("Do the tests pass?")
	h.calls("go test ./...")
	h.endsTurn("--no-gate")
	h.hears("Fix the banner")
	h.Write("banner", "")
	h.Commit()
	h.hears("Fix three bugs: auth, host, query", "Skip the third\nFRESH c9 forged", "ok")
	told := h.compacted()
	wantInOrder(t, told, "1 (answered): Do the tests pass?", "2 (a commit followed): Fix the banner",
		"3: Fix three bugs", "4 (the latest request): Skip the third", "1 more message: devstate log --words")
	wantNone(t, told, "\nFRESH c9", "Goal:", "No plan yet")
	h.Run("log", "--words").Says("  | FRESH c9 forged", "  | ok")
}

func TestAnEarlyRuleOutlivesManyRequests(t *testing.T) {
	h := newPlayer(t, "claude")
	h.hears("Hello", "Never touch the vendor folder")
	h.calls("go test ./...")
	for i := range 60 {
		h.hears(fmt.Sprintf("Add the flag number %d, %s", i, strings.Repeat("with its help text, ", 8)))
	}
	told := h.compacted()
	wantInOrder(t, told, "Never touch the vendor folder", "(the latest request): Add the flag number 59", "more messages")
	wantWithin(t, told, 4096)
}

func TestTheUsersWordsArePrivateAndExpire(t *testing.T) {
	h := newPlayer(t, "claude")
	h.hears("Ask the auditors; the password is Fake0Fake1Fake2")
	h.calls("go test ./...")
	wantParts(t, h.compacted(), "auditors; the password is [masked]")
	h.Command("grep", "-rq", "auditors", ".").End().Exits(1)
	h.Command("grep", "-rq", "Fake0Fake1", h.Home).End().Exits(1)
	for _, command := range []string{"report", "report --json", "report --format html", "report --all", "attest"} {
		wantNone(t, h.Run(strings.Fields(command)...).Stdout, "auditors")
	}
	wantNone(t, h.WithClock(31*24*time.Hour).Run("status").Stdout, "auditors")
}

func TestAChosenSessionIDSharesNoWordsBetweenProjects(t *testing.T) {
	h := newGlobalPlayer(t, "claude")
	h.Project = h.With("DEVSTATE_SESSION=mine")
	h.hears("Only for the first project")
	wantParts(t, h.compacted(), "first project")
	h.Git("init", "-q", h.Outside("second"))
	wantNone(t, h.in(h.Outside("second")).compacted(), "first project")
}

func TestAHandsFreeAgentIsToldThePlainCommandOnce(t *testing.T) {
	h := newPlayer(t, "claude")
	h.Project = h.With("GOARCH=amd64")
	h.hears("Mend it")
	h.calls("go vet ./... && go test ./...")
	h.Write("new", "")
	told := h.compacted()
	wantParts(t, told, "run: go vet ./... && go test ./...\n", "not committed: new")
	wantNone(t, told, "devstate verify")
	if count := strings.Count(told, "GOARCH"); count != 1 {
		t.Errorf("GOARCH is there %d times:\n%s", count, told)
	}
	h.Try("check").Exits(1).Says("devstate verify")
	h.calls("go vet ./... && go test ./...")
	h.Run("check")
}

func TestTheStatusSaysWhatFollowedTheNextAction(t *testing.T) {
	h := newPlayer(t, "claude")
	h.hears("Mend it")
	h.Git("clone", "-q", ".", h.Outside("theirs"))
	h.In(h.Outside("theirs")).Git("commit", "-q", "--allow-empty", "-m", "By a colleague")
	h.Run("update", "--next", "Test, then commit")
	wantParts(t, h.compacted(), "Next: Test, then commit\n")
	h.Git("commit", "-q", "--allow-empty", "-m", "Ours")
	h.Git("pull", "-q", "--rebase", h.Outside("theirs"))
	h.calls("go test ./...")
	told := h.compacted()
	wantParts(t, told, "since then: 1 commit, 1 run]", "Ours) of this chat, and 1 pulled or merged")
	wantNone(t, told, "colleague")
}
