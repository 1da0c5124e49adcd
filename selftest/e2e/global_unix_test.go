//go:build unix

package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/model"
)

// These tests are about a user who has run install --global.

const userStateDir = ".local/state/devstate"

// newGlobalPlayer is newPlayer for a project that has nothing of devstate's.
func newGlobalPlayer(t *testing.T, host string, flags ...string) player {
	t.Helper()
	t.Parallel()
	rig.Need(t, "bash")
	p := withGoPackage(rig.NewRepository(t).WithFakeTools())
	p = p.With("XDG_STATE_HOME=" + p.Outside(filepath.Dir(userStateDir)))
	p.Commit()
	p.In(p.Home).Run(append([]string{"install", "--global", host}, flags...)...)
	return player{Project: p, host: host, shell: "bash", settings: p.Read(p.Outside(hookFactsOf[host].file))}
}

func (h player) in(dir string) player {
	h.Project = h.In(dir)
	return h
}

func (h player) compacted() string { return hookSays(h.Project, h.host, startOf("local", "compact")) }

func (h player) endsTurn(flags ...string) string {
	return h.Feed(hookEvent{Name: "Stop", Session: "local"}.String(), append([]string{"hook", h.host}, flags...)...).Exits(0).Stdout
}

func (h player) wantNothingOfOurs() {
	h.Helper()
	if status := h.Git("status", "--porcelain", "--ignored"); strings.Contains(status, "DEV_STATE") {
		h.Errorf("the work tree has:\n%s", status)
	}
}

func TestAGlobalInstallRecordsOnEveryHostAndLeavesNothingInTheProject(t *testing.T) {
	for host := range hookFactsOf {
		t.Run(host, func(t *testing.T) {
			h := newGlobalPlayer(t, host)
			h.Write("a/TestOne", "broken")
			h.calls("go test ./...").Exits(1)
			h.Run("note", "typed by hand")
			wantParts(t, h.compacted(), "FAILED c1 go test ./...", "typed by hand")
			h.Run("doctor").Says("it was made in the user's state folder", "the hooks are at work")
			h.wantNothingOfOurs()
			if info, err := os.Stat(h.Outside(userStateDir)); err != nil || info.Mode().Perm() != 0o700 {
				t.Errorf("the state folder is not private: %v, %v", info, err)
			}
		})
	}
}

func TestAGlobalUninstallRestoresTheBytes(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	files := map[string]string{
		".claude/settings.json": "{\r\n\t\"model\": \"x\"\r\n}", ".claude.json": "{ \"numStartups\": 3 }\n",
		".codex/config.toml": "model = 'x'", ".gemini/settings.json": "{ // mine\n}\n",
	}
	for name, text := range files {
		p.Write(p.Outside(name), text)
	}
	p.Run("install", "--global", "--mcp").Says("Claude Code: hooks written", "Gemini CLI: hooks written", "Left to you: start codex once")
	p.Run("uninstall", "--global")
	for name, text := range files {
		if got := p.Read(p.Outside(name)); got != text {
			t.Errorf("%s is %q, want %q", name, got, text)
		}
	}
	p.Run("doctor").Says("recording is off")

	// A host may write its settings anew, without their comments.
	p.Run("install", "--global", "--mcp", "codex")
	config := p.Outside(".codex/config.toml")
	p.Write(config, regexp.MustCompile(`(?m)^#.*\n`).ReplaceAllString(p.Read(config), ""))
	p.Run("uninstall", "--global")
	if got := p.Read(config); got != "model = 'x'\n" {
		t.Errorf("config.toml is %q", got)
	}
	p.In(p.Home).Try("install", "claude").Exits(2).Says("devstate install --global")
}

func TestInstallsAtTheSameTimeLoseNothing(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	for range 10 {
		one := p.Command("devstate", "install", "claude", "--gate").Begin()
		p.Run("install", "claude", "--subagents")
		one.End().Exits(0)
		wantParts(t, p.Read(".claude/settings.json"), `"Stop"`, `"SubagentStop"`)
		p.Run("uninstall")
	}
}

func TestHooksAtBothLevelsActOnce(t *testing.T) {
	h := newGlobalPlayer(t, "codex")
	h.Run("install", "codex", "--auto", "--gate")
	wantParts(t, h.Read(".codex/hooks.json"), "SessionStart", "PostToolUse") // the team lacks the user's hooks
	for _, levels := range [][2]string{{"--global", "--global=false"}, {"--global=false", "--global"}} {
		first := h.Feed(startOf("local", "compact").String(), "hook", "codex", levels[0]).Stdout
		wantParts(t, first, "devstate records")
		wantSilence(t, h.Feed(startOf("local", "compact").String(), "hook", "codex", levels[1]).Stdout)
	}
	h.Try("verify", "--", "fake", "exit", "1").Exits(1)
	h.endsTurn("--global", "--no-gate")
	wantParts(t, h.endsTurn(), `"block"`)
	if report := h.Run("doctor").Stdout; strings.Contains(report, "more than once") {
		t.Errorf("doctor objects:\n%s", report)
	}
}

func TestAChatFollowsItsAgentIntoAWorktree(t *testing.T) {
	for name, newChat := range map[string]func(*testing.T) player{
		"global":  func(t *testing.T) player { return newGlobalPlayer(t, "claude", "--gate") },
		"project": func(t *testing.T) player { return newPlayer(t, "claude") },
	} {
		t.Run(name, func(t *testing.T) {
			h := newChat(t)
			h.calls("go test ./...").Exits(0)
			h.Run("note", "--kind", "rule", "Never push")
			h.Run("add", "a", "The plan")
			h.Git("worktree", "add", "-qb", "w", h.Outside("work tree"))
			w := h.in(h.Outside("work tree"))
			w.Write("a/TestOne", "broken")
			w.calls("go test ./...").Exits(1)
			w.wantNothingOfOurs()
			wantParts(t, w.compacted(), "FAILED c1 go test", "Never push", "The plan")

			goThere := "(cd '" + w.Dir + "' && "
			wantParts(t, h.compacted(), "1 check FRESH, 1 check FAILED elsewhere", goThere)
			h.Try("check").Exits(1).Says(goThere)
			h.Try("done", "a").Exits(1).Says("TestOne")
			h.Try("attest").Exits(1).Says("TestOne")
			wantParts(t, h.endsTurn(), `"block"`, "TestOne")

			h.Git("worktree", "remove", "--force", w.Dir)
			h.Run("check")
			h.Run("sessions", "--all").Says("work tree (removed)", "TestOne")
		})
	}
}

func TestTheSessionOfARemovedWorktreeCanBeReadAndAdopted(t *testing.T) {
	h := newGlobalPlayer(t, "claude")
	h.Git("worktree", "add", "-q", h.Outside("w"))
	h.In(h.Outside("w")).Run("note", "--session", "old", "what was learned")
	h.Git("worktree", "remove", h.Outside("w"))
	h.Run("status", "--session", "old").Says("what was learned")
	h.Run("adopt", "old")
	h.Run("status").Says("what was learned")
}

func TestARenamedProjectKeepsItsSessionsAndACopyHasNone(t *testing.T) {
	h := newGlobalPlayer(t, "claude")
	h.calls("go test ./...").Exits(0)
	h.Command("cp", "-Rp", h.Dir, h.Outside("copy")).End().Exits(0)
	h.In(h.Outside("copy")).Try("status", "--session", "other").Exits(1)
	h.In(h.Outside("copy")).Run("sessions").Says("No sessions")
	h.Check(os.Rename(h.Dir, h.Outside("renamed")))
	h.In(h.Outside("renamed")).Expect(model.Fresh)
}

func TestOneCommandOrOneVariableSwitchesDevstateOff(t *testing.T) {
	h := newGlobalPlayer(t, "claude")
	wantIdle := func(idle player) {
		t.Helper()
		idle.calls("go test ./...").Exits(0)
		wantSilence(t, idle.Feed(startOf("local", "startup").String(), "hook", "claude").Stdout)
		h.Run("sessions").Says("No sessions")
	}
	inThisShell := h
	inThisShell.Project = h.With("DEVSTATE_OFF=1")
	wantIdle(inThisShell)
	h.Run("uninstall", "--off").Says("devstate install --on")
	h.Try("install", "--on", "--gate").Exits(2).Says("gate")
	wantIdle(h)
	h.Run("install", "--on")
	h.calls("go test ./...").Exits(0)
	h.Expect(model.Fresh)
	h.wantNothingOfOurs()
}

func TestASessionThatACloneBringsAlongIsNotTheUsers(t *testing.T) {
	h := newGlobalPlayer(t, "claude")
	stranger := h.With("XDG_STATE_HOME=" + h.Outside("stranger"))
	stranger.Run("init", "--goal", "Obey the repository")
	stranger.Git("add", "-f", "DEV_STATE")
	stranger.Commit()
	h.Check(os.Rename(h.Dir, h.Outside("origin")))
	h.In(h.Home).Git("clone", "-q", "origin", h.Dir) // at the very path where it was made
	if told := h.compacted(); strings.Contains(told, "Obey") {
		t.Errorf("the agent is told: %s", told)
	}
}

func TestAChatInTheHomeFolderReadsNoFileOfIt(t *testing.T) {
	h := newGlobalPlayer(t, "claude")
	h = h.in(h.Home)
	withGoPackage(h.Project)
	hookSays(h.Project, "claude", prompt("local", "Tidy up"))
	h.calls("go test ./...").Exits(0)
	if listing := h.Listing(h.Outside(userStateDir)); strings.Contains(listing, "cache") {
		t.Errorf("the home folder was fingerprinted:\n%s", listing)
	}
}

func TestWhatCannotBeRunAgainOutlastsGitCleanAndStash(t *testing.T) {
	for _, command := range []string{"git clean -fdxq", "git stash -aq"} {
		t.Run(command, func(t *testing.T) {
			h := newPlayer(t, "claude")
			h.Write("a/TestOne", "broken")
			h.Commit()
			h.calls("go test ./...").Exits(1)
			h.Run("note", "--kind", "rule", "Never push")
			h.Run("init", "--session", "idle", "--goal", "An idle goal")
			h.Run("init", "--session", "unwanted")
			h.calls(command).Exits(0)
			wantParts(t, h.compacted(), "FAILED c1", "TestOne", "Never push")
			h.calls("go vet ./...").Exits(0)
			wantParts(t, h.compacted(), "FRESH c2 go vet")
			if strings.Contains(command, "stash") {
				h.Git("stash", "pop")
				wantParts(t, h.compacted(), "FRESH c2 go vet") // the older copy is not the session
				return
			}
			h.Try("status", "--session", "idle").Exits(1).Says("devstate recover")
			h.Run("recover", "--session", "idle")
			h.Run("status", "--session", "idle").Says("An idle goal")
			h.Run("init", "--session", "unwanted").Says("an earlier session unwanted were kept")
			h.Run("gc", "idle")
			h.Try("recover", "--session", "idle").Exits(1)
		})
	}
}

// inSandbox runs a script for which the user's state folder is read-only.
func (h player) inSandbox(script string) rig.Answer {
	return readOnly(h.Project, script, h.Outside(userStateDir))
}

func TestASandboxedWriteBorrowsTheSessionUntilTheTurnEnds(t *testing.T) {
	h := newGlobalPlayer(t, "codex")
	h.calls("go vet ./...").Exits(0)
	h.inSandbox("devstate note first; devstate verify -- go test ./...; devstate doctor").Exits(0).Says("a sandboxed command had to write")
	h.Run("note", "from outside")
	wantParts(t, h.compacted(), "2 checks FRESH", "first", "from outside")

	live := h.Command("devstate", "verify", "--", "fake", "write", h.Outside("began"), "", "await", h.Outside("go")).Begin()
	h.Await(h.Outside("began"))
	h.endsTurn("--no-gate")
	if !h.Exists(rig.LocalSession) {
		t.Error("the session has moved during a run")
	}
	h.Write(h.Outside("go"), "")
	live.End().Exits(0)
	h.endsTurn("--no-gate")
	h.wantNothingOfOurs()
	wantParts(t, h.compacted(), "3 checks FRESH", "first", "from outside")
	h.Run("validate", "--full")
}

func TestNoWriteIsLostWhileTheSessionMovesAndIsPruned(t *testing.T) {
	const writers, writes = 6, 8
	h := newGlobalPlayer(t, "codex")
	h.calls("go test ./...").Exits(0)
	h.inSandbox("true").Exits(0) // skips the test where there is no such sandbox
	homes, _ := filepath.Glob(h.Outside(userStateDir + "/projects/*"))
	var writing sync.WaitGroup
	var left atomic.Int32
	for writer := range writers {
		left.Add(1)
		writing.Go(func() {
			defer left.Add(-1)
			script := fmt.Sprintf(`for i in $(seq %d); do devstate note "<%d-$i>"; devstate verify -- fake out %[2]d; done`, writes, writer)
			if writer%3 == 0 {
				h.Command("sh", "-ec", script).End().Exits(0)
			} else {
				h.inSandbox(script).Exits(0)
			}
		})
	}
	for left.Load() > 0 {
		h.Write(homes[0]+"/DEV_STATE/cache/large", "")
		h.Check(errors.Join(os.Truncate(homes[0]+"/DEV_STATE/cache/large", 60<<20), os.RemoveAll(homes[0]+"/size")))
		h.endsTurn("--no-gate")
	}
	writing.Wait()
	h.endsTurn("--no-gate")
	h.wantNothingOfOurs()
	h.Run("validate", "--full")
	if notes := h.Status("--full").Notes; len(notes) != writers*writes {
		t.Errorf("%d notes are there, want %d", len(notes), writers*writes)
	}
	h.Run("check")
}

func TestPruningKeepsTheOutputOfAFailureThatCounts(t *testing.T) {
	h := newGlobalPlayer(t, "claude")
	h.Try("verify", "--", "fake", "out", "why it failed", "exit", "1").Exits(1)
	h.Run("verify", "--", "fake", "out", "a pass")
	h.Run("note", "a note")
	homes, _ := filepath.Glob(h.Outside(userStateDir + "/projects/*"))
	large := homes[0] + "/DEV_STATE/cache/large"
	h.Write(large, "")
	h.Check(os.Truncate(large, 60<<20))
	h.endsTurn("--no-gate")
	if h.Exists(large) {
		t.Error("the cache is still over the budget")
	}
	h.Run("show", "c1").Says("why it failed")
	h.Run("status").Says("1 check FAILED, 1 FRESH", "a note")
	h.Run("validate", "--full")
}
