//go:build unix

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

// A workWalk is a random series of chats on several branches. Each text that it writes is unique, so a failure is
// in the files for just as long as the text is on which a test was seen to fail.
type workWalk struct {
	*walk
	chats, branches []string
	seenToFail      map[string]bool
}

func (w *workWalk) chat() string { return w.chats[len(w.chats)-1] }

func (w *workWalk) asAgent(line string) rig.Answer {
	answer := w.shell("export CLAUDE_CODE_SESSION_ID=" + w.chat() + "; " + line)
	for entry := range strings.Lines(w.Read(w.Outside("journal"))) {
		if file, hasFailed := strings.CutSuffix(entry, " false\n"); hasFailed {
			w.seenToFail[w.Read(file)] = true
		}
	}
	return answer
}

func (w *workWalk) newChat() {
	source := "startup"
	if w.chats != nil {
		source = pick(w.walk, "startup", "startup", "clear")
		hookSays(w.Project, "claude", hookEvent{Name: pick(w.walk, "Stop", "Notification"), Session: w.chat()})
	}
	w.chats = append(w.chats, fmt.Sprint("chat-", len(w.chats)))
	w.trace = append(w.trace, "# "+source+" of "+w.chat())
	hookSays(w.With("CLAUDE_PID=7"), "claude", startOf(w.chat(), source))
	hookSays(w.With("CLAUDE_PID=7"), "claude", prompt(w.chat(), "Work"))
}

func (w *workWalk) runCheck() {
	filter, packages := pick(w.walk, "", "", "-run TestOne", "-v", "-tags slow"), pick(w.walk, "./...", "./...", "./a", "./b")
	w.asAgent("devstate verify -- " + pick(w.walk, "go test "+filter, "go test "+filter, "go vet") + " " + packages)
}

func (w *workWalk) useGit() {
	const commit = "git add -A; git commit -q --allow-empty -m step"
	other := pick(w.walk, w.branches...)
	switch pick(w.walk, "commit", "branch", "switch", "switch", "merge", "squash", "detach") {
	case "commit":
		w.shell(commit)
	case "branch":
		w.branches = append(w.branches, fmt.Sprint("b", len(w.branches)))
		w.shell("git checkout -qb " + w.branches[len(w.branches)-1])
	case "switch":
		w.shell(commit + "; git checkout -q " + other)
	case "merge":
		w.shell(commit + "; git merge -q -X theirs -m merge " + other)
	case "squash":
		w.shell(commit + "; git merge -q -X theirs --squash " + other + "; " + commit)
	case "detach":
		w.shell("git checkout -q --detach")
	}
}

func (w *workWalk) healAndRenew() {
	w.heal()
	if line := rig.Parse[gateData](w.asAgent("devstate check --json")).Data.Renew; line != "" {
		w.asAgent(line).Exits(0)
		w.asAgent("devstate check").Exits(0)
		w.counts.renewals.Add(1)
	}
}

func (w *workWalk) step() {
	pick(w.walk,
		w.runCheck, w.runCheck, w.runCheck, w.runCheck, w.runCheck, w.useGit, w.useGit, w.useGit, w.newChat, w.newChat,
		func() { w.edit(pick(w.walk, toyFiles...), "broken") }, func() { w.edit(pick(w.walk, toyFiles...), pick(w.walk, "broken", "fine")) },
		func() { w.asAgent("devstate adopt " + pick(w.walk, w.chats...)) }, w.healAndRenew,
	)()
	failing := slices.IndexFunc(toyFiles, func(file string) bool { return w.seenToFail[w.Read(file)] })
	gate := w.Try(pick(w.walk, []string{"check"}, []string{"check", "--session", w.chat()})...)
	switch {
	case gate.Code == 0 && failing >= 0:
		w.Fatalf("check is green over %s:\n%s", toyFiles[failing], gate.Stdout)
	case gate.Code == 0:
		w.counts.greenGates.Add(1)
	case failing >= 0:
		w.counts.closedOverFailure.Add(1)
	}
}

func TestNoGreenGateOverAFailureOfAnyChatOrBranch(t *testing.T) {
	t.Parallel()
	seeds, steps := rig.ShortOrLong(3, 60), rig.ShortOrLong(40, 60)
	runWalks(t, seeds, 25, func(base *walk) {
		w := &workWalk{walk: base, branches: []string{"main"}, seenToFail: map[string]bool{}}
		w.Run("gc", "local")
		w.Run("install", "claude", "--global")
		w.newChat()
		for range steps {
			w.step()
		}
		w.healAndRenew()
		for _, chat := range w.chats {
			if answer := w.Try("validate", "--full", "--session", chat); answer.Code != 0 {
				answer.Says("there is no session")
			}
		}
	})
}
