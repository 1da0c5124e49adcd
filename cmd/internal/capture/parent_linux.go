package capture

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// endWithParent lasts across exec. Without a function the shell would often have become the program, so
// that killing the one killed the other.
func endWithParent() {
	runtime.LockOSThread() // the setting is this thread's
	_ = unix.Prctl(unix.PR_SET_PDEATHSIG, uintptr(unix.SIGTERM), 0, 0, 0)
}
