//go:build !linux && !windows

package stdin

import (
	"os"

	"golang.org/x/sys/unix"
)

func unread(stream *os.File) int {
	const fionread = 0x4004667f
	n, _ := unix.IoctlGetInt(int(stream.Fd()), fionread)
	return n
}
