package cli

import (
	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/cmd/internal/view/report"
	"example.com/devstate.git/state"
)

func (a *app) newReport() *cobra.Command {
	formats := map[string]func(*state.Report, view.Style) string{"md": report.Markdown, "html": report.HTML}
	var format string
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Print the hand-over document, as Markdown or HTML",
		Long: `Print all that is needed to continue without the chat, or to review the work: each claim beside
its evidence. Save it outside the project or in DEV_STATE/, since a new file makes evidence STALE.
It exits as status does.`,
		Example: `  devstate report | gh pr create --title "Add slug helpers" --body-file -
  devstate report --format html > DEV_STATE/report.html`,
		Args: words(0, 0),
		RunE: a.onSession(func(s *state.Session, _ []string) error {
			render, known := formats[format]
			if !known {
				return ops.Usage("--format takes md or html, not %.40q", format)
			}
			request := ops.ReportRequest{Format: format, Render: func(r *state.Report) string { return render(r, a.style(a.stdout)) }}
			document, err := ops.Report(a.command.Context(), s, request)
			if err != nil {
				return err
			}
			a.answer(document.Result, document.Value, unmetIf(document.Status == state.StatusInvalid))
			return nil
		}),
	}
	cmd.Flags().StringVar(&format, "format", "md", "`FORMAT`: md, or html for one self-contained page")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"md", "html"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}
