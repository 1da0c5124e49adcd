package host

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"syscall"
)

func (h Host) shellCommand(ctx context.Context, line string) *exec.Cmd {
	if h.UsesPowerShell {
		return exec.CommandContext(ctx, "powershell", "-NoProfile", "-NonInteractive", "-Command", line)
	}
	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("COMSPEC"), "cmd"))
	// cmd does not undo the quoting that Go would give the line.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + line + `"`}
	return cmd
}
