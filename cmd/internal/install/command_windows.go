package install

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"example.com/devstate.git/cmd/internal/host"
)

func shellCommand(ctx context.Context, h host.Host, line string) *exec.Cmd {
	if bash := gitsBash(); h.WindowsShell == host.GitBash && bash != "" {
		return exec.CommandContext(ctx, bash, "-c", line)
	}
	if h.WindowsShell != host.Cmd {
		return exec.CommandContext(ctx, "powershell", "-NoProfile", "-NonInteractive", "-Command", line)
	}
	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("COMSPEC"), "cmd"))
	// cmd does not undo the quoting that Go would give the line.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + line + `"`}
	return cmd
}

// gitsBash returns the bash that comes with Git, or "". The one on PATH may be WSL's.
func gitsBash() string {
	git, _ := exec.LookPath("git")
	for _, candidate := range []string{os.Getenv("CLAUDE_CODE_GIT_BASH_PATH"), filepath.Join(git, `..\..\bin\bash.exe`), filepath.Join(git, `..\..\..\bin\bash.exe`)} {
		if _, err := os.Stat(candidate); err == nil && filepath.IsAbs(candidate) {
			return candidate
		}
	}
	return ""
}
