package install

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"syscall"

	"example.com/devstate.git/cmd/internal/host"
)

func shellCommand(ctx context.Context, h host.Host, line string) *exec.Cmd {
	if h.WindowsShell == host.PowerShell {
		return exec.CommandContext(ctx, "powershell", "-NoProfile", "-NonInteractive", "-Command", line)
	}
	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("COMSPEC"), "cmd"))
	// cmd does not undo the quoting that Go would give the line.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + line + `"`}
	return cmd
}
