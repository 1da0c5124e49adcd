//go:build !windows

package install

import (
	"context"
	"os/exec"

	"example.com/devstate.git/cmd/internal/host"
)

func shellCommand(ctx context.Context, _ host.Host, line string) *exec.Cmd {
	return exec.CommandContext(ctx, "/bin/sh", "-c", line)
}
