//go:build !otherunix

package capture

import (
	"os"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"
)

// endWithParent has this process end when its shell does, also after exec. Without our function the shell would
// often have exec'd the program, so killing the shell must still end the program.
func endWithParent() {
	runtime.LockOSThread() // the setting belongs to one thread
	_ = unix.Prctl(unix.PR_SET_PDEATHSIG, uintptr(unix.SIGTERM), 0, 0, 0)
}

// firstEnvironment returns the variables that a process began with, one NAME=value to a line.
func firstEnvironment(pid string) string {
	variables, _ := os.ReadFile("/proc/" + pid + "/environ")
	return strings.ReplaceAll(string(variables), "\x00", "\n")
}
