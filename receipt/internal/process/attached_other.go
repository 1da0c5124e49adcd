//go:build (!linux || otherunix) && !windows

package process

import (
	"os"
	"syscall"
)

func endingWithUs() *syscall.SysProcAttr { return nil }

func channelLike(*os.File) (out, in *os.File, err error) { return os.Pipe() }
