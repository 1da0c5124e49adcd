package input

import (
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
)

// ValidateArgv refuses a command line that cannot be run or stored.
func ValidateArgv(argv []string) error {
	line := strings.Join(argv, " ")
	switch {
	case len(argv) == 0 || argv[0] == "" || strings.ContainsRune(line, 0):
		return fault.Request(fault.ArgvInvalid, "the command is empty or holds a NUL; put it after --")
	case len(line) > model.MaxText:
		return fault.Request(fault.TextLimit, "the command is longer than the limit of 64 KiB; put it in a script")
	}
	return nil
}

// Command returns a command as it is stored.
func Command(argv []string, cwd string) model.Command {
	identity := cwd + "\x00" + strings.Join(argv, "\x00")
	return model.Command{Argv: receipt.MaskArgs(argv), Cwd: cwd, Hash: model.Hash([]byte(identity))}
}

// ExitCodes normalizes the exit codes that count as a pass: sorted, without repeats, and nil for 0 alone.
func ExitCodes(given []int) []int {
	codes := model.SortedSet(given)
	if slices.Equal(codes, []int{0}) {
		return nil
	}
	return codes
}
