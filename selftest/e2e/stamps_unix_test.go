//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/model"
)

// inBothModes runs a test once with shell functions, and once with the witness alone.
func inBothModes(t *testing.T, test func(*testing.T, player)) {
	t.Helper()
	t.Parallel()
	t.Run("captured", func(t *testing.T) { test(t, newPlayer(t, "claude").withFunctions()) })
	t.Run("witnessed", func(t *testing.T) { test(t, newPlayer(t, "codex")) })
}

func (h player) runsScript(script string) { h.Command("bash", "-ec", script).End().Exits(0) }

func TestAChangeOutsideGitsListMakesAPassStale(t *testing.T) {
	inBothModes(t, func(t *testing.T, h player) {
		h.Write(".gitignore", ".env*\ngo.work\n")
		h.Write("go.mod", "module m\n\nreplace lib => "+h.Outside("lib")+"\n")
		h.Write(h.Outside("lib/lib.go"), "package lib\n")
		h.Write(".env", "MODE=test\n")
		h.Project = h.With("GOENV=" + h.Outside("goenv"))
		for _, change := range [][2]string{
			{"echo MODE=live >.env", "outside Git's list: .env"},
			{"echo A=1 >.env.test.local", ".env.test.local"},
			{"rm .env", ".env"},
			{"echo go 1.22 >go.work", "go.work"},
			{"echo GOFLAGS=-short >$GOENV", "goenv"},
			{"echo // more >>~/lib/lib.go", "lib/lib.go"},
		} {
			h.calls("go test ./...").Exits(0)
			h.runsScript("echo words >~/lib/README.md; echo A= >.env.example")
			h.Expect(model.Fresh)
			h.runsScript(change[0])
			wantParts(t, h.Expect(model.Stale).Reason, change[1])
		}
		h.calls("go test ./...").Exits(0)
		h.addTool("go", "echo another")
		h.Try("check").Exits(1).Says("the toolchain changed: go", "TOOLCHAIN_CHANGED")
	})
}

func TestAWitnessedPassIsUnknownIfTheSameCallEditsASetting(t *testing.T) {
	h := newPlayer(t, "codex")
	h.Write(".gitignore", ".env\n")
	h.calls("go test ./... && echo MODE=live >.env").Exits(0)
	wantParts(t, h.Expect(model.Unknown).Reason, ".env")
}

func TestAnEnvFileThatARunWritesAgainOrThatALinterIgnoresRaisesNoAlarm(t *testing.T) {
	h := newPlayer(t, "codex")
	h.Write(".gitignore", ".env\n")
	h.Write(".env", "A=1\n")
	h.Run("verify", "--", "sh", "-c", "echo A=1 >.env").Says("FRESH")
	h.Run("verify", "--", "sh", "-c", "echo A=2 >.env").Says("STALE")
	h.Run("verify", "--", "go", "vet", "./...")
	h.Write(".env", "A=3\n")
	h.Run("status").Says("FRESH c3")
}

func TestAMendedSettingIsNoFlakiness(t *testing.T) {
	h := newPlayer(t, "codex")
	h.Write(".gitignore", ".env\n")
	h.Try("verify", "--", "fake", "need", ".env").Exits(1)
	h.Write(".env", "A=1\n")
	wantNone(t, h.Run("verify", "--", "fake", "need", ".env").Says("FRESH").Stderr, "flaky")
}

func TestInstalledPackagesAreStampedByVersion(t *testing.T) {
	h := newPlayer(t, "codex")
	h.Write(".gitignore", "node_modules\n.venv\n")
	h.Write("package.json", "{}")
	h.Write("pyproject.toml", "")
	h.Write("node_modules/@scope/pad/package.json", `{"version": "1.0.0"}`)
	h.Write(".venv/lib/python3.13/site-packages/six-1.0.dist-info/RECORD", "")
	h.Write(h.Outside("linked/package.json"), `{"version": "1.0.0"}`)
	h.Check(os.Symlink(h.Outside("linked"), h.Path("node_modules/linked")))
	for _, change := range [][2]string{
		{`echo '{"version": "2.0.0"}' >node_modules/@scope/pad/package.json`, "installed packages changed: @scope/pad"},
		{"cd .venv/lib/*/*; mv six-1.0.dist-info six-2.0.dist-info", "installed packages changed: six"},
		{"echo code >~/linked/index.js", "linked/index.js"},
	} {
		h.Run("verify", "--", "make", "test")
		h.runsScript("cp -a node_modules ~/n; rm -r node_modules; mv ~/n node_modules; mkdir -p node_modules/.cache; date >node_modules/.cache/x")
		h.Expect(model.Fresh)
		h.runsScript(change[0])
		wantParts(t, h.Expect(model.Stale).Reason, change[1])
	}
	h.Run("verify", "--", "go", "test", "./...")
	h.runsScript("rm -r node_modules .venv")
	h.Run("status").Says("FRESH c2")
}

func TestAnAttestationOfStampedChecksHoldsInAClone(t *testing.T) {
	h := newPlayer(t, "codex")
	h.Write(".gitignore", ".env\n")
	h.Write(".env", "A=1\n")
	h.Write(".beads/issues.jsonl", "open\n")
	h.Commit()
	h.Run("verify", "--", "go", "test", "./...")
	h.Write(".beads/issues.jsonl", "closed\n")
	h.Write(h.Outside("statement"), h.Run("attest").Says(".beads/**").Stdout)
	h.Git("clone", "-q", ".", h.Outside("clone"))
	h.In(h.Outside("clone")).Run("check", "--attestation", h.Outside("statement"))
}

func TestALogOrALedgerIsNoInputOfATest(t *testing.T) {
	inBothModes(t, func(t *testing.T, h player) {
		h.calls("go vet ./...").Exits(0)
		for _, line := range []string{"go test ./... >out.txt 2>&1", "set -o pipefail; go test ./... | tee run.log", "go test ./... >>run.log && go vet ./..."} {
			h.calls(line).Exits(0)
			h.runsScript("rm -f out.txt")
			if line == "go test ./... >>run.log && go vet ./..." && h.script == "" {
				h.calls("go test ./... >run.log").Exits(0) // a witness cannot tell what part of the file is new
			}
			h.Run("check")
		}
		h.runsScript("rm run.log")
		h.Run("check")
		h.Write(".claude/settings.local.json", "{}")
		h.Write(".beads/issues.jsonl", "open\n")
		wantParts(t, h.Run("status").Stdout, "FRESH c2 go test", "STALE c1 go vet")
		h.calls("go test ./... >main.txt").Exits(0)
		h.Write("main.txt", "a tracked file stays in scope")
		wantNone(t, h.Run("status").Stdout, "FRESH c2")
	})
}

func TestTheLogOfVerifyIsNoInput(t *testing.T) {
	h := newPlayer(t, "codex")
	h.runsScript("devstate verify -- go test ./... >out.txt 2>&1; devstate check; rm out.txt; devstate check")
	// The command waits for tee. A log that is first written after the run would make the pass STALE.
	h.addTool("eslint", "echo clean; until test -s run.log; do sleep 0.01; done")
	h.runsScript("devstate verify -- eslint . | tee run.log; devstate verify -- go test ./...; devstate check")
}

func TestARunOnStashedFilesReplacesNothing(t *testing.T) {
	inBothModes(t, func(_ *testing.T, h player) {
		h.Write("a/TestOne", "broken")
		h.calls("go test ./...").Exits(1)
		h.calls("git stash -q && go test ./...; git stash pop -q")
		h.Try("check").Exits(1).Says("FAILED c1", "TestOne", "on stashed files it showed no failure")

		h.calls("git stash -qm again")
		h.calls("go test ./...").Exits(0)
		h.Expect(model.Fresh)
		h.calls("git stash pop -q")
		h.Expect(model.Failed)

		// The other way round: HEAD is broken, and the edit mends it.
		h.Commit()
		h.Write("a/TestOne", "mended")
		h.calls("go test ./...").Exits(0)
		h.calls("git stash -q")
		h.calls("go test ./...").Exits(1)
		h.Expect(model.Failed)
		h.calls("git stash pop -q")
		h.Run("check")
		h.Run("status").Says("on stashed files it showed a failure, in r5")

		// No other way back revives a pass.
		h.calls("git checkout -q a/TestOne")
		h.calls("go test ./...").Exits(1)
		h.Write("a/TestOne", "mended")
		h.Expect(model.Failed)
		h.Run("validate", "--full")
	})
}

func TestAFailureOnAStashThatStaysReachesTheNextChat(t *testing.T) {
	h := newPlayer(t, "claude").withFunctions()
	h.Write("a/TestOne", "broken")
	h.Commit()
	h.Git("checkout", "-qb", "feature")
	h.hears("Try it")
	h.Write("a/TestOne", "mended")
	h.calls("git stash -q; go test ./...").Exits(1)
	h.Write("main.txt", "edited")
	h.Try("check").Exits(1).Says("TestOne")
	h.endsTurn("--no-gate")
	hookSays(h.Project, "claude", startOf("next", "startup"))
	h.Try("check", "--session", "next").Exits(1).Says("TestOne")
}

func TestAPassWithOtherVariablesClearsAFailureOnlyIfItsTestsAreSeenToPass(t *testing.T) {
	t.Parallel()
	const tool = `[ "$DB$API_TOKEN" = 1right ] || { [ $2 != -v ] || echo "--- $(cat ~/fate): TestDB (0.00s)"; printf 'ok  \tm\t0.1s\n'; exit; }
printf -- '--- FAIL: TestDB (0.00s)\nFAIL\nFAIL\tm\t0.1s\n'; exit 1`
	for _, other := range []string{"unset DB; API_TOKEN=right", "API_TOKEN=wrong"} {
		t.Run(other, func(t *testing.T) {
			h := newPlayer(t, "claude").withFunctions()
			h.Project = h.With("DB=1")
			h.addTool("go", tool)
			h.calls("API_TOKEN=right go test -v ./...").Exits(1)
			h.Write(h.Outside("fate"), "SKIP")
			h.calls(other + " go test -v ./...").Exits(0)
			h.Try("check").Exits(1)
			h.Write(h.Outside("fate"), "PASS")
			h.calls(other + " go test -v ./...").Exits(0)
			h.Run("check")
		})
	}
}

func TestNoValueIsStoredThatTheLineDidNotSet(t *testing.T) {
	h := newPlayer(t, "claude").withFunctions()
	h.Write(".gitignore", ".env\n")
	h.Write(".env", "\uFEFFDB_PASSWORD=\"plum-harbour-9137\" # local\r\nexport HOOK=https://x.invalid/Aa0Bb1Cc2Dd3Ee4Ff5\r\n")
	h.Project = h.With("REGION=from-the-profile")
	h.script += "\nexport ALERTS=from-direnv\n"
	h.addTool("go", "echo plum-harbour-9137 https://x.invalid/Aa0Bb1Cc2Dd3Ee4Ff5; exit 1")
	h.calls("REGION=typed go test ./...").Exits(1)
	h.calls("go test ./...").Exits(1)
	h.Run("note", "It is plum-harbour-9137")
	h.Run("status").Says("ALERTS=[masked]")
	stored := h.Command("bash", "-c", "find DEV_STATE -type f -exec cat {} +").End().Exits(0).Stdout
	wantParts(t, strings.ToValidUTF8(stored, ""), "REGION=typed", "!plum-harbour", "!Aa0Bb1", "!from-direnv", "!from-the-profile")
}

func TestAPassDuringWhichAnotherBranchWasCheckedOutIsInDoubt(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	p.Run("init")
	p.Git("checkout", "-qb", "other")
	p.Write("new", "")
	p.Commit()
	p.Git("checkout", "-q", "-")
	p.Run("verify", "--", "sh", "-ec", "git checkout -q other; test -e new; git checkout -q -").Says("UNKNOWN", "another commit was checked out")
	p.Run("verify", "--", "true").Says("FRESH")
}

func TestTheWayBackAfterAFailureForWantOfTheProjectsVariablesHasThem(t *testing.T) {
	inBothModes(t, func(t *testing.T, h player) {
		h.Write(".envrc", "export MODE=local\n")
		h.addTool("go", `[ -z "$MODE" ] && printf -- '--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tm\t0.1s\n' && exit 1
[ $2 = -v ] && echo '--- PASS: TestA (0.00s)'; printf 'ok  \tm\t0.1s\n'`)
		h.calls("go test ./...").Exits(1)
		h.calls("OTHER=1 MODE=local go test -v ./...").Exits(0)
		h.calls("MODE=local go test ./...").Exits(0)
		wantParts(t, h.Try("check").Exits(1).Stdout, "!-u MODE")
		h.followsRenewal()
	})
}

func TestAFailureOnAStashThatIsDroppedStays(t *testing.T) {
	h := newPlayer(t, "claude").withFunctions()
	h.Write("a/TestOne", "broken")
	h.Commit()
	h.calls("go vet ./...").Exits(0)
	h.Write("a/TestOne", "mended")
	h.calls("git stash -q; go test ./...").Exits(1)
	h.Git("stash", "drop")
	h.Write("main.txt", "edited")
	h.calls("go vet ./...").Exits(0)
	h.Try("check").Exits(1).Says("TestOne")
}

func TestAFailureWithoutStashedNewFilesLastsUntilTheyAreBack(t *testing.T) {
	for ending, exitCode := range map[string]int{"drop": 1, "pop": 0} {
		t.Run(ending, func(t *testing.T) {
			h := newPlayer(t, "claude").withFunctions()
			h.addTool("eslint", "test -e needed")
			h.Commit()
			h.calls("go vet ./...").Exits(0)
			h.Write("needed", "")
			h.calls("git stash -qu; eslint .").Exits(1)
			h.Git("stash", ending)
			h.Write("main.txt", "edited")
			h.calls("go vet ./...").Exits(0)
			h.Try("check").Exits(exitCode)
		})
	}
}
