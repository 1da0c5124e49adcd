//go:build live && linux

package live_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const invitation = "devstate keeps your plan"

// Each case is a set-up of which doctor says whether the host will run our hook. The host must agree.
func TestDoctorAgreesWithTheHosts(t *testing.T) {
	const inWorktree = "git add . && git commit -qm Hooks && git worktree add -q ../linked && "
	for name, c := range map[string]struct {
		host, after string
		runs        bool
	}{
		"Codex, switched off":             {"codex", `printf '[features]\nhooks = false\n' >.codex/config.toml`, false},
		"Codex, only the worktree's":      {"codex", inWorktree + "rm .codex/hooks.json", false},
		"Codex, only the main checkout's": {"codex", inWorktree + "mv ../linked/.codex/hooks.json ../linked/.codex/other", true},
		"Claude, switched off":            {"claude", `echo '{"disableAllHooks":true}' >.claude/settings.local.json`, false},
		"Claude, the main checkout's":     {"claude", inWorktree + "mv .claude/settings.json .claude/settings.local.json && rm ../linked/.claude/settings.json", true},
		"Gemini, switched off":            {"gemini", `sed -i '1a "hooksConfig": {"enabled": false},' .gemini/settings.json`, false},
		"Qwen, switched off":              {"qwen", `sed -i '1a "disableAllHooks": true,' .qwen/settings.json`, false},
		"Droid, the older file":           {"droid", "mkdir .factory/hooks && mv .factory/hooks.json .factory/hooks/", true},
		"Droid, the older file hidden":    {"droid", "mkdir .factory/hooks && mv .factory/hooks.json .factory/hooks/ && echo {} >.factory/hooks.json", false},
		"Droid, switched off":             {"droid", `sed -i '1a "hooksDisabled": true,' .factory/hooks.json`, false},
		"Copilot, switched off":           {"copilot", `mkdir .github/copilot && echo '{"disableAllHooks":true}' >.github/copilot/settings.json`, false},
		"OpenCode, no plugin":             {"opencode", "rm .opencode/plugins/devstate.js", false},
	} {
		t.Run(name, func(t *testing.T) {
			onHosts(t, c.host, func(t *testing.T, a *agent) {
				a.sh("devstate install " + a.name + " && " + c.after)
				if strings.HasPrefix(c.after, inWorktree) {
					a.dir = a.base + "/linked"
				}
				findings := a.sh("devstate doctor --json || true")
				expected := !strings.Contains(findings, "HOOKS_OFF") && !strings.Contains(findings, "HOOK_MISSING")
				if ran := strings.Contains(a.start().first(), invitation); ran != c.runs || expected != c.runs {
					t.Errorf("the hook ran: %t; doctor said: %s", ran, findings)
				}
			})
		})
	}
}

func TestATeammateWithoutDevstateCanWork(t *testing.T) {
	settings := map[string]string{"gemini": ".gemini/settings.json", "opencode": ".opencode/devstate.json", "copilot": ".github/hooks/devstate.json"}
	onHosts(t, "gemini opencode copilot", func(t *testing.T, a *agent) {
		a.sh("devstate install --auto --gate --mcp " + a.name + ` && sed -i 's/"devstate/"absent-devstate/' ` + settings[a.name])
		wantShown(t, a.start(a.shell("echo $((6 * 7))th")).last(), "42th")
	})
}

func TestTheFillWarningIsSeenOnce(t *testing.T) {
	onHosts(t, "codex claude qwen", func(t *testing.T, a *agent) {
		if a.name == "qwen" { // it knows no window of a scripted model's
			a.write("project/.qwen/settings.json", `{"model":{"generationConfig":{"contextWindowSize":200000}}}`)
		}
		a.sh("devstate install --auto " + a.name)
		nearlyFull := func(shown string) reply {
			r := a.shell(fmt.Sprint("echo ", len(shown)))(shown) // Qwen Code halts at a call that repeats
			r.tokens = map[string]int{"codex": 390_000, "claude": 330_000, "qwen": 162_000}[a.name]
			return r
		}
		c := a.start(a.shell("true"), nearlyFull, nearlyFull, nearlyFull, nearlyFull)
		const warning = "% full. Save what a summary would lose"
		if asked := c.of(forAgent); strings.Contains(asked[1], warning) || strings.Count(c.last(), warning) != 1 || len(c.of(forSummary)) > 0 {
			t.Errorf("it is first in request %d, and %d times in the last", slices.IndexFunc(asked, func(s string) bool { return strings.Contains(s, warning) }), strings.Count(c.last(), warning))
		}
	})
}
