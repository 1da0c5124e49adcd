package cli

import (
	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/capture"
	"example.com/devstate.git/cmd/internal/install"
	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state/fault"
)

func (a *app) newDoctor() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Say which project and session apply here, and test the set-up",
		Long: `Say which project and session a command here would use and why, then check Git, write access, recording and the
hosts' hooks. It tries each installed hook on a made-up event, which does not show that a host calls it.
It exits 1 if it finds an ERROR. An agent's shell differs from yours, so have the agent run it too.`,
		Example: "  devstate doctor",
		Args:    words(0, 0),
		RunE: a.onProject(func(w ops.Workplace, _ []string) error {
			binary, err := capture.Binary()
			if err != nil {
				return err
			}
			findings := install.Examine(a.command.Context(), w.Project, w.Session, a.session, binary)
			result := ops.Result{Diagnostics: findings, Data: doctorData{w.Project.Dir()}}
			if findings.Failed() {
				result.Status = fault.StatusFailed
			}
			a.answer(result, view.Findings(findings), unmetIf(findings.Failed()))
			return nil
		}),
	}
}

type doctorData struct {
	Project string `json:"project"`
}
