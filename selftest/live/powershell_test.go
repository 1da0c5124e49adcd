//go:build live && linux

package live_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// Both hosts can use PowerShell on Linux, as they do on Windows.
func TestHandsFreeInPowerShell(t *testing.T) {
	pwsh, err := exec.LookPath("pwsh")
	if err != nil {
		t.Skip("pwsh is not on PATH")
	}
	onHosts(t, "codex claude", func(t *testing.T, a *agent) {
		a.write("project/broken.sh", "if\n")
		a.project.env = append(a.project.env, "CLAUDE_CODE_USE_POWERSHELL_TOOL=1", "POWERSHELL_TELEMETRY_OPTOUT=1")
		if a.name == "claude" {
			a.shellTool = "PowerShell"
			a.flags = []string{"--permission-mode", "manual", "--allowedTools=PowerShell"}
		} else {
			// PowerShell does not start unless it can write these, and the sandbox allows only the temporary folder.
			a.project.env = append(a.project.env, "XDG_CACHE_HOME="+a.base+"/tmp", "XDG_CONFIG_HOME="+a.base+"/tmp", "XDG_DATA_HOME="+a.base+"/tmp")
			a.shellInput = strings.Replace(a.shellInput, "yield_time_ms", "shell: "+quoted(pwsh)+", yield_time_ms", 1)
		}
		a.sh("devstate install --auto " + a.name)
		a.start(a.shell("$env:MODE = 'slow'; sh -n broken.sh 2>&1 | Select-Object -Last 5"), a.shell("sh -n src/greeting.txt | Select-Object -Last 5"))
		status := "devstate status --compact --session " + a.onlySession()
		wantShown(t, a.sh(status), "FAILED c1 sh -n broken.sh", "FRESH c2 sh -n src/greeting.txt")

		a.write("project/broken.sh", "true\n")
		renewal := regexp.MustCompile(`they pass, run: (.*)`).FindStringSubmatch(a.sh(status))
		if renewal == nil {
			t.Fatalf("no renewal in:\n%s", a.sh(status))
		}
		a.resume(a.onlySession(), a.shell(renewal[1]))
		a.sh("devstate check --session " + a.onlySession())
	})
}
