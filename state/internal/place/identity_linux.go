package place

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// birthOf returns a folder's inode and the time of its creation, or "" if the file system keeps no such time.
func birthOf(dir string) string {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, dir, 0, unix.STATX_INO|unix.STATX_BTIME, &stat)
	if err != nil || stat.Mask&unix.STATX_BTIME == 0 || stat.Btime.Sec == 0 {
		return ""
	}
	return fmt.Sprint(stat.Ino, stat.Btime.Sec, stat.Btime.Nsec)
}
