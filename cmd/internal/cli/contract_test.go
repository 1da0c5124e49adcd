package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// describeFlags returns a line for a command, for each of its flags, and for those below it.
func describeFlags(cmd *cobra.Command) []string {
	cmd.InitDefaultHelpFlag()
	lines := []string{cmd.CommandPath()}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		name := "--" + f.Name
		if f.Shorthand != "" {
			name += ", -" + f.Shorthand
		}
		if cmd.PersistentFlags().Lookup(f.Name) != nil {
			name += " (for every command)"
		}
		lines = append(lines, fmt.Sprintf("%s %s = %s, default %q", cmd.CommandPath(), name, f.Value.Type(), f.DefValue))
	})
	for _, child := range cmd.Commands() {
		lines = append(lines, describeFlags(child)...)
	}
	return lines
}

// flags.released is never changed. A new flag goes into flags.unreleased, and can be taken back
// until the next release.
func TestTheFlagsArePinned(t *testing.T) {
	root := new(app).newRoot()
	root.Version = "any" // a test binary has none, and cobra would leave the flag out
	root.InitDefaultVersionFlag()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	present := describeFlags(root)
	var pinned []string
	for _, name := range []string{"testdata/flags.released", "testdata/flags.unreleased"} {
		data, err := os.ReadFile(name)
		if err != nil && !os.IsNotExist(err) {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			line = strings.TrimSuffix(line, "\n")
			pinned = append(pinned, line)
			if !slices.Contains(present, line) {
				t.Errorf("in %s, but gone: %s", name, line)
			}
		}
	}
	for _, line := range present {
		if !slices.Contains(pinned, line) {
			t.Errorf("if this is meant, add it to testdata/flags.unreleased: %s", line)
		}
	}
}
