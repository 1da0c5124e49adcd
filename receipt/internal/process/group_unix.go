//go:build !windows

package process

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

type group struct{ id int }

// startGroup uses a new session, not only a new group: a command that opens the terminal
// to prompt then fails at once, where a background group would be stopped for ever.
func startGroup(cmd *exec.Cmd) (group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return group{}, err
	}
	return group{cmd.Process.Pid}, nil
}

// stop gives the whole group its time. A shell dies at once, while its children still clean up.
func (g group) stop(signal syscall.Signal, ended <-chan struct{}) {
	_ = syscall.Kill(-g.id, signal)
	deadline := time.Now().Add(killGrace)
	for syscall.Kill(-g.id, 0) == nil && time.Now().Before(deadline) {
		time.Sleep(5 * time.Millisecond)
	}
	_ = syscall.Kill(-g.id, syscall.SIGKILL)
	<-ended
}

func (group) release() {}

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
