//go:build live && linux

package live_test

import (
	"slices"
	"strings"
	"testing"
)

// newestSession returns the id of the session that a project has in the user's state folder.
func (a *agent) newestSession() string {
	return strings.TrimSpace(a.sh(`basename "$(ls -dt ~/.local/state/devstate/projects/*/DEV_STATE/sessions/* | head -n 1)"`))
}

func TestAGlobalInstallFollowsTheAgentIntoAWorktree(t *testing.T) {
	onHosts(t, "codex claude", func(t *testing.T, a *agent) {
		a.goProject()
		a.sh("cd && devstate install --global " + a.name)
		a.sh("echo /w >>.git/info/exclude && git worktree add -q w")
		script := slices.Concat([]step{a.shell("go test ./..."), a.shell("cd w && go vet ./...")}, a.bulk(), []step{a.overflow})
		wantShown(t, a.start(script...).afterCompaction(t).first(), "FAILED c1 go vet ./...")
		wantHidden(t, a.sh("git status --ignored && git -C w status --ignored"), "DEV_STATE")
	})
}

func TestAGlobalInstallWidensNoSandbox(t *testing.T) {
	onHosts(t, "codex claude", func(t *testing.T, a *agent) {
		if a.name == "claude" {
			a.write("home/.claude/settings.json", `{"sandbox":{"enabled":true}}`)
		}
		a.sh("cd && devstate install --global " + a.name)
		typed := a.shell("devstate note 'Typed in the sandbox' && devstate verify -- " + check + " && devstate doctor")
		wantShown(t, a.start(typed).last(), "a sandboxed command had to write")
		wantHidden(t, a.sh("git status --ignored"), "DEV_STATE")
		wantShown(t, a.resume(a.newestSession()).first(), "Typed in the sandbox", "FRESH c1 grep")
	})
}

func TestAGlobalInstallRecordsOnTheOtherHosts(t *testing.T) {
	onHosts(t, "gemini qwen droid opencode copilot", func(t *testing.T, a *agent) {
		a.goProject()
		a.sh("cd && devstate install --global " + a.name)
		a.start(a.shell("go vet ./..."), a.shell("true"))
		wantShown(t, a.sh("devstate status --session "+a.newestSession()), "FAILED c1 go vet")
		wantHidden(t, a.sh("git status --ignored"), "DEV_STATE")
	})
}

func TestHooksAtBothLevelsAreHeardOnce(t *testing.T) {
	onHosts(t, "codex claude opencode copilot", func(t *testing.T, a *agent) {
		a.goProject()
		a.sh("devstate install --auto " + a.name + " && devstate install --global " + a.name)
		if told := strings.Count(a.start(a.shell("go vet ./...")).first(), "devstate records your tests"); told != 1 {
			t.Errorf("the model was briefed %d times", told)
		}
		wantHidden(t, a.sh("devstate log --session "+a.newestSession()), "r2")
	})
}

// The project's plugin has the same name as the user's, and records nothing.
func TestAProjectsPluginHidesNoGlobalOne(t *testing.T) {
	onHosts(t, "opencode", func(t *testing.T, a *agent) {
		a.sh("devstate install opencode && devstate install --global opencode")
		a.start(a.shell("sh -n src/greeting.txt"))
		wantShown(t, a.sh("devstate status --compact --session "+a.newestSession()), "FRESH c1 sh -n")
	})
}

// Copilot CLI runs the hooks in a project's .claude/settings.json too.
func TestCopilotLeavesClaudesHooksAlone(t *testing.T) {
	onHosts(t, "copilot", func(t *testing.T, a *agent) {
		a.write("project/unclosed", "if\n")
		a.sh(`devstate install --auto --gate claude && sed -i 's/"devstate hook/"touch $TMPDIR\/called; devstate hook/' .claude/settings.json`)
		wantHidden(t, a.start(a.shell("sh -n unclosed")).last(), "devstate records")
		a.sh("rm $TMPDIR/called && test ! -e ~/.local/state/devstate/chats && test ! -e DEV_STATE/sessions")

		a.sh("devstate install --global copilot")
		if told := strings.Count(a.start(a.shell("sh -n unclosed")).first(), "devstate records your tests"); told != 1 {
			t.Errorf("the model was briefed %d times", told)
		}
		log := a.sh("rm $TMPDIR/called && devstate log --session " + a.newestSession())
		wantShown(t, log, "r1")
		wantHidden(t, log, "r2")
	})
}
