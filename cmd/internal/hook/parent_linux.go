package hook

import (
	"fmt"
	"os"
	"strings"
)

// describeProcess returns a process's arguments, with a NUL after each, and its parent's id.
func describeProcess(pid int) (arguments string, parent int) {
	commandLine, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "\nPPid:")
	_, _ = fmt.Sscan(rest, &parent)
	return string(commandLine), parent
}
