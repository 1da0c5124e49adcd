package place

import (
	"fmt"
	"syscall"
)

// birthOf returns a folder's inode and the time of its creation, or "" if the file system keeps no such time.
func birthOf(dir string) string {
	var stat syscall.Stat_t
	if syscall.Stat(dir, &stat) != nil || stat.Birthtimespec.Sec <= 0 {
		return ""
	}
	return fmt.Sprint(stat.Ino, stat.Birthtimespec.Sec, stat.Birthtimespec.Nsec)
}
