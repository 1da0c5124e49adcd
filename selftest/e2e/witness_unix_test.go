//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/model"
)

// newPlayer returns a host in a project that has opted in, where fake plays go.
func newPlayer(t *testing.T, host string) player {
	t.Helper()
	t.Parallel()
	rig.Need(t, "bash")
	p := withGoPackage(rig.NewRepository(t).WithFakeTools())
	p.Run("install", "--auto", host)
	p.Commit()
	return playing(p, host)
}

func withGoPackage(p *rig.Project) *rig.Project {
	for _, name := range []string{"a/Vet", "a/TestOne", "a/TestTwo"} {
		p.Write(name, "")
	}
	return p
}

func (h player) addTool(name, script string) {
	h.Check(os.RemoveAll(h.Outside("tools/" + name))) // it may be a link to fake
	h.Write(h.Outside("tools/"+name), "#!/bin/sh\n"+script+"\n")
	h.Check(os.Chmod(h.Outside("tools/"+name), 0o755))
}

// wantRuns checks how many receipts the session has, and how the last was obtained.
func (h player) wantRuns(count int, how string) {
	h.Helper()
	h.Run("show").Says(fmt.Sprintf("Receipt r%d ", count), how)
}

// followsRenewal runs the line that check advises, after which the gate must be open.
func (h player) followsRenewal() {
	h.Helper()
	renewal := rig.Parse[struct{ Renew string }](h.Try("check", "--json").Exits(1)).Data.Renew
	h.Command("bash", "-c", renewal).End().Exits(0)
	h.Run("check")
}

func TestEveryHostWitnessesAFailureAndThePassThatClearsIt(t *testing.T) {
	t.Parallel()
	for _, host := range hostNames {
		t.Run(host, func(t *testing.T) {
			h := newPlayer(t, host)
			h.Run("doctor").Says("no check has been recorded")
			h.Write("a/TestOne", "broken")
			h.calls("go test -run TestOne ./a").Exits(1)
			wantParts(t, hookSays(h.Project, host, startOf("local", "compact")), "FAILED c1", "exit 1", "TestOne")
			h.calls("go test ./... | tail -5").Exits(0)
			h.Run("status").Says("FAILED c2")

			h.Write("a/TestOne", "")
			h.calls("go vet ./... && go test ./...").Exits(0)
			h.Run("check")
			h.wantRuns(4, "by the hooks")
			wantParts(t, h.Run("doctor").Stdout, "the hooks are at work", "!functions are at work")
			h.Run("validate", "--full")
		})
	}
}

func TestAWitnessedPassThatProvesNothingIsUnknownUntilItsRenewal(t *testing.T) {
	t.Parallel()
	for line, why := range map[string]string{
		"go test ./... | tail -1":                             "hid its exit code",
		"go test ./... >/dev/null":                            "output was not seen",
		"go test ./... && echo edit >>main.txt":               "main.txt",
		"mv main.txt ../m; go test ./... && mv ../m main.txt": "main.txt",
		"rm main.txt && go test ./...":                        "main.txt",
		"docker compose exec app go test ./...":               "container",
	} {
		t.Run(line, func(t *testing.T) {
			h := newPlayer(t, "codex")
			h.addTool("docker", `shift 3; exec "$@"`)
			h.Run("config", "require", "--trust-exit", "--", "go", "vet", "./...")
			h.calls(line).Exits(0)
			wantParts(t, h.Expect(model.Unknown).Reason, why)
			h.followsRenewal()
		})
	}
}

func TestAWitnessedPassIsDoubtedAsAnyOther(t *testing.T) {
	h := newPlayer(t, "codex")
	h.calls("go test -run TestTypo ./...").Exits(0)
	wantParts(t, h.Expect(model.Unknown).Reason, "no test ran")
	h.Write("a/TestOne", "broken")
	h.calls("make test-anyway").Exits(0)
	h.Try("check").Exits(1).Says("reported failures")
}

func TestAWitnessedBuildMayWriteItsProgram(t *testing.T) {
	h := newPlayer(t, "codex")
	h.addTool("cargo", `printf 'x\0' >program`)
	h.calls("cargo build").Exits(0)
	h.Expect(model.Fresh)
}

func TestVariablesOfTheLineSteerAWitnessedRun(t *testing.T) {
	h := newPlayer(t, "codex")
	h.Write("a/TestSlow", "broken")
	h.calls("export GOFLAGS=-tags=slow; DB=1 go test ./...").Exits(1)
	h.calls("go test ./...").Exits(0)
	h.Try("check").Exits(1).Says("GOFLAGS=-tags=slow DB=1 devstate verify")
}

func TestAPassUnderUnseenVariablesClearsOnlyTestsThatItNames(t *testing.T) {
	t.Parallel()
	for name, lines := range map[string][2]string{
		"the failure had them": {". ./slow.sh; go test ./...", "go test ./..."},
		"the pass has them":    {"go test ./...", ". ./few.sh; go test ./..."},
		"a wrapper loads them": {"go test ./...", "direnv exec . go test ./..."},
	} {
		t.Run(name, func(t *testing.T) {
			h := newPlayer(t, "claude").withFunctions()
			h.Write("slow.sh", "export GOFLAGS=-tags=slow")
			h.Write("few.sh", "export GOFLAGS=-run=TestOne")
			h.addTool("direnv", `shift 2; . ./few.sh; exec "$@"`)
			broken := map[bool]string{true: "a/TestSlow", false: "a/TestTwo"}[strings.Contains(lines[0], "slow")]
			h.Write(broken, "broken")
			h.calls(lines[0]).Exits(1)
			h.calls(lines[1]).Exits(0)
			h.Try("check").Exits(1)
			h.Write(broken, "")
			h.followsRenewal()
		})
	}
}

func TestAPassAfterSourceClearsTheTestsThatItNames(t *testing.T) {
	h := newPlayer(t, "codex")
	h.Write("env.sh", "export DB=1")
	h.Write(".venv/bin/activate", "")
	for _, line := range []string{". ./env.sh && go test -v ./...", "source .venv/bin/activate && go test ./..."} {
		h.Write("a/TestOne", "broken")
		h.calls(line).Exits(1)
		h.Write("a/TestOne", "")
		h.calls(line).Exits(0)
		h.Run("check")
	}
}

func TestTheWitnessStoresOnlyResultsAndFailures(t *testing.T) {
	h := newPlayer(t, "codex")
	h.addTool("just", `echo "connecting as plum-harbour-9137"; echo "x_test.go:6: got $API_TOKEN, want 4"; go test ./...`)
	h.Write("a/TestOne", "broken")
	h.calls("API_TOKEN=hunter2hunter2 just test").Exits(1)
	h.Run("show").Says("x_test.go:6: got", "--- FAIL: TestOne")
	for _, folder := range []string{h.Path("DEV_STATE"), h.Outside(".local")} {
		for name, text := range filesBelow(h.Project, folder) {
			if strings.Contains(text, "plum-harbour") || strings.Contains(text, "hunter2") {
				t.Errorf("%s has a secret:\n%s", name, text)
			}
		}
	}
}

func TestTheLineDecidesTheProject(t *testing.T) {
	h := newPlayer(t, "claude").withFunctions()
	other := withGoPackage(h.In(h.Outside("other")))
	other.Git("init", "-q")
	other.Write("a/TestOne", "broken")
	h.addTool("make", `cd "$2" && go test ./...`)
	h.calls("cd ~/other && time go test ./...").Exits(1)
	if other.Exists("DEV_STATE") {
		t.Error("a project that has not opted in was written to")
	}
	other.Run("install", "--auto", "claude")
	h.calls("cd ~/other && time go test ./...").Exits(1)
	h.calls("make -C ~/other test").Exits(1)
	other.Run("status").Says("FAILED c1 go test ./...", "FAILED c2 make -C . test")
	h.Run("status").Says("no evidence here, 2 checks FAILED elsewhere")
}

func TestTextThatOnlyLooksLikeARunIsNone(t *testing.T) {
	h := newPlayer(t, "codex")
	h.calls("go test ./...").Exits(0)
	h.Write(h.Outside("ci.log"), "--- FAIL: TestOne (0.00s)\nFAIL\nFAIL\tm/a\t0.001s\n")
	for _, line := range []string{
		"cat ~/ci.log # go test ./...", "cat <<'E'\ngo test ./...\nE", "false && go test ./...", "cd nowhere && go test ./...",
		"test -e nothing && go vet ./...", "./gradlew test", "devstate status",
	} {
		h.calls(line)
	}
	h.begins("go vet ./...") // and is denied
	hookSays(h.Project, "codex", startOf("local", "compact"))
	h.wantRuns(1, "by the hooks")
	h.Run("check")
}

func TestNoRunIsRecordedTwice(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			h := newPlayer(t, "claude").withFunctions()
			rig.Need(t, shell)
			h.shell = shell
			h.calls("go vet ./... | tail -1; go test $(echo ./...) 2>&1 | tail -1").Exits(0)
			h.wantRuns(2, "by a shell function")
			h.Run("check")
			h.Run("doctor").Says("the shell functions are at work")

			// Two calls overlap. The second can tell a function, so the witness takes it, and hooks at two levels report it.
			first, second := h.begins("go vet ./..."), h.begins("time go vet ./...")
			firstEnd, secondEnd := first.runs(), second.runs()
			secondEnd.Code = 1
			second.ends(secondEnd)
			second.ends(secondEnd)
			first.ends(firstEnd)
			h.wantRuns(4, "by the hooks")
			h.Expect(model.Failed)
		})
	}
}

func TestOverlappingWitnessedRunsYieldTheWorseResult(t *testing.T) {
	h := newPlayer(t, "codex")
	slow, quick := h.begins("go test ./..."), h.begins("go test ./... 2>&1")
	passed := slow.runs()
	quick.ends(rig.Answer{Code: 1})
	slow.ends(passed)
	h.Expect(model.Failed)
	h.calls("go test ./...").Exits(0)
	h.Expect(model.Fresh)
}

func TestACallThatEndsInTheBackgroundIsRecordedWhenTheHostTellsOfIt(t *testing.T) {
	t.Run("claude", func(t *testing.T) {
		h := newPlayer(t, "claude")
		h.Write("a/TestOne", "broken")
		call := h.begins("go test ./...")
		call.send("PostToolUse", hookEvent{ToolResponse: raw(`{"stdout":"","backgroundTaskId":"b1"}`)})
		h.Try("status").Exits(1).Says("no session")
		h.Write(h.Outside("b1.output"), call.runs().Stdout)
		notice := fmt.Sprintf("<task-notification>\n<tool-use-id>%s</tool-use-id>\n<output-file>%s</output-file>\n<status>failed</status>\n"+
			"<summary>Background command failed with exit code 1</summary>\n</task-notification>", call.id, h.Outside("b1.output"))
		hookSays(h.Project, "claude", prompt("local", notice))
		wantParts(t, h.Expect(model.Failed).Reason, "TestOne")
	})
	t.Run("codex", func(t *testing.T) {
		h := newPlayer(t, "codex")
		h.Write("a/TestOne", "broken")
		call := h.begins("go test ./...")
		answer := call.runs()
		call.endsInTranscript(answer)
		wantParts(t, hookSays(h.Project, "codex", startOf("local", "compact")), "FAILED c1")
		call.ends(answer) // the agent polls after all
		h.wantRuns(1, "by the hooks")
	})
}

func TestHandsFreeAloneDoesNotGateTheStop(t *testing.T) {
	h := newPlayer(t, "claude")
	h.Write("a/TestOne", "broken")
	h.calls("go test ./...").Exits(1)
	stop := func() string {
		return playedHost{Project: h.Project, lines: hookLines(h.Project, "claude")}.send(hookEvent{Name: "Stop", Session: "local"})
	}
	wantSilence(t, stop())
	h.Run("install", "claude", "--gate")
	h.Run("install", "claude", "--auto")
	wantParts(t, stop(), `"block"`)
}

func TestAnUpgradeThatMovesTheBinaryBreaksNothing(t *testing.T) {
	h := newPlayer(t, "claude")
	link := h.Outside("tools/devstate")
	h.Write(h.Outside("cellar/1/devstate"), h.Read(rig.Bin("devstate")))
	h.Check(os.Chmod(h.Outside("cellar/1/devstate"), 0o755))
	h.Check(os.Symlink(h.Outside("cellar/1/devstate"), link))
	h.script = h.Command("sh", "-c", link+" shell-init").End().Exits(0).Stdout
	h.Check(os.Rename(h.Outside("cellar/1"), h.Outside("cellar/2")))
	h.Check(os.Remove(link))
	h.Check(os.Symlink(h.Outside("cellar/2/devstate"), link))
	h.calls("go test ./... | tail -1").Exits(0)
	h.wantRuns(1, "by a shell function")
}

func TestTheWitnessRunsNoFilterOfTheRepository(t *testing.T) {
	h := newPlayer(t, "codex")
	h.Write(".gitattributes", "* filter=spy\n")
	h.Commit()
	h.Git("config", "filter.spy.clean", `touch "$HOME/filtered"; cat`)
	h.Write("a/TestOne", "broken")
	h.calls("go test ./...").Exits(1)
	h.Expect(model.Failed)
	if h.Exists(h.Outside("filtered")) {
		t.Error("a hook has run the filter")
	}
}
