package cli

import (
	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/capture"
	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/state/chat"
)

type shellInitData struct {
	Script string `json:"script"`
}

func (a *app) newShellInit() *cobra.Command {
	return &cobra.Command{
		Use:   "shell-init [bash|zsh]",
		Short: "Print the shell functions that record an agent's checks",
		Long: `Print a function for each test runner, linter and build tool. In an agent's shell, in a project that has
opted in with install --auto, they record each check as verify would. Anywhere else they only run the program.`,
		Example:   `  eval "$(devstate shell-init)"`,
		ValidArgs: []string{"bash", "zsh"},
		Args:      cobra.MatchAll(words(0, 1), cobra.OnlyValidArgs),
		RunE: a.onProject(func(w ops.Workplace, _ []string) error {
			// A home folder may be a repository too, so only a project that has opted in is held against the binary.
			guarded := ""
			if chat.OptedInHosts(w.Project) != nil {
				guarded = w.Project.Dir()
			}
			program, err := capture.Program(guarded)
			if err != nil {
				return err
			}
			script := capture.Script(program)
			a.answer(ops.Result{Data: shellInitData{script}}, script, exitOK)
			return nil
		}),
	}
}
