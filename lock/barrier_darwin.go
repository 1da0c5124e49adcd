package lock

import (
	"os"

	"golang.org/x/sys/unix"
)

// barrier has the drive store a file ahead of all later writes. Unlike Sync, it does not wait for the drive to
// empty its cache. Only APFS and HFS+ have it.
func barrier(file *os.File) error {
	if _, err := unix.FcntlInt(file.Fd(), unix.F_BARRIERFSYNC, 0); err != nil {
		return file.Sync()
	}
	return nil
}
