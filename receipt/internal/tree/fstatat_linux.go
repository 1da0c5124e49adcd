//go:build (amd64 || arm64) && !otherunix

package tree

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// fstatat ends the name on the stack. The library would allocate for that, once for each file of the project.
func fstatat(dir int, name string, st *unix.Stat_t, flags int) error {
	var ended [256]byte
	if len(name) >= len(ended) {
		return unix.Fstatat(dir, name, st, flags)
	}
	copy(ended[:], name)
	_, _, errno := unix.Syscall6(unix.SYS_NEWFSTATAT, uintptr(dir), uintptr(unsafe.Pointer(&ended)), uintptr(unsafe.Pointer(st)), uintptr(flags), 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}
