//go:build unix

package e2e

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/model"
)

// An oldInstall is a project in which a release has installed all five hosts, with every flag that it had.
type oldInstall struct {
	sample string
	flags  []string
	// Whether the project had the files of testdata/releases/own-settings before. If it had none,
	// the binary was not on PATH either, so the hook lines hold its absolute path.
	hadSettings bool
}

func (i oldInstall) isHandsFree() bool { return slices.Contains(i.flags, "--auto") }

func forEachOldInstall(t *testing.T, test func(*testing.T, oldInstall)) {
	t.Parallel()
	flagsOf1 := []string{"--gate", "--subagents"}
	flagsOf2 := []string{"--gate", "--subagents", "--auto", "--mcp"}
	for _, install := range []oldInstall{
		{sample: "1/over-own-settings", flags: flagsOf1, hadSettings: true},
		{sample: "1/by-absolute-path", flags: flagsOf1},
		{sample: "2/over-own-settings", flags: flagsOf2, hadSettings: true},
		{sample: "2/by-absolute-path", flags: flagsOf2},
	} {
		t.Run(install.sample, func(t *testing.T) {
			t.Parallel()
			test(t, install)
		})
	}
}

func (i oldInstall) place(t *testing.T) *rig.Project {
	p := rig.NewFolder(t)
	p.Check(os.Remove(p.Path("main.txt")))
	placeFiles(p, i.sample)
	if i.isHandsFree() {
		rebindMark(p, i.sample)
	}
	if i.hadSettings {
		return p
	}
	return p.With("PATH=/usr/bin:/bin") // without devstate
}

func (i oldInstall) wantUninstallToRestore(p *rig.Project) {
	p.Helper()
	p.Run("uninstall")
	want := map[string]string{}
	if i.hadSettings {
		want = filesBelow(p, releases+"own-settings")
	}
	if got := filesBelow(p, p.Dir); !maps.Equal(got, want) {
		p.Errorf("uninstall left %q\nwant %q", got, want)
	}
	if p.Exists("DEV_STATE/auto") {
		p.Error("uninstall left the opt-in mark")
	}
}

// hookFacts says where a host has its hooks, and how it names two tools.
type hookFacts struct{ file, todoTool, noteTool string }

var hookFactsOf = map[string]hookFacts{
	"codex":  {file: ".codex/hooks.json", todoTool: "update_plan"},
	"claude": {file: ".claude/settings.json", todoTool: "TodoWrite", noteTool: "mcp__devstate__note"},
	"gemini": {file: ".gemini/settings.json", todoTool: "write_todos", noteTool: "mcp_devstate_note"},
	"qwen":   {file: ".qwen/settings.json", todoTool: "todo_write", noteTool: "mcp__devstate__note"},
	"droid":  {file: ".factory/hooks.json", todoTool: "TodoWrite"},
}

// hookLines returns devstate's commands in a host's settings, by event.
func hookLines(p *rig.Project, host string) map[string][]string {
	p.Helper()
	type group struct{ Hooks []struct{ Command string } }
	var settings struct{ Hooks map[string][]group }
	text := regexp.MustCompile(`(?m)^\s*//.*`).ReplaceAllString(p.Read(hookFactsOf[host].file), "")
	if host == "droid" { // its events are at the top of the file
		text = `{"hooks":` + text + `}`
	}
	p.Check(json.Unmarshal([]byte(text), &settings))
	lines := map[string][]string{}
	for event, groups := range settings.Hooks {
		for _, group := range groups {
			for _, hook := range group.Hooks {
				if strings.Contains(hook.Command, "devstate hook") {
					lines[event] = append(lines[event], hook.Command)
				}
			}
		}
	}
	return lines
}

// A playedHost sends events through the hook lines that are installed for it.
type playedHost struct {
	*rig.Project
	hookFacts
	lines map[string][]string
}

func (h playedHost) send(event hookEvent) string {
	h.Helper()
	shell := h.Command("sh", "-c", h.lines[event.Name][0])
	shell.Stdin = strings.NewReader(event.String())
	answer := shell.End().Exits(0)
	wantSilence(h, answer.Stderr)
	return answer.Stdout
}

func (h playedHost) status() string { return h.send(startOf("local", "compact")) }

// wantEffectOf sends an event, and checks what the hook answers or records.
func (h playedHost) wantEffectOf(name string) {
	event := hookEvent{Name: name, Session: "local", AgentType: "Explore"}
	switch name {
	case "SessionStart":
		wantParts(h, h.status(), "Goal: Mend the parser")
	case "BeforeAgent":
		event.Session = "unbriefed"
		wantParts(h, h.send(event), "--session unbriefed")
	case "Stop", "AfterAgent":
		wantParts(h, h.send(event), `"block"`, "FAILED c1")
	case "SubagentStart":
		event.AgentID = "agent-1"
		h.send(event)
		wantParts(h, h.status(), "Explore")
	case "SubagentStop":
		event.AgentID = "agent-1"
		h.send(event)
		wantParts(h, h.status(), "!Explore")
	case "UserPromptSubmit":
		h.send(prompt("new", "Explain the printer"))
		wantParts(h, h.send(startOf("new", "compact")), "request): Explain the printer")
	case "PostToolUse", "AfterTool":
		event.Tool = h.todoTool
		event.ToolInput = json.RawMessage(`{"todos":[{"content":"A mirrored todo","status":"pending"}]}`)
		h.send(event)
		wantParts(h, h.status(), "A mirrored todo")
	case "PreToolUse", "BeforeTool":
		event.Tool = h.noteTool
		event.ToolInput = json.RawMessage(`{"text":"a"}`)
		wantParts(h, h.send(event), "local")
	default:
		h.Errorf("the test does not know the event %s", name)
	}
}

func TestTheHookLinesOfEachReleaseStillAnswer(t *testing.T) {
	forEachOldInstall(t, func(t *testing.T, install oldInstall) {
		for _, name := range hostNames {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				p := install.place(t)
				p.Run("init", "--goal", "Mend the parser")
				p.Run("config", "require", "--", rig.Bin("fake"), "exit", "1")
				p.Try("verify", "--", rig.Bin("fake"), "exit", "1").Exits(1)

				host := playedHost{p, hookFactsOf[name], hookLines(p, name)}
				if len(host.lines) < 2 {
					t.Fatalf("want at least the hooks for the start and the gate, found %q", host.lines)
				}
				// Sorting puts SubagentStart before SubagentStop.
				for _, event := range slices.Sorted(maps.Keys(host.lines)) {
					host.wantEffectOf(event)
				}
			})
		}
	})
}

func TestUninstallUndoesTheInstallOfEachRelease(t *testing.T) {
	forEachOldInstall(t, func(t *testing.T, install oldInstall) {
		install.wantUninstallToRestore(install.place(t))
	})
}

func TestInstallingOverEachReleaseDoublesNothing(t *testing.T) {
	forEachOldInstall(t, func(t *testing.T, install oldInstall) {
		p := install.place(t)
		before := map[string]map[string][]string{}
		for _, host := range hostNames {
			before[host] = hookLines(p, host)
		}
		p.Run(slices.Concat([]string{"install"}, hostNames, install.flags)...)
		for _, host := range hostNames {
			after := hookLines(p, host)
			for event, old := range before[host] {
				if len(after[event]) != 1 {
					t.Errorf("%s has %q for %s, want one line", host, after[event], event)
				} else if host == "codex" && after[event][0] != old[0] {
					t.Errorf("Codex trusts the line %q, which became %q", old[0], after[event][0])
				}
			}
		}
		for name, text := range filesBelow(p, p.Dir) {
			if strings.Count(text, `"mcp"`) > 1 || strings.Contains(text, "BASH_FUNC") {
				t.Errorf("%s has the MCP server twice, or still exports functions:\n%s", name, text)
			}
		}
		p.Run("doctor")
		install.wantUninstallToRestore(p)
	})
}

func TestTheFunctionsInRelease2sCodexConfigStillCapture(t *testing.T) {
	t.Parallel()
	rig.Need(t, "bash")
	const sample = "2/over-own-settings"
	p := rig.NewFolder(t).WithFakeTools().With("CODEX_SESSION_ID=chat")
	placeFiles(p, sample)
	p.Write("a/Vet", "")
	p.Write("a/TestOne", "broken")
	var config struct {
		Policy struct{ Set map[string]string } `toml:"shell_environment_policy"`
	}
	p.Check(toml.Unmarshal([]byte(p.Read(".codex/config.toml")), &config))
	for name, value := range config.Policy.Set {
		p = p.With(name + "=" + value)
	}
	runTests := func() { p.Command("bash", "-c", "go test ./... | tail").End().Exits(0).Says("FAIL: TestOne") }

	runTests()
	if p.Exists("DEV_STATE/sessions") {
		t.Fatal("a mark that was only copied has opted the project in")
	}
	rebindMark(p, sample)
	runTests()
	p.Run("status", "--compact").Says("FAILED c1 go test ./...")
	p.Run("validate", "--full")
}

func TestTheUserOfRelease2IsToldOnceToInstallAgain(t *testing.T) {
	t.Parallel()
	rig.Need(t, "bash")
	p := oldInstall{sample: "2/over-own-settings", flags: []string{"--auto"}, hadSettings: true}.place(t).WithFakeTools()
	p.Write("a/Vet", "")
	p.Write("a/TestOne", "broken")
	start := func(host string) string { return p.Feed(startOf("local", "startup").String(), "hook", host).Stdout }
	wantParts(t, start("codex"), `"systemMessage"`, "devstate install codex --auto")
	wantParts(t, start("codex"), "!install")

	// Its hook after each tool is enough to record a failure, though not a pass.
	codex := playing(p, "codex")
	codex.calls("go test ./...").Exits(1)
	p.Expect(model.Failed)
	p.Write("a/TestOne", "")
	codex.calls("go test ./...").Exits(0)
	p.Expect(model.Unknown)

	p.Run("install", "codex", "gemini")
	playing(p, "codex").calls("go test ./...").Exits(0)
	p.Expect(model.Fresh)
	wantParts(t, start("gemini"), "!install")
}

// filesBelow returns the text of each file below a folder by its relative path, except for those in DEV_STATE.
func filesBelow(p *rig.Project, dir string) map[string]string {
	p.Helper()
	files := map[string]string{}
	for _, name := range namesBelow(p, dir) {
		if strings.HasPrefix(name, "DEV_STATE/") {
			continue
		}
		data, err := fs.ReadFile(os.DirFS(dir), name)
		p.Check(err)
		files[name] = string(data)
	}
	return files
}

func namesBelow(p *rig.Project, dir string) (names []string) {
	p.Helper()
	p.Check(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

// placeFiles copies a sample into the project. It leaves out sessions, which need PlaceSample.
func placeFiles(p *rig.Project, sample string) {
	p.Helper()
	for _, name := range namesBelow(p, releases+sample) {
		if strings.HasPrefix(name, "DEV_STATE/sessions/") {
			continue
		}
		realName := strings.Replace(name, "dot-gitignore", ".gitignore", 1)
		p.Write(realName, readSample(p, path.Join(sample, name)))
	}
}
