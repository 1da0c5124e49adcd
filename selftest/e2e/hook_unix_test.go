//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/selftest/internal/rig"
)

func TestHookAnswersWhileAWriterIsStuck(t *testing.T) {
	t.Parallel()
	p := withFinishedItem(rig.NewFolder(t))
	release, err := lock.Acquire(t.Context(), p.Path("DEV_STATE/sessions/local/.writer.lock"))
	p.Check(err)
	defer release()
	p.Write("main.txt", "two\n")
	wantParts(t, hookSays(p, "claude", startOf("local", "resume")), "STALE c1")
	wantParts(t, hookSays(p, "claude", hookEvent{Name: "Stop", Session: "local"}), "STALE c1")
}

func TestHookSaysUnknownWhenGitNeverAnswers(t *testing.T) {
	t.Parallel()
	p := withFinishedItem(rig.NewRepository(t))
	p.Check(os.RemoveAll(p.Path("DEV_STATE/cache")))
	p.Check(os.WriteFile(p.Outside("git"), []byte("#!/bin/sh\nexec sleep 600\n"), 0o755))
	slow := p.With("PATH=" + p.Home + ":" + os.Getenv("PATH"))
	wantParts(t, hookSays(slow, "claude", startOf("local", "resume")), "Goal: Greet", "UNKNOWN c1", "out of time", "!FRESH")
	wantSilence(t, hookSays(slow, "claude", hookEvent{Name: "Stop", Session: "local"}))
}

func TestHookSaysUnknownWhenAReadNeverReturns(t *testing.T) {
	t.Parallel()
	p := withFinishedItem(rig.NewFolder(t))
	current := p.Path("DEV_STATE/sessions/local/current.json")
	p.Check(os.Remove(current))
	p.Check(syscall.Mkfifo(current, 0o600))
	wantParts(t, hookSays(p, "claude", startOf("local", "resume")), "UNKNOWN, out of time", "devstate status --session local --compact")
}

func TestHookExitsZeroWhenTheHostHasHungUp(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	reader, writer, err := os.Pipe()
	p.Check(err)
	defer writer.Close()
	p.Check(reader.Close())
	hook := p.Command("devstate", "hook", "claude")
	hook.Stdin, hook.Stdout = strings.NewReader(startOf("local", "startup").String()), writer
	hook.End().Exits(0).Says("broken pipe")
}

// withOwnMounts runs a script whose mounts no other process sees, as a host's sandbox does.
func withOwnMounts(p *rig.Project, script string, args ...string) rig.Answer {
	p.Helper()
	rig.Need(p, "unshare", "mount")
	if p.Command("unshare", "-rm", "true").End().Code != 0 {
		p.Skip("needs user namespaces")
	}
	return p.Command("unshare", append([]string{"-rm", "sh", "-ec", script, "sh"}, args...)...).End()
}

// readOnly runs a script with these folders mounted read-only, which binds root too.
func readOnly(p *rig.Project, script string, folders ...string) rig.Answer {
	p.Helper()
	return withOwnMounts(p, `for d; do mount --bind "$d" "$d"; mount -o remount,bind,ro "$d"; done; cd "$PWD"; `+script, folders...)
}

func TestHookAgreesWithASandboxThatMountsPlaceholders(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	p.Run("init")
	p.Write(".bashrc", "")
	withOwnMounts(p, "mount --bind /dev/null .bashrc; devstate verify -- true").Exits(0)
	p.Check(os.Remove(p.Path(".bashrc")))
	wantParts(t, hookSays(p, "claude", startOf("local", "resume")), "FRESH c1")

	// A real file that the sandbox hid was not tested.
	p.Write(".env", "KEY=1\n")
	withOwnMounts(p, "mount --bind /dev/null .env; devstate verify -- true").Exits(0)
	wantParts(t, hookSays(p, "claude", startOf("local", "resume")), "STALE c1", ".env")
}

func TestHooksWorkWithGitAndHomeReadOnly(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t).With("START="+startOf("local", "resume").String(), "STOP="+hookEvent{Name: "Stop", Session: "local"}.String())
	readOnly(p, `if touch .git/x || touch "$HOME/x"; then exit 98; fi
		devstate install --gate codex; devstate init; devstate add a A; devstate verify --item a -- true; devstate done a
		devstate doctor; echo "$START" | devstate hook codex
		devstate uninstall; echo "$STOP" | devstate hook codex`, p.Path(".git"), p.Home,
	).Exits(0).Says("answers a made-up event", "a (FRESH c1)", `"decision":"block"`)
}

func TestDoctorAndInstallExplainAReadOnlyProject(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	readOnly(p, "devstate doctor", p.Dir).Exits(1).Says("start Codex in " + p.Dir)
	readOnly(p, "devstate install codex", p.Dir).Exits(4).Says("cannot write .codex/hooks.json")
}

func TestHookScriptsPassTheEventOnOrStaySilent(t *testing.T) {
	t.Parallel()
	examples := filepath.Join(rig.ModuleRoot(), "examples", "hooks")
	for shell, args := range map[string][]string{
		"sh":   {filepath.Join(examples, "devstate-hook.sh"), "claude"},
		"pwsh": {"-NoProfile", "-File", filepath.Join(examples, "devstate-hook.ps1"), "claude"},
	} {
		t.Run(shell, func(t *testing.T) {
			rig.Need(t, shell)
			p := rig.NewFolder(t).With("PATH=/usr/bin:/bin", "POWERSHELL_TELEMETRY_OPTOUT=1", "DOTNET_ROOT="+os.Getenv("DOTNET_ROOT"))
			p.Run("init", "--goal", "Greet 世界")
			run := func(p *rig.Project) string {
				script := p.Command(shell, args...)
				script.Stdin = strings.NewReader(startOf("local", "resume").String())
				return hookText(script.End(), "SessionStart")
			}
			wantSilence(t, run(p))
			wantParts(t, run(p.With("GOBIN="+filepath.Dir(rig.Bin("devstate")))), "Goal: Greet 世界")
		})
	}
}
