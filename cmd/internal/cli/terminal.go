package cli

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"
)

func isTerminal(file *os.File) bool {
	return os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd()))
}

func showsColor(file *os.File) bool {
	return os.Getenv("NO_COLOR") == "" && isTerminal(file) && enableEscapes(file)
}

// progress returns the callback that shows how far hashing has got, or nil if stderr is not a terminal.
func (a *app) progress() func(done, total int) {
	if !isTerminal(a.stderr) {
		return nil
	}
	return func(done, total int) {
		line := fmt.Sprintf("devstate: hashing %d of %d files", done, total)
		if done == total {
			line = strings.Repeat(" ", len(line))
		}
		fmt.Fprintf(a.stderr, "\r%s\r", line)
	}
}
