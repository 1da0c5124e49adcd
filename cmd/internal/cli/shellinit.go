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
		Short: "Print the script that lets an agent's shell record exit codes behind pipes",
		Long: `Print a script for a start-up file that an agent's shell reads, such as ~/.zshenv under Codex. For one line of
that shell, it defines a function for each program that the line runs as a check. The function records the check as verify
would, also behind a pipe. Any other shell gets no function. Claude Code needs no such file.`,
		Example:   `  eval "$(devstate shell-init)"`,
		ValidArgs: []string{"bash", "zsh"},
		Args:      cobra.MatchAll(words(0, 1), cobra.OnlyValidArgs),
		RunE: a.onProject(func(w ops.Workplace, _ []string) error {
			// A home folder may be a repository too, so refuse a binary in the project only if that has opted in.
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
