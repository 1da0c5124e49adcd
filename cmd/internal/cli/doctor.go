package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
)

func (a *app) newDoctor() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Say which project and session apply here, and test the set-up",
		Long: `Say which project and session a command here would use and why, then check Git, write access and the hosts'
hooks. It tries each installed hook on a made-up event, which does not show that a host calls it.
It exits 1 if it finds an ERROR. An agent's shell differs from yours, so have the agent run it too.`,
		Example: "  devstate doctor",
		Args:    words(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, program, err := a.openWithProgram()
			if err != nil {
				return err
			}
			findings := host.Examine(cmd.Context(), s, a.session, program)
			r := reply{diagnostics: findings, data: struct {
				Project string `json:"project"`
			}{s.Project()}}
			for _, f := range findings {
				r.text += fmt.Sprintf("%-7s %s\n", f.Severity, view.OneLine(f.Summary))
			}
			if findings.Failed() {
				r.status, r.exitCode = state.StatusFailed, exitUnmet
			}
			a.answer(r)
			return nil
		},
	}
}
