package e2e

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/model"
)

func TestHandsFreeInCmd(t *testing.T) {
	t.Parallel()
	a := newWindowsAgent(t, "qwen", "run_shell_command")
	a.run = func(line string) rig.Answer {
		shell := a.Command("cmd")
		shell.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + line + `"`}
		return shell.End()
	}
	a.mendsAndRenews(`cd /d api && set "MODE=very slow" && go test ./b 2>&1`, "go test ./a & echo done")
}

func TestHandsFreeWithThePathsOfGitsBash(t *testing.T) {
	t.Parallel()
	a := newWindowsAgent(t, "claude", "Bash")
	// Wine has no bash, so the line's one program is started for it.
	a.run = func(string) rig.Answer {
		answer := a.In("api").Command(a.Outside("tools/go.exe"), "test", "./b").End()
		answer.Stdout = strings.ReplaceAll(answer.Stdout, "\n", "\r\n")
		return answer
	}
	folder := "/" + strings.ToLower(a.Dir[:1]) + filepath.ToSlash(a.Dir[2:])
	a.Write("api/b/TestOne", "broken")
	a.types("cd '" + folder + "/api' && go.exe test ./b")
	if c := a.Expect(model.Failed); c.Cwd != "api" {
		t.Errorf("the check is in %s", c.Cwd)
	}
	a.Write("api/b/TestOne", "")
	if renewal := a.renewal(); renewal != "(cd api && go.exe test ./b)" {
		t.Errorf("the renewal is %s", renewal)
	}
	a.types("cd api && go test ./b")
	a.Run("check")
}
