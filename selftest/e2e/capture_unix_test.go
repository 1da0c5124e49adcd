//go:build !windows

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/review"
)

// An agentShell is the shell of an agent whose session is "local", in a project that has opted in. fake plays
// go there, and under the name eslint it takes its usual steps.
type agentShell struct {
	*rig.Project
	shell string
}

// startUpFile has the script of shell-init. zsh reads it by this name, and bash is told to.
const startUpFile = ".zshenv"

func newAgentShell(t *testing.T, shell string) agentShell {
	t.Helper()
	t.Parallel()
	rig.Need(t, shell)
	p := rig.NewRepository(t).WithFakeTools()
	p.Check(os.Symlink(rig.Bin("fake"), p.Outside("tools/eslint")))
	p.Write("a/Vet", "")
	p.Write("a/TestOne", "")
	p.Write("a/TestTwo", "")
	p.Run("install", "--auto", "claude")
	p.Commit()
	p.Write(p.Outside(startUpFile), p.Run("shell-init").Stdout)
	return agentShell{p.With("CLAUDE_CODE_SESSION_ID=local"), shell}
}

// testShells are bash, zsh, and the paths in DEVSTATE_TEST_SHELLS. One that is named sh must be a bash, as on a Mac.
func testShells() []string { return strings.Fields("bash zsh " + os.Getenv("DEVSTATE_TEST_SHELLS")) }

func isPOSIX(shell string) bool { return filepath.Base(shell) == "sh" }

// inEachShell runs a test in each shell that gets functions.
func inEachShell(t *testing.T, test func(*testing.T, agentShell)) {
	inShells(t, slices.DeleteFunc(testShells(), isPOSIX), test)
}

func inShells(t *testing.T, shells []string, test func(*testing.T, agentShell)) {
	t.Parallel()
	for _, shell := range shells {
		t.Run(shell, func(t *testing.T) { test(t, newAgentShell(t, shell)) })
	}
}

func (s agentShell) command(line string) *rig.Process {
	return s.With("BASH_ENV="+s.Outside(startUpFile)).Command(s.shell, "-c", line)
}

func (s agentShell) types(line string) rig.Answer {
	s.Helper()
	return s.command(line).End()
}

func (s agentShell) compact() string {
	s.Helper()
	return s.Try("status", "--compact").Stdout
}

func (s agentShell) awaitEndOf(pidFile string) {
	s.Helper()
	pid, err := strconv.Atoi(s.Read(pidFile))
	s.Check(err)
	s.Until("the program has ended", func() bool {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
	})
}

func TestCaptureRecordsOnlyAnAgentsChecks(t *testing.T) {
	inEachShell(t, func(t *testing.T, s agentShell) {
		s.Write(s.Outside("script"), `eslint out script`)
		s.types(s.shell + ` "$HOME/script"; . "$HOME/script"; eslint args --fix`).Exits(0).Says("scriptscript--fix")
		agentShell{s.With("CLAUDE_CODE_SESSION_ID="), s.shell}.types("eslint out person").Says("person")
		agentShell{s.In(s.Home), s.shell}.types("eslint out elsewhere").Says("elsewhere")
		if s.Exists("DEV_STATE/sessions") || s.Exists(s.Outside("DEV_STATE")) {
			t.Fatal("something was recorded")
		}

		// A function finds its program when it is called.
		s.Write(s.Outside("venv/go"), "#!/bin/sh\necho other go\n")
		s.Check(os.Chmod(s.Outside("venv/go"), 0o755))
		s.Write("a/Vet", "broken")
		s.types(`go vet ./... | tail -1; go test ./... | tail -1; PATH=$HOME/venv:$PATH; go build ./...`).Exits(0).Says("other go")
		s.Write("main.txt", "edited")
		wantParts(t, s.compact(), "FAILED c1 go vet", "STALE c2 go test", "STALE c3 go build")
	})
}

func TestACapturedCommandRunsOnceWhateverIsWrong(t *testing.T) {
	t.Parallel()
	for name, harm := range map[string]func(agentShell){
		"devstate is gone": func(s agentShell) {
			s.Write(s.Outside(startUpFile), strings.ReplaceAll(s.Read(s.Outside(startUpFile)), rig.Bin("devstate"), "/gone"))
		},
		"the state is damaged":  func(s agentShell) { s.Write(rig.LocalSession+"/current.json", "{") },
		"the config is damaged": func(s agentShell) { s.Write("DEV_STATE/config.json", "{") },
		"nothing can be written": func(s agentShell) {
			s.Check(os.RemoveAll(s.Path("DEV_STATE/sessions")))
			s.Write("DEV_STATE/sessions", "")
			s.Write("DEV_STATE/chats", "")
		},
		"a link leads outside": func(s agentShell) {
			s.Check(os.Rename(s.Path(rig.LocalSession), s.Outside("target/local")))
			s.Check(os.Symlink(s.Outside("target/local"), s.Path(rig.LocalSession)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newAgentShell(t, "bash")
			s.Run("init")
			s.Write(s.Outside("target/file"), "")
			harm(s)
			before := s.Listing(s.Outside("target"))
			a := s.types(`eslint append "$HOME/runs" ran out text exit 7`).Exits(7)
			if a.Stdout != "text" || a.Stderr != "" || s.Read(s.Outside("runs")) != "ran\n" || s.Listing(s.Outside("target")) != before {
				t.Errorf("printed %q and %q, ran %q, or wrote outside", a.Stdout, a.Stderr, s.Read(s.Outside("runs")))
			}
		})
	}
}

const lintLine = `eslint need "$HOME/fine"`

// withUnrecordedFailure has a pass of lintLine, and then a failure of it while the lock was busy.
func withUnrecordedFailure(t *testing.T) agentShell {
	s := newAgentShell(t, "bash")
	s.Write(s.Outside("fine"), "")
	s.types(lintLine).Exits(0)
	s.Check(os.Remove(s.Outside("fine")))
	lockFile, err := os.Open(s.Path(rig.LocalSession + "/.writer.lock"))
	s.Check(err)
	s.Check(syscall.Flock(int(lockFile.Fd()), syscall.LOCK_EX))
	s.types(lintLine).Exits(1)
	s.Check(lockFile.Close())
	return s
}

func TestAFailureThatCouldNotBeRecordedStillClosesTheGate(t *testing.T) {
	s := withUnrecordedFailure(t)
	wantParts(t, s.compact(), "could not be recorded", "!FRESH")
	s.Try("check").Exits(1)

	s.Write(s.Outside("fine"), "")
	s.types(lintLine).Exits(0)
	s.Run("check")
}

func TestAnUnrecordedFailureLastsAsLongAsThePassBeforeIt(t *testing.T) {
	s := withUnrecordedFailure(t)
	s.Run("adopt", "local", "--session", "heir")
	s.Check(os.Rename(s.Path("DEV_STATE/sessions/heir"), s.Path("DEV_STATE/sessions/renamed")))
	s.Run("adopt", "renamed", "--session", "renamed")
	s.Run("uninstall")
	s.Git("checkout", "-q", ".") // the settings, and with them the bytes that passed
	later := s.WithClock(30 * 24 * time.Hour)
	later.Run("gc")
	for _, session := range []string{"local", "renamed"} {
		later.Try("check", "--session", session).Exits(1).Says("could not be recorded")
	}
	s.Run("drop", "--check", "c1")
	wantParts(t, s.compact(), "!could not be recorded")
}

func TestARequiredCheckIsCapturedHoweverTheConfigSpellsIt(t *testing.T) {
	s := newAgentShell(t, "bash")
	forms := savedForms(t, `{"required":[{"argv":["env","fake","exit","3","a&é"]}]}`)
	forms["escaped"] = `{"required":[{"argv":["env","fake","exit","3","a\u0026\u00e9"]}]}`
	s.Run("init")
	for form, saved := range forms {
		s.Write("DEV_STATE/config.json", saved)
		before := s.Run("log").Stdout
		playing(s.Project, "claude").calls(`env fake exit 3 'a&é'`).Exits(3)
		if s.Run("log").Stdout == before {
			t.Errorf("%s: it was not recorded", form)
		}
	}
}

func TestOverlappingRunsYieldTheWorseResult(t *testing.T) {
	s := newAgentShell(t, "bash")
	s.Write(s.Outside("tools/mypy"), "#!/bin/sh\nmkdir ~/first 2>/dev/null || exit 0\nfake await ~/go exit 1\n")
	s.Check(os.Chmod(s.Outside("tools/mypy"), 0o755))
	first := s.command("mypy .").Begin()
	s.Await(s.Outside("first"))
	s.types("mypy .").Exits(0)
	s.Try("check").Exits(1)
	s.Write(s.Outside("go"), "")
	first.End().Exits(1)
	s.Expect(model.Failed)
	s.types("mypy .").Exits(0)
	s.Expect(model.Fresh)
}

func TestARunWhoseReaderLeftCountsOnlyIfItFailed(t *testing.T) {
	s := newAgentShell(t, "bash")
	s.Write(s.Outside("tools/mypy"), "#!/bin/sh\nexec fake $(cat ~/steps)\n")
	s.Check(os.Chmod(s.Outside("tools/mypy"), 0o755))
	run := func(steps, reader string) {
		s.Write(s.Outside("steps"), steps)
		s.types("mypy . | " + reader).Exits(0)
	}
	run("flood 10", "tail -1")
	run("flood 1000000 exit 1", "head -1")
	s.Expect(model.Fresh)
	run("flood 1 exit 1", "head -1")
	s.Expect(model.Failed)
	run("flood 1000000", "head -1")
	s.Expect(model.Failed)
}

func TestACapturedProgramEndsWithItsShell(t *testing.T) {
	t.Parallel()
	for name, sign := range map[string]int{"the shell": 1, "its group": -1} {
		t.Run(name, func(t *testing.T) {
			s := newAgentShell(t, "bash")
			shell := s.command(`eslint pid "$HOME/pid" write "$HOME/started" x await never; true`)
			shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			shell.Begin()
			s.Await(s.Outside("started"))
			s.Check(syscall.Kill(sign*shell.Process.Pid, syscall.SIGKILL))
			s.awaitEndOf(s.Outside("pid"))
			shell.End()
			s.Expect(model.Unknown)
		})
	}
}

func TestVariablesSetForARunSteerIt(t *testing.T) {
	inEachShell(t, func(t *testing.T, s agentShell) {
		s.Write("a/TestOne", "broken")
		s.types("SLOW=1 API_TOKEN=hunter2hunter2 go test ./...").Exits(1)
		s.Write("a/TestOne", "")
		s.types("DEBUG=1 GOCACHE=/elsewhere go test ./...").Exits(0)
		wantParts(t, s.compact(), "FAILED c1", "SLOW=1", "!hunter2", "!DEBUG", "!GOCACHE")
		s.With("SLOW=1", "API_TOKEN=hunter2hunter2").Run("verify", "--", "go", "test", "./...")
		s.Expect(model.Fresh)
	})
}

func TestAFailureFromBeforeTheAgentDoesNotBlockStop(t *testing.T) {
	s := newAgentShell(t, "bash")
	s.Run("install", "--gate", "claude")
	s.Write("a/TestOne", "broken")
	hookSays(s.Project, "claude", prompt("local", "Mend the other thing"))
	stop := hookEvent{Name: "Stop", Session: "local"}
	for _, edit := range []string{"true", "echo edit >>main.txt"} {
		s.types(edit + "; go test ./...").Exits(1)
		wantSilence(t, hookSays(s.Project, "claude", stop))
		s.Try("check").Exits(1)
		if listed := rig.Parse[struct{ Sessions []review.Listing }](s.Run("sessions", "--json")).Data.Sessions; !s.Expect(model.Failed).Preexisting || listed[0].Unfinished {
			t.Errorf("after %q it is held against the agent: %+v", edit, listed)
		}
	}
	s.types("echo broken >a/TestTwo; go test ./...").Exits(1)
	wantParts(t, hookSays(s.Project, "claude", stop), "FAILED c1")
}

func TestOnlyInstallOptsAFolderIn(t *testing.T) {
	s := newAgentShell(t, "bash")
	s.Git("add", "--force", "DEV_STATE")
	s.Commit()
	s.Git("clone", "-q", ".", s.Outside("clone"))
	s.Command("cp", "-a", ".", s.Outside("copy")).End().Exits(0)
	s.Run("uninstall")
	for _, dir := range []string{s.Outside("clone"), s.Outside("copy"), s.Dir} {
		other := agentShell{s.In(dir), "bash"}
		before := other.Listing("DEV_STATE")
		other.types("go test ./...").Exits(0)
		hookSays(other.Project, "claude", prompt("local", "Do the work"))
		if other.Listing("DEV_STATE") != before {
			t.Errorf("%s was written to", filepath.Base(dir))
		}
	}

	s.Command("cp", rig.Bin("devstate"), "devstate").End().Exits(0)
	s.Command("sh", "-c", "./devstate install --auto claude").End().Exits(2).Says("lies in the project")
}

func TestAWriteThatFailsFailsTheCommand(t *testing.T) {
	inEachShell(t, func(t *testing.T, s agentShell) {
		if !s.Exists("/dev/full") {
			t.Skip("this system has no full device")
		}
		// The link keeps the line from showing that it writes to a device, so the function runs.
		s.Check(os.Symlink("/dev/full", s.Outside("full")))
		s.types(`eslint out text >"$HOME/full"`).Exits(1).Says("write error")
	})
}
