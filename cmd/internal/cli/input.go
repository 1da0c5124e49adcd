package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
)

// given returns a flag's value, or nil if the flag is not on the command line.
func (a *app) given(flag string) *string {
	if f := a.command.Flags().Lookup(flag); f != nil && f.Changed {
		return new(f.Value.String())
	}
	return nil
}

// input opens the file that a flag names, or stdin for "-". It returns nil without the flag.
// The file stays open until the process ends.
func (a *app) input(flag string) (io.Reader, error) {
	switch path := a.given(flag); {
	case path == nil:
		return nil, nil
	case *path == "-":
		return a.stdin, nil
	default:
		file, err := os.Open(*path)
		if a.legacy() && flag == "spec" && errors.Is(err, fs.ErrNotExist) { // as DEV_STATE 1.1 answers
			return nil, fault.New(fault.Absent, fault.FileMissing, "--spec: %v; name a readable file, or - for stdin", err)
		}
		if err != nil {
			return nil, unreadable(flag, err)
		}
		return file, nil
	}
}

func unreadable(flag string, err error) error {
	return fault.New(fault.BadRequest, fault.FileUnreadable, "--%s: %v; name a readable file, or - for stdin", flag, err)
}

// inputText reads the text in the file that a flag names. It reads one byte past the limit, so that a longer text is refused later.
func (a *app) inputText(flag string) (*string, error) {
	r, err := a.input(flag)
	if r == nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(schemas.Text(r), model.MaxText+1))
	if err == nil && strings.TrimSpace(string(text)) == "" {
		err = errors.New("the file is empty") // more likely a failed export than a wish to clear the text
	}
	if err != nil {
		return nil, unreadable(flag, err)
	}
	return new(string(text)), nil
}

// words returns a validator that accepts between least and most arguments.
func words(least, most int) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fault.Misuse("an argument is missing")
		case len(args) > most && most == 0:
			return fault.Misuse("unexpected argument %.80q", args[0])
		case len(args) > most:
			return fault.Misuse("too many arguments, from %.80q on; put a text of several words in quotes", args[most])
		}
		return nil
	}
}

// shieldTexts puts a space before a text such as "--json everywhere" or "- a list", so that cobra does not
// read it as a flag. No flag's name holds a space, and the added space is trimmed before storing.
func shieldTexts(root *cobra.Command, args []string) []string {
	shielded := append([]string{}, args...)
	if !slices.Contains([]string{"add", "note", "block"}, firstOperand(root, args)) {
		return shielded
	}
	for i, arg := range args {
		if arg == "--" {
			break
		}
		name, _, _ := strings.Cut(arg, "=")
		if strings.HasPrefix(name, "-") && strings.ContainsAny(name, " \n") {
			shielded[i] = " " + arg
		}
	}
	return shielded
}

// optionalOperand returns the only argument, or "" if there is none.
func optionalOperand(args []string) string { return strings.Join(args, "") }

// splitCommand separates the arguments from the command that follows --.
func splitCommand(cmd *cobra.Command, args []string) (own, argv []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

// splitIDs splits the values of a repeated flag at commas and spaces. It returns nil only for nil.
func splitIDs(values []string) []string {
	if values == nil {
		return nil
	}
	return append([]string{}, strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return r == ',' || r == ' ' })...)
}
