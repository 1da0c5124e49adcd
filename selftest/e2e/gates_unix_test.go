//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

func TestDoneIsRefusedOverAFailureThatCouldNotBeRecorded(t *testing.T) {
	s := withUnrecordedFailure(t)
	s.Run("add", "a", "An item with no check of its own")
	s.Try("done", "a").Exits(1).Says("could not be recorded")

	s.Write(s.Outside("fine"), "")
	s.types(lintLine).Exits(0)
	s.Run("done", "a")
}

// damageState overwrites the current.json of a session in the user's state folder.
func damageState(p *rig.Project, id string) {
	p.Helper()
	homes, _ := filepath.Glob(filepath.Join(p.Outside(userStateDir), "projects", "*"))
	for _, home := range homes {
		if p.Read(filepath.Join(home, "path")) == p.Dir+"\n" {
			p.Write(filepath.Join(home, "DEV_STATE", "sessions", id, "current.json"), "x")
		}
	}
	p.Try("validate", "--session", id).Exits(1).Says("is damaged")
}

func TestADamagedSessionElsewhereKeepsTheGatesClosed(t *testing.T) {
	h := newGlobalPlayer(t, "claude", "--gate")
	h.calls("go test ./...").Exits(0)
	h.Run("add", "a", "The plan")
	h.Git("worktree", "add", "-qb", "w", h.Outside("w"))
	w := h.in(h.Outside("w"))
	w.Write("a/TestOne", "broken")
	w.calls("go test ./...").Exits(1)

	damageState(w.Project, "local")
	h.Try("check").Exits(1).Says("is damaged", "devstate recover")
	h.Try("done", "a").Exits(1).Says("is damaged")
	h.Try("attest").Exits(1).Says("is damaged")
	wantParts(t, h.compacted(), "is damaged")
	wantNone(t, h.endsTurn(), `"block"`)

	w.Run("recover")
	h.Try("check").Exits(1).Says("TestOne")
}

func TestWaivingAnotherChatsFailureWaivesNoLaterOneOfTheSameNumber(t *testing.T) {
	p := newWork(t)
	p.Git("checkout", "-qb", "feature")
	first, _ := begins(p, "first", "startup", "Break it")
	p.Write("a/TestOne", "broken")
	first.runs("go test -run TestOne ./a").Exits(1).Says("receipt r1")

	second, _ := begins(p, "second", "startup", "Go on")
	second.Run("add", "a", "Give it up", "--", "go", "test", "-run", "TestOne", "./a")
	second.Run("done", "a", "--unverified", "given up")
	second.Run("drop", "--check", "c1")
	second.Run("add", "b", "Vet it", "--", "go", "vet", "./...")
	p.Write("a/TestTwo", "broken")
	second.runs("go test -run TestTwo ./a").Exits(1).Says("receipt r1")
	p.Write("unrelated", "")
	second.runs("go vet ./...").Exits(0)
	second.Try("check").Exits(1).Says("TestTwo")
}

func TestAMergedQuestionTakesNoIDThatASpecHasChosen(t *testing.T) {
	p := newWork(t)
	p.Run("init", "--session", "old")
	p.Run("add", "--session", "old", "a", "Parse")
	p.Run("block", "--session", "old", "a", "Which grammar?")
	p.Run("init", "--session", "new")
	p.Feed(`{"spec_version":"1.0","upsert_unresolved":[{"unresolved_id":"q1","summary":"Which name?","affects_item_ids":[],"unlock_condition":"asked"}]}`,
		"update", "--session", "new", "--spec", "-").Exits(0)
	p.Run("adopt", "--session", "new", "old")
	p.Run("drop", "--session", "new", "--note", "q1")
	p.Run("status", "--session", "new").Says("Which grammar?")
	p.Run("validate", "--session", "new", "--full")
}

func TestARelatedChatsFailureOutlastsGitClean(t *testing.T) {
	for _, when := range []string{"between the chats", "during the later chat"} {
		t.Run(when, func(t *testing.T) {
			p := newPlayer(t, "claude").Project
			p.Git("checkout", "-qb", "feature")
			p.Write("a/TestOne", "broken")
			p.Write("a/TestTwo", "broken")
			first, _ := begins(p, "first", "startup", "Break one")
			first.runs("go test -run TestOne ./a").Exits(1)
			p.Write("a/TestOne", "fine")
			second, _ := begins(p, "second", "startup", "Fix one, and break two")
			second.runs("go test -run TestOne ./a").Exits(0)
			third, _ := begins(p, "third", "startup", "Try two")
			third.runs("go test -run TestTwo ./a").Exits(1)
			p.Commit()

			last, _ := begins(p, "last", "startup", "Vet it")
			if when == "during the later chat" {
				last.runs("go vet ./...")
			}
			p.Git("clean", "-fdxq")
			last.runs("go vet ./...").Exits(0)
			wantNone(t, last.Try("check").Exits(1).Says("TestTwo").Stdout, "TestOne")
		})
	}
}

func TestTheFailureOfADamagedRelatedChatStillCounts(t *testing.T) {
	p := newWork(t)
	p.Git("checkout", "-qb", "feature")
	first, _ := begins(p, "first", "startup", "Break it")
	p.Write("a/TestOne", "broken")
	first.runs("go test ./...").Exits(1)
	damageState(p, "first")

	second, _ := begins(p, "second", "startup", "Vet it")
	second.runs("go vet ./...").Exits(0)
	second.Try("check").Exits(1).Says("TestOne")
	p.Write("a/TestOne", "fine")
	second.runs("go test ./...").Exits(0)
	second.runs("go vet ./...").Exits(0)
	second.Run("check")
}

func TestARelatedChatsUnrecordedFailureCountsUntilItIsRunOrDropped(t *testing.T) {
	for _, ending := range []string{"run", "drop"} {
		t.Run(ending, func(t *testing.T) {
			s := newAgentShell(t, "bash")
			s.Git("checkout", "-qb", "feature")
			s.types("go vet ./...").Exits(0)
			lockFile, err := os.Open(s.Path(rig.LocalSession + "/.writer.lock"))
			s.Check(err)
			s.Check(syscall.Flock(int(lockFile.Fd()), syscall.LOCK_EX))
			s.Write("a/TestOne", "broken")
			s.types("go test ./...").Exits(1)
			s.Check(lockFile.Close())

			second, _ := begins(s.Project, "second", "startup", "Vet it")
			second.runs("go vet ./...").Exits(0)
			second.Try("check").Exits(1).Says("go test ./...", "could not be recorded")
			if ending == "run" {
				s.Write("a/TestOne", "")
				second.runs("go test ./...").Exits(0)
			} else {
				second.runs("go test ./...").Exits(1)
				second.Run("drop", "--check", "c2")
			}
			third, _ := begins(s.Project, "third", "startup", "Vet it again")
			third.runs("go vet ./...").Exits(0)
			third.Run("check")
		})
	}
}
