//go:build !windows

package stdin

import (
	"os"

	"golang.org/x/sys/unix"
)

func unread(stream *os.File) (n int) {
	control(stream, func(fd int) { n, _ = unix.IoctlGetInt(fd, countUnread) })
	return n
}

// control calls use with the file's descriptor. Unlike Fd, it does not change the file's blocking mode.
func control(file *os.File, use func(fd int)) {
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { use(int(fd)) })
	}
}

// hasEnded reports whether no writer is left.
func hasEnded(stream *os.File) (ended bool) {
	control(stream, func(fd int) {
		polled := []unix.PollFd{{Fd: int32(fd), Events: hangUp}}
		_, _ = unix.Poll(polled, 0)
		ended = polled[0].Revents&(unix.POLLHUP|hangUp) != 0
	})
	return ended
}
