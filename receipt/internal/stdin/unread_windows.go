package stdin

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

func unread(stream *os.File) int {
	var n uint32
	peek := windows.NewLazySystemDLL("kernel32.dll").NewProc("PeekNamedPipe")
	_, _, _ = peek.Call(stream.Fd(), 0, 0, 0, uintptr(unsafe.Pointer(&n)), 0)
	return int(n)
}

func hasEnded(*os.File) bool { return false }
