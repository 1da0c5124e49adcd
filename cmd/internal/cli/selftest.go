package cli

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/selftest"
	"example.com/devstate.git/state"
)

func (a *app) newSelftest() *cobra.Command {
	return &cobra.Command{
		Use:   "selftest",
		Short: "Prove that this binary works on this machine",
		Long: `Try locks, replacement, a child process, freshness, the size cap and the hook in a temporary
folder, and remove that. It touches no session of yours, and exits 1 if a step fails.
To try another file system, name a folder on it in TMPDIR (TMP on Windows).`,
		Example: "  devstate selftest",
		Args:    words(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM) // to tidy up first
			defer stop()
			var steps []selftest.Step
			program, err := os.Executable()
			if err == nil {
				steps, err = selftest.Run(ctx, program)
			}
			if err != nil {
				detail := err.Error()
				if ctx.Err() == nil {
					detail += "; name a writable folder in TMPDIR (TMP on Windows)"
				}
				steps = append(steps, selftest.Step{Name: "selftest", Outcome: selftest.Failed, Detail: detail})
			}
			a.answer(selftestReply(steps))
			return nil
		},
	}
}

func selftestReply(steps []selftest.Step) reply {
	r := reply{data: struct {
		Steps []selftest.Step `json:"steps"`
	}{steps}}
	for _, step := range steps {
		r.text += fmt.Sprintf("%-7s  %-16s  %s\n", step.Outcome, step.Name, view.OneLine(step.Detail))
		if step.Outcome == selftest.Failed {
			r.status, r.exitCode = state.StatusFailed, exitUnmet
			r.diagnostics = append(r.diagnostics, state.Diagnostic{Code: "SELFTEST_FAILED", Severity: "ERROR", Summary: step.Name + ": " + step.Detail})
		}
	}
	return r
}
