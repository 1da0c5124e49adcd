package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes turns on a console's colour codes, which it otherwise prints as text.
func enableEscapes(file *os.File) bool {
	var mode uint32
	console := windows.Handle(file.Fd())
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
