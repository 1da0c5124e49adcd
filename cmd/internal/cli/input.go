package cli

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state"
)

// given returns a flag's value, or nil if the flag is not on the command line.
func (a *app) given(flag string) *string {
	if f := a.command.Flags().Lookup(flag); f != nil && f.Changed {
		return new(f.Value.String())
	}
	return nil
}

// input opens the file that a flag names, or stdin for "-". It is nil without the flag, and
// stays open until the process ends.
func (a *app) input(flag string) (io.Reader, error) {
	switch path := a.given(flag); {
	case path == nil:
		return nil, nil
	case *path == "-":
		return a.stdin, nil
	default:
		file, err := os.Open(*path)
		if err != nil {
			return nil, unreadable(flag, err)
		}
		return file, nil
	}
}

func unreadable(flag string, err error) error {
	return &state.Refusal{Class: state.BadRequest, Code: "FILE_UNREADABLE", Message: "--" + flag + ": " + err.Error() + "; name a readable file, or - for stdin"}
}

// inputText reads one byte past the limit, which package state then refuses.
func (a *app) inputText(flag string) (*string, error) {
	r, err := a.input(flag)
	if r == nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(schemas.Text(r), state.MaxText+1))
	if err == nil && strings.TrimSpace(string(text)) == "" {
		err = errors.New("the file is empty") // more likely a failed export than a wish to clear the text
	}
	if err != nil {
		return nil, unreadable(flag, err)
	}
	return new(string(text)), nil
}

// words accepts between least and most arguments, and says what to do about more.
func words(least, most int) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usageError("an argument is missing")
		case len(args) > most && most == 0:
			return usageError("unexpected argument %.80q", args[0])
		case len(args) > most:
			return usageError("too many arguments, from %.80q on; put a text of several words in quotes", args[most])
		}
		return nil
	}
}

// shieldTexts keeps a text such as "--json everywhere" or "- a list" from being read as a
// flag. No flag's name holds a space, and the one put in front is trimmed before storing.
func shieldTexts(args []string) []string {
	shielded := append([]string{}, args...)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		name, _, _ := strings.Cut(arg, "=")
		if strings.HasPrefix(name, "-") && strings.ContainsAny(name, " \n") && slices.ContainsFunc(args[:i], takesText) {
			shielded[i] = " " + arg
		}
	}
	return shielded
}

func takesText(command string) bool {
	return command == "add" || command == "note" || command == "block"
}

// splitCommand separates the arguments from the command that follows --.
func splitCommand(cmd *cobra.Command, args []string) (own, argv []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

// splitIDs lets ids be given as a,b as well as by repeating a flag.
func splitIDs(values []string) []string {
	if values == nil {
		return nil
	}
	return append([]string{}, strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return r == ',' || r == ' ' })...)
}
