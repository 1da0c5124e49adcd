package cli

import (
	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
)

// reportData is the document, and what it was made from.
type reportData struct {
	Format   string `json:"format"`
	Document string `json:"document"`
	*state.Report
}

func (a *app) newReport() *cobra.Command {
	formats := map[string]func(*state.Report, view.Style) string{"md": view.MarkdownReport, "html": view.HTMLReport}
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
				return usageError("--format takes md or html, not %.40q", format)
			}
			report, err := s.Report(a.command.Context())
			if err != nil {
				return err
			}
			r := assessmentReply(report.Assessment)
			r.text = render(report, a.style(a.stdout))
			r.data = reportData{format, r.text, report}
			a.answer(r)
			return nil
		}),
	}
	cmd.Flags().StringVar(&format, "format", "md", "`FORMAT`: md, or html for one self-contained page")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"md", "html"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}
