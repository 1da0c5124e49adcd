package cli

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/selftest"
	"example.com/devstate.git/state/fault"
)

func (a *app) newSelftest() *cobra.Command {
	return &cobra.Command{
		Use:   "selftest",
		Short: "Prove that this binary works on this machine",
		Long: `Try locks, replacement, a child process, freshness, the size cap, the hook and the shell functions in a
temporary folder, and remove that. It touches no session of yours, and exits 1 if a step fails.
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
			a.answerSelftest(steps)
			return nil
		},
	}
}

type selftestData struct {
	Steps []selftest.Step `json:"steps"`
}

func (a *app) answerSelftest(steps []selftest.Step) {
	result := ops.Result{Data: selftestData{steps}}
	var p plain.Page
	for _, step := range steps {
		p.Line("%-7s  %-16s  %s", step.Outcome, step.Name, plain.OneLine(step.Detail))
		if step.Outcome == selftest.Failed {
			result.Status = fault.StatusFailed
			result.Diagnostics = append(result.Diagnostics, fault.Problem(fault.SelftestFailed, "%s: %s", step.Name, step.Detail))
		}
	}
	a.answer(result, p.String(), unmetIf(result.Status == fault.StatusFailed))
}
