//go:build !windows

package host

import (
	"context"
	"os/exec"
)

func (Host) shellCommand(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, "/bin/sh", "-c", line)
}
