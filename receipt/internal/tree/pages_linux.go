//go:build !otherunix

package tree

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// makeLarge is make for a slice that is filled at once. Of the time to load a large listing, most would go to
// the faults of its small pages.
func makeLarge[T any](length int) []T {
	const hugePage = 2 << 20
	made := make([]T, length)
	size := length * int(unsafe.Sizeof(*new(T)))
	if size >= 2*hugePage { // Go starts so large a slice at a page's start
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&made[0])), size-size%os.Getpagesize()), unix.MADV_HUGEPAGE)
	}
	return made
}
