package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

// A windowsAgent types lines into one of the shells that hosts use on Windows, with the hooks around each.
type windowsAgent struct {
	*rig.Project
	host, tool string
	// run has the shell run a line.
	run   func(line string) rig.Answer
	calls int
}

// newWindowsAgent returns one in a project that has opted in, where fake plays go for the packages a and api/b.
func newWindowsAgent(t *testing.T, host, tool string) *windowsAgent {
	p := rig.NewFolder(t)
	for _, name := range []string{"a/Vet", "a/TestOne", "api/b/Vet", "api/b/TestOne"} {
		p.Write(name, "")
	}
	goTool := p.Outside("tools/" + filepath.Base(rig.Bin("go")))
	p.Write(goTool, p.Read(rig.Bin("fake")))
	p.Check(os.Chmod(goTool, 0o755))
	path := strings.Join([]string{filepath.Dir(goTool), filepath.Dir(rig.Bin("fake")), os.Getenv("PATH")}, string(os.PathListSeparator))
	p = p.With("PATH="+path, "MSYSTEM=", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	p.Run("install", "--auto", host)
	a := &windowsAgent{Project: p, host: host, tool: tool}
	a.send(hookEvent{Name: "UserPromptSubmit", Prompt: "Mend the tests"})
	return a
}

func (a *windowsAgent) send(event hookEvent) {
	a.Helper()
	event.Session, event.Cwd = "local", a.Dir
	answer := a.Feed(event.String(), "hook", a.host).Exits(0)
	wantSilence(a, answer.Stdout+answer.Stderr)
}

// types plays a whole call, and reports its end as Claude Code or Qwen Code does.
func (a *windowsAgent) types(line string) rig.Answer {
	a.Helper()
	a.calls++
	event := hookEvent{Name: "PreToolUse", Tool: a.tool, ToolUseID: fmt.Sprint("call-", a.calls)}
	event.ToolInput, _ = json.Marshal(map[string]string{"command": line})
	a.send(event)
	answer := a.run(line)
	output := answer.Stdout + answer.Stderr
	event.Name = "PostToolUse"
	switch {
	case a.host == "qwen":
		report := fmt.Sprintf("Output: %s\nError: (none)\nExit Code: %d\nSignal: (none)\nProcess Group PGID: 7", output, answer.Code)
		event.ToolResponse, _ = json.Marshal(map[string]string{"llmContent": report})
	case answer.Code == 0:
		event.ToolResponse, _ = json.Marshal(map[string]string{"stdout": output})
	default:
		event.Name, event.Error = "PostToolUseFailure", fmt.Sprintf("Exit code %d\n%s", answer.Code, output)
	}
	a.send(event)
	return answer
}

// renewal returns the line that the agent is told to run after a compaction.
func (a *windowsAgent) renewal() string {
	a.Helper()
	status := hookSays(a.Project, a.host, startOf("local", "compact"))
	match := regexp.MustCompile(`(?m)^(?:Before you say that they pass, run|To renew all): (.*)$`).FindStringSubmatch(status)
	if match == nil {
		a.Fatalf("no renewal in:\n%s", status)
	}
	return match[1]
}

// mendsAndRenews begins with two failures: one in a, and one with a variable in api/b.
func (a *windowsAgent) mendsAndRenews(failingLines ...string) {
	a.Helper()
	a.Write("a/TestOne", "broken")
	a.Write("api/b/TestOne", "broken")
	for _, line := range failingLines {
		a.types(line)
	}
	a.Run("status").Says("FAILED c1", "FAILED c2")

	a.Write("a/TestOne", "")
	if !isUnderWine() { // whose cmd goes on after && in any case
		a.types(a.renewal()).Exits(1)
		a.Try("check").Exits(1)
	}
	a.Write("api/b/TestOne", "")
	a.types(a.renewal()).Exits(0)
	a.Run("check")
	a.Run("show").Says("by the hooks")
}

func TestHandsFreeInPowerShell(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"pwsh", "powershell"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			rig.Need(t, shell)
			if version, _ := exec.Command(shell, "-NoProfile", "-Command", "$PSVersionTable.PSEdition").Output(); len(version) == 0 {
				t.Skip("Wine's PowerShell is a stub")
			}
			a := newWindowsAgent(t, "claude", "PowerShell")
			wantParts(t, a.Read(".claude/settings.json"), `"matcher": "Bash|PowerShell"`)
			a.run = func(line string) rig.Answer {
				const asClaudeEnds = "\n; if ($null -ne $LASTEXITCODE) { exit $LASTEXITCODE }"
				return a.With("CLAUDE_CODE_SESSION_ID=local").Command(shell, "-NoProfile", "-NonInteractive", "-Command", line+asClaudeEnds).End()
			}
			a.mendsAndRenews(`Set-Location .\api; $env:MODE = 'it''s slow'; go test ./b 2>&1 | Select-Object -Last 20`, "go test ./a; git --version")

			// This line has devstate verify. It must leave the shell's own variable and folder as they were.
			a.Project = a.With("MODE=mine")
			a.Write("main.txt", "two")
			renewal := rig.Parse[struct{ Renew string }](a.With("CLAUDE_CODE_SESSION_ID=local").Try("check", "--json").Exits(1)).Data.Renew
			a.run(renewal + "; $env:MODE + ' in ' + (Test-Path main.txt)").Exits(0).Says("mine in True")
			a.Run("check")
		})
	}
}
