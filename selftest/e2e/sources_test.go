package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

// hookFindings returns the codes of doctor's warnings and errors about hooks.
func hookFindings(p *rig.Project) string {
	var codes []string
	for _, d := range rig.Parse[struct{}](p.Try("doctor", "--json")).Diagnostics {
		if d.Severity != "INFO" && (strings.HasPrefix(d.Code, "HOOK") || strings.HasPrefix(d.Code, "SETTINGS")) {
			codes = append(codes, d.Code)
		}
	}
	return strings.Join(slices.Compact(codes), " ")
}

// needShellOf skips a test in which doctor would try a hook in a shell that is not there.
func needShellOf(t *testing.T, host string) {
	if isUnderWine() && (host == "codex" || host == "gemini" || host == "claude" || host == "copilot") {
		t.Skip("Wine has no PowerShell")
	}
}

func isUnderWine() bool { return runtime.GOOS == "windows" && os.Getenv("WINEPREFIX") != "" }

func startHook(command string) string {
	return fmt.Sprintf(`{"SessionStart":[{"hooks":[{"type":"command","command":%q}]}]}`, command)
}

func TestEachSwitchThatTurnsHooksOff(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ host, file, text, variable, named string }{
		{host: "claude", file: "~/.claude/settings.json", text: `{"disableAllHooks":true}`, named: "disableAllHooks"},
		{host: "claude", file: ".claude/settings.local.json", text: `{"disableAllHooks":true}`, named: "settings.local.json"},
		{host: "claude", file: "~/moved/settings.json", text: `{"disableAllHooks":true}`, variable: "CLAUDE_CONFIG_DIR=~/moved", named: "moved"},
		{host: "claude", variable: "CLAUDE_CODE_SIMPLE=1", named: "CLAUDE_CODE_SIMPLE"},
		{host: "claude", file: "~/.claude/settings.json", text: `{"allowManagedHooksOnly":true}`}, // only an administrator's counts
		{host: "codex", file: "~/.codex/config.toml", text: "[features]\nhooks = false\n", named: "features.hooks"},
		{host: "codex", file: "~/moved/config.toml", text: "features.codex_hooks = false\n", variable: "CODEX_HOME=~/moved", named: "codex_hooks"},
		{host: "codex", file: ".codex/config.toml", text: "features = { codex_hooks = false, hooks = true }\n"},
		{host: "codex", file: "~/.codex/config.toml", text: "[hooks.state.'FILE:session_start:0:0']\nenabled = false\n", named: "hooks.state"},
		{host: "gemini", file: "~/moved/.gemini/settings.json", text: `{"hooksConfig":{"enabled":false}}`, variable: "GEMINI_CLI_HOME=~/moved", named: "hooksConfig.enabled"},
		{host: "gemini", file: "~/.gemini/settings.json", text: `{"hooksConfig":{"disabled":["devstate hook gemini; exit 0"]}}`, named: "hooksConfig.disabled"},
		{host: "gemini", file: "~/.gemini/settings.json", text: `{"hooksConfig":{"disabled":["another"]},"disableAllHooks":true}`},
		{host: "qwen", file: "~/system.json", text: `{"disableAllHooks":true}`, variable: "QWEN_CODE_SYSTEM_SETTINGS_PATH=~/system.json", named: "system.json"},
		{host: "qwen", variable: "QWEN_CODE_SAFE_MODE=true", named: "QWEN_CODE_SAFE_MODE"},
		{host: "droid", file: "~/.factory/settings.json", text: `{"hooks":{"hooksDisabled":true}}`, named: "hooksDisabled"},
		{host: "droid", file: "~/org.json", text: `{"allowManagedHooksOnly":true}`, variable: "FACTORY_ORG_MANAGED_SETTINGS_LOCAL_PATH=~/org.json", named: "allowManagedHooksOnly"},
	} {
		t.Run(c.host+" "+c.named, func(t *testing.T) {
			t.Parallel()
			needShellOf(t, c.host)
			p := rig.NewFolder(t)
			expand := strings.NewReplacer("~", p.Home, "FILE", p.Path(".codex/hooks.json")).Replace
			if c.variable != "" {
				p = p.With(expand(c.variable))
			}
			if c.file != "" {
				p.Write(expand(c.file), expand(c.text))
			}
			installed := p.Run("install", c.host).Says(c.named)
			findings := hookFindings(p)
			if isOff := c.named != ""; strings.Contains(installed.Stdout, "will not run") != isOff || (findings == "HOOKS_OFF") != isOff || !isOff && findings != "" {
				t.Errorf("doctor finds %q after:\n%s", findings, installed.Stdout)
			}
		})
	}
}

func TestTheNearerSwitchWins(t *testing.T) {
	needShellOf(t, "claude")
	t.Parallel()
	p := rig.NewFolder(t)
	p.Write(p.Outside(".claude/settings.json"), `{"disableAllHooks":true}`)
	p.Write(".claude/settings.json", `{"disableAllHooks":false}`)
	p.Run("install", "claude")
	if findings := hookFindings(p); findings != "" {
		t.Error(findings)
	}
}

func TestInstallDoesNotDoubleAHook(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ host, file, text, own string }{
		{"claude", ".claude/settings.local.json", `{"hooks":` + startHook("devstate hook claude") + `}`, ".claude/settings.json"},
		{"qwen", "~/.qwen/settings.json", `{"hooks":` + startHook("devstate hook qwen") + `}`, ".qwen/settings.json"},
		{"droid", "~/.factory/hooks/hooks.json", startHook("devstate hook droid"), ".factory/hooks.json"},
		{"droid", ".factory/settings.json", `{"hooks":` + startHook("devstate hook droid") + `}`, ".factory/hooks.json"},
		{"codex", ".codex/config.toml", "[[hooks.SessionStart]]\n[[hooks.SessionStart.hooks]]\ntype = 'command'\ncommand = 'devstate hook codex'\n", ".codex/hooks.json"},
	} {
		t.Run(c.host, func(t *testing.T) {
			t.Parallel()
			needShellOf(t, c.host)
			p := rig.NewFolder(t)
			p.Write(strings.Replace(c.file, "~", p.Home, 1), c.text)
			p.Run("install", c.host, "--gate").Says("Our SessionStart hook is in", filepath.Base(c.file))
			if own := p.Read(c.own); strings.Contains(own, "SessionStart") || !strings.Contains(own, "Stop") || hookFindings(p) != "" {
				t.Errorf("doctor finds %q for:\n%s", hookFindings(p), own)
			}
		})
	}
}

func TestDoctorKnowsWhichHostsRunARepeatOnce(t *testing.T) {
	needShellOf(t, "claude")
	t.Parallel()
	for host, want := range map[string]string{"claude": "", "droid": "HOOK_DOUBLED"} {
		p := rig.NewFolder(t)
		p.Run("install", host)
		file := map[string]string{"claude": ".claude/settings.json", "droid": ".factory/hooks.json"}[host]
		p.Write(p.Outside(file), p.Read(file))
		if got := hookFindings(p); got != want {
			t.Errorf("%s: %q", host, got)
		}
		p.Run("uninstall").Says("yours to take out")
	}
}

func TestDroidsOlderFileIsNeverHidden(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	const older = ".factory/hooks/hooks.json"
	theirs := startHook("./guard.sh")
	p.Write(older, theirs)
	p.Run("install", "droid").Says(older)
	if wantParts(t, p.Read(older), "guard.sh", "devstate hook droid"); p.Exists(".factory/hooks.json") || hookFindings(p) != "" {
		t.Errorf("the newer file was made, or doctor finds %q", hookFindings(p))
	}
	p.Write(".factory/hooks.json", startHook("devstate hook droid")) // as release 1 did
	p.Try("doctor").Says("the hooks in " + older + " do not run")
	p.Run("uninstall")
	if p.Read(older) != theirs {
		t.Error(p.Read(older))
	}
}

func TestInALinkedWorktreeTheMainCheckoutCounts(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	p.Git("worktree", "add", "-q", "../linked")
	linked := p.In("../linked")
	linked.Run("install", "codex").Says("linked worktree", "install in "+p.Dir)
	if got := hookFindings(linked); got != "SETTINGS_UNREAD HOOK_MISSING" {
		t.Errorf("before: %s", got)
	}
	p.Run("install", "codex")
	p.Write(".codex/config.toml", "features.hooks = false\n") // all but hooks come from the worktree's own
	p.Write(".claude/settings.local.json", `{"hooks":`+startHook("devstate hook claude")+`}`)
	linked.Run("install", "claude").Says("is in " + p.Path(".claude/settings.local.json"))
	if got := hookFindings(linked); got != "" {
		t.Errorf("after: %s", got)
	}
}

func TestATeammateWithoutDevstateLosesNothing(t *testing.T) {
	t.Parallel()
	rig.Need(t, "sh")
	p := rig.NewFolder(t)
	const release1 = `{"hooks":{"BeforeAgent":[{"hooks":[{"type":"command","command":"devstate hook gemini"}]}],"SessionStart":[{"hooks":[{"command":"devstate hook gemini"}]}]}}`
	p.Write(".gemini/settings.json", release1)
	if got := hookFindings(p); got != "HOOK_MISSING HOOK_UNGUARDED" {
		t.Errorf("with release 1's entries: %q", got)
	}
	p.Run(append([]string{"install", "--gate", "--subagents", "--mcp"}, hostNames...)...)
	for _, file := range []string{".codex/hooks.json", ".claude/settings.json", ".gemini/settings.json", ".qwen/settings.json", ".factory/hooks.json"} {
		lines := regexp.MustCompile(`devstate hook [^"]*`).FindAllString(p.Read(file), -1)
		for _, line := range lines {
			wantSilence(t, p.With("PATH=/nowhere").Command("sh", "-c", line).End().Exits(0).Stdout)
		}
		if len(lines) < 2 || strings.Count(p.Read(file), "SessionStart") != 1 {
			t.Errorf("%s:\n%s", file, p.Read(file))
		}
	}
	if got := hookFindings(p); got != "" {
		t.Error(got)
	}

	// An edit would undo the user's trust.
	trusted := `{"hooks":` + startHook("devstate hook codex") + `}`
	p.Write(".codex/hooks.json", trusted)
	if p.Run("install", "codex"); p.Read(".codex/hooks.json") != trusted {
		t.Error(p.Read(".codex/hooks.json"))
	}
}

func TestTheServerIsRegisteredReversibly(t *testing.T) {
	t.Parallel()
	features := [][]string{{"--mcp"}, {"--mcp"}}
	if runtime.GOOS != "windows" {
		features = [][]string{{"--mcp"}, {"--auto"}, {"--auto", "--mcp"}}
	}
	const other = `"other": {"command": "x"}`
	for _, before := range []map[string]string{
		{},
		{".mcp.json": `{"mcpServers": {` + other + "}}", ".gemini/settings.json": "// mine\r\n{\"mcpServers\": {}}\r\n", ".codex/config.toml": "model = 'a' # no line end"},
		{".factory/mcp.json": "{}", ".qwen/settings.json": `{"mcpServers": {` + other + "}}\n", ".codex/config.toml": "\uFEFF[mcp_servers.other]\r\ncommand = 'x'\r\n"},
	} {
		p := rig.NewFolder(t)
		for name, text := range before {
			p.Write(name, text)
		}
		var listings []string
		for _, flags := range features {
			p.Run(slices.Concat([]string{"install"}, hostNames, flags)...)
			listings = append(listings, p.Listing(".codex")+p.Listing(".gemini")+p.Listing(".mcp.json"))
		}
		if listings[len(listings)-1] != listings[len(listings)-2] {
			t.Error("the repeat wrote something")
		}
		for _, name := range []string{".mcp.json", ".qwen/settings.json", ".factory/mcp.json"} {
			var settings struct{ MCPServers map[string]json.RawMessage }
			p.Check(json.Unmarshal([]byte(p.Read(name)), &settings))
			if entry := strings.Join(strings.Fields(string(settings.MCPServers["devstate"])), ""); entry != `{"command":"devstate","args":["mcp"]}` {
				t.Errorf("%s has %s", name, entry)
			}
		}
		wantParts(t, p.Read(".codex/config.toml"), "[mcp_servers.devstate]", `args = ["mcp"]`)
		p.Run("uninstall")
		for _, name := range []string{".mcp.json", ".gemini/settings.json", ".qwen/settings.json", ".factory/mcp.json", ".codex/config.toml"} {
			if text, wasThere := before[name]; p.Exists(name) != wasThere || wasThere && p.Read(name) != text {
				t.Errorf("%s was %q, and is %q", name, text, p.Read(name))
			}
		}
	}
}

func TestAServerEntryThatOthersHaveTouched(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	const theirs = `{"mcpServers":{"devstate":{"command":"npx","args":["other"]}}}`
	p.Write(".mcp.json", theirs)
	p.Try("install", "claude", "--mcp").Exits(2).Says("is not ours")
	p.Run("install", "codex", "--mcp")
	p.Write(".codex/config.toml", p.Read(".codex/config.toml")+"default_tools_approval_mode = 'approve'\n[mcp_servers.devstate.tools.note]\nenabled = true\n['a=b']\nx = 1\n")
	p.Run("uninstall")
	if config := p.Read(".codex/config.toml"); config != "['a=b']\nx = 1\n" || p.Read(".mcp.json") != theirs {
		t.Errorf("left %q and %q", config, p.Read(".mcp.json"))
	}
}

func TestWhatAUserHasAddedToOurEntriesStays(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	const server = `{"mcpServers":{"devstate":{"command":"devstate","args":["mcp"],"env":{"A":"b"}}}}`
	const hooks = `"hooks":[{"type":"command","command":"devstate hook claude"}]`
	p.Write(".mcp.json", server)
	p.Write(".claude/settings.json", `{"hooks":{"SessionStart":[{"matcher":"startup",`+hooks+`},{"matcher":"compact",`+hooks+`}]}}`)
	p.Run("install", "claude", "--mcp")
	wantParts(t, p.Read(".claude/settings.json"), "startup", "compact")
	wantParts(t, p.Try("doctor").Stdout, "!more than once")
	p.Run("uninstall").Says("stays")
	if p.Read(".mcp.json") != server {
		t.Errorf("left %q", p.Read(".mcp.json"))
	}
}

func TestAPrintedCommandSurvivesTheHostsEscaping(t *testing.T) {
	t.Parallel()
	rig.Need(t, "bash")
	p := rig.NewFolder(t)
	p.Run("init")
	p.With("GOFLAGS=<é>").Run("verify", "--", "bash", "-ec", `test "it's\\" != '' 2>&1 <main.txt`)
	for _, host := range []string{"gemini", "qwen"} {
		p.Write("main.txt", host)
		shown := strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(hookSays(p, host, startOf("local", "resume")))
		_, rest, _ := strings.Cut(shown, "To renew: ")
		line, _, _ := strings.Cut(rest, "\n")
		p.Command("bash", "-c", line).End().Exits(0).Says("FRESH c1")
	}
}

func TestALiveSubagentIsListedWithItsTask(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	p.Run("init")
	send := func(host, fields string) { p.Feed(`{"session_id":"local",`+fields+`}`, "hook", host).Exits(0) }
	const start, afterTool = `"hook_event_name":"SubagentStart","agent_id":`, `"hook_event_name":"PostToolUse","tool_name":`
	send("claude", start+`"a1"`)
	send("claude", afterTool+`"Agent","tool_input":{"description":"Mend the parser"},"tool_response":{"agentId":"a1"}`)
	send("qwen", afterTool+`"agent","tool_call_id":"c2","tool_input":{"subagent_type":"explore","description":"Find\ncallers"}`)
	send("qwen", start+`"explore-c2"`)
	p.Write(p.Outside("thread"), `{"payload":{"agent_path":"/root/write_docs"}}`)
	send("codex", start+`"a3","transcript_path":`+quoted(p.Outside("thread")))
	send("claude", start+`"a4"`)
	send("claude", `"hook_event_name":"SubagentStop","agent_id":"a5","background_tasks":[{"id":"a4","type":"subagent","description":"Told late"},{"id":"a5","description":"Ended"}]`)
	status := p.Run("status", "--compact").Says(`on "Mend the parser"`, `on "Find / callers"`, `on "write_docs"`, `on "Told late"`)
	if strings.Contains(status.Stdout, "Ended") {
		t.Error(status.Stdout)
	}

	p.Run("add", "a", "A")
	p.Run("start", "a", "--by", "first")
	p.Run("start", "a", "--by", "first").Says("No change")
	p.Run("start", "a", "--by", "second").Says("delegated a to second, in place of first", "may still be at it")
}
