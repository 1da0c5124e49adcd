//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

// A chatter is one chat of a project that is installed globally. Its checks go through verify.
type chatter struct {
	*rig.Project
	id string
}

// newWork returns the person's own terminal.
func newWork(t *testing.T) *rig.Project { return newGlobalPlayer(t, "claude").Project }

func begins(p *rig.Project, id, source, request string) (c chatter, told string) {
	p.Helper()
	host := p.With("CLAUDE_PID=7")
	told = hookSays(host, "claude", startOf(id, source))
	hookSays(host, "claude", prompt(id, request))
	return chatter{p.With("CLAUDE_CODE_SESSION_ID=" + id), id}, told
}

func (c chatter) runs(command string) rig.Answer {
	return c.Try(append([]string{"verify", "--"}, strings.Fields(command)...)...)
}

func (c chatter) stops() string {
	return c.Feed(hookEvent{Name: "Stop", Session: c.id}.String(), "hook", "claude").Exits(0).Stdout
}

func TestALaterChatOwesTheWholeRunButNoVariant(t *testing.T) {
	p := newWork(t)
	p.Git("checkout", "-qb", "feature")
	first, _ := begins(p, "first", "startup", "Add a parser. Never push")
	first.runs("go test ./...")
	first.runs("go test -tags slow ./...")
	first.Run("update", "--next", "Write the printer")
	p.Write("new", "")
	p.Commit()

	second, told := begins(p, "second", "startup", "Go on with it")
	wantParts(t, told, "Another chat's, first", "Never push", "Write the printer", "devstate adopt first")
	second.runs("go test -run TestOne ./a")
	wantNone(t, second.Try("check").Exits(1).Says("STALE w", "run by chat first").Stdout, "slow")
	second.Try("attest").Exits(1)
	second.runs("go test ./...")
	second.Run("check")

	p.Git("checkout", "-q", "main")
	third, told := begins(p, "third", "startup", "Something else")
	wantNone(t, told, "first")
	third.runs("go test -v -run TestOne ./a")
	third.Run("check").Says("but only narrowed tests have run", "only 1 test")
	third.Run("attest").Says(`"WARNED"`, "ONLY_NARROWED")
}

func TestAFailureFollowsItsChangesUntilItIsMendedOrDropped(t *testing.T) {
	p := newWork(t)
	p.Git("checkout", "-qb", "feature")
	first, _ := begins(p, "first", "startup", "Break it")
	p.Write("a/TestOne", "broken")
	first.runs("go test -run TestOne ./a").Exits(1)
	p.Commit()

	p.Git("checkout", "-q", "main")
	second, _ := begins(p, "second", "startup", "Vet it")
	second.runs("go vet ./...")
	second.Run("check")
	p.Git("merge", "-q", "feature")
	second.runs("go vet ./...")
	second.Try("check").Exits(1).Says("TestOne", "devstate show --session first r1")
	p.Run("sessions", "--all").Says("1 in need of a person")

	p.Git("checkout", "-qb", "dropped")
	p.Git("commit", "-q", "--allow-empty", "-m", "Give it up")
	carried := second.Status().Checks[1].ID
	second.Run("show", carried).Says("--- FAIL: TestOne")
	second.Run("drop", "--check", carried)
	second.Run("check")
	second.Run("attest").Says("dropped_check")

	p.Git("checkout", "-q", "feature")
	second.Try("check").Exits(1).Says("TestOne")
	p.Write("a/TestOne", "fine")
	second.runs("go test ./...")
	second.runs("go vet ./...")
	second.Run("check")
	p.Run("sessions", "--all").Says("0 in need of a person")
}

func TestStopDoesNotBlockForAParallelChatsFailure(t *testing.T) {
	p := newWork(t)
	one, _ := begins(p, "one", "startup", "Vet it")
	two, _ := begins(p, "two", "startup", "Break it")
	p.Write("a/TestOne", "broken")
	one.runs("go vet ./...")
	two.runs("go test ./...")
	wantNone(t, one.stops(), `"block"`)
	one.Try("check").Exits(1)
	wantParts(t, two.stops(), `"block"`)
}

func TestASessionThatWasBegunByHandStaysApart(t *testing.T) {
	p := newWork(t)
	chat, _ := begins(p, "chat", "startup", "Break it")
	p.Write("a/TestOne", "broken")
	chat.runs("go test ./...")
	p.Run("init")
	p.Run("verify", "--", "go", "vet", "./...")
	p.Run("check")
}

func TestAdoptMergesWithWhatTheChatHasDone(t *testing.T) {
	p := newWork(t)
	first, _ := begins(p, "first", "startup", "Add a parser")
	first.Run("update", "--goal", "The old goal")
	first.Run("add", "a", "Parse", "--", "go", "test", "./a")
	first.Run("note", "--kind", "rule", "Never push")
	first.Run("once", "deploy", "--", "fake", "out", "deployed")
	first.runs("go vet ./...")
	p.Write("a/TestOne", "broken")
	first.runs("go test ./a")

	second, _ := begins(p, "second", "clear", "Go on")
	second.Run("update", "--goal", "The new goal")
	second.Run("add", "a", "Print")
	second.runs("go vet ./...")
	for range 2 {
		second.Run("adopt", "first")
	}
	p.Run("gc", "first")
	second.Run("validate", "--full")
	status := second.Run("status").Says("The new goal", "goal was: The old goal", "Plan, 0 of 2", "a-2", "Never push", "FRESH c1 go vet", "FAILED c2 go test ./a")
	if strings.Count(status.Stdout, "Never push") != 1 {
		t.Errorf("a second adopt repeats the notes:\n%s", status.Stdout)
	}
	second.Run("show", "c2").Says("--- FAIL: TestOne")
	second.Run("once", "deploy", "--", "fake", "out", "deployed").Says("deployed")
	second.Try("done", "a-2").Exits(1)
}

func TestThePersonsTerminalSpeaksOfTheWorkOnThisBranch(t *testing.T) {
	p := newWork(t)
	wantSilence(t, p.Run("status", "--line").Stdout)
	first, _ := begins(p, "4444dddd-0c1e", "startup", "Add a parser")
	p.Write("a/TestOne", "broken")
	first.runs("go test ./...")
	second, _ := begins(p, "second", "startup", "Only write")
	p.Write("new", "")
	second.stops()

	if line := p.Run("status", "--line").Stdout; line != "devstate: 1 check FAILED\n" {
		t.Errorf("the line is %q", line)
	}
	p.Run("status").Says("TestOne")
	p.Try("check").Exits(1).Says("TestOne")
	p.Run("show").Says("--- FAIL: TestOne")
	p.Run("log").Says("FAIL c1", "ended a turn")
	p.Run("report").Says("TestOne")
	p.Run("status", "--session", "4444").Says("Session 4444dddd-0c1e")
	p.Try("note", "Mind the vendor folder").Exits(1).Says("devstate note --session second --kind note 'Mind the vendor folder'")
	p.Run("sessions", "--all").Says("UNCHECKED")
}

func TestTheReportHasEachCommitWithItsOwnProof(t *testing.T) {
	t.Parallel()
	rig.Need(t, "go")
	p := rig.NewRepository(t)
	p.Write("go.mod", "module m\n")
	p.Write("m.go", "package m\n\nvar One, Two int\n")
	p.Commit()
	p.Run("install", "claude", "--global")
	p.Git("checkout", "-qb", "feature")
	for _, name := range []string{"One", "Two"} {
		chat, _ := begins(p, name, "startup", "A private request")
		chat.Run("note", "--kind", "decision", "Decided in "+name)
		p.Write(name+"_test.go", fmt.Sprintf("package m\n\nimport \"testing\"\n\nfunc Test%s(t *testing.T) {\n\tif %[1]s == 0 {\n\t\tt.Fail()\n\t}\n}\n", name))
		chat.runs("go test ./...").Exits(1)
		if name == "Two" { // one chat sees the failure, and the next mends it
			chat, _ = begins(p, "Three", "startup", "Go on")
		}
		p.Write(name+".go", "package m\n\nfunc init() { "+name+" = 1 }\n")
		chat.runs("go test ./...").Exits(0)
		p.Git("add", name+"_test.go", "One.go")
		p.Git("commit", "-qm", "Set "+name)
	}
	body := p.Run("report").Stdout
	wantInOrder(t, body, "Set One", "green with the test unchanged: TestOne\n", "Set Two", "unchanged: TestTwo\n", "Decided in One", "Decided in Two")
	wantNone(t, body, "private")
	p.Run("check").Says("but not on what is committed", "Two.go, which the last commit left out")
}

func TestThePersonsNewBranchHasTheChatsFailure(t *testing.T) {
	p := newWork(t)
	p.Write("a/TestOne", "broken")
	p.Commit()
	first, _ := begins(p, "first", "startup", "Look")
	first.Command("sh", "-c", "devstate verify -- go test ./... >test.log").End().Exits(1)
	p.Git("checkout", "-qb", "feature")
	p.Try("check").Exits(1).Says("FAILED c1")
	p.Check(os.Remove(p.Path("test.log")))
	second, _ := begins(p, "second", "startup", "Go on")
	second.Try("check").Exits(1).Says("FAILED w")
}

func TestALaterChatCanMendAFailureThatHadAVariable(t *testing.T) {
	h := newGlobalPlayer(t, "claude")
	h.Git("checkout", "-qb", "feature")
	h.hears("Try it")
	h.Write("a/TestOne", "broken")
	h.calls("DB=1 go test ./...").Exits(1)
	h.Write("a/TestOne", "mended")
	next, told := begins(h.Project, "next", "startup", "Go on")
	wantParts(t, told, "run: DB=1 go test ./...")
	next.runs("go test ./...")
	next.Try("check").Exits(1)
	next.With("DB=1").Run("verify", "--", "go", "test", "./...")
	next.Run("check")
}
