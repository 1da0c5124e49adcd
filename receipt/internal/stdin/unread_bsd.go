//go:build !linux && !windows

package stdin

import "golang.org/x/sys/unix"

const (
	countUnread = 0x4004667f // FIONREAD, which the library does not name on these systems
	hangUp      = unix.POLLHUP
)
