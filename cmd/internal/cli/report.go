package cli

import (
	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/cmd/internal/view/report"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
)

// A layout writes the documents of one format.
type layout struct {
	session func(*state.Report, view.Style) string
	board   func(view.Board) string
	// opensSessions means that its board holds each session's own report.
	opensSessions bool
}

func (a *app) newReport() *cobra.Command {
	layouts := map[string]layout{
		"md":   {session: report.Markdown, board: report.BoardMarkdown},
		"html": {session: report.HTML, board: report.BoardHTML, opensSessions: true},
	}
	var format string
	var all bool
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Print the hand-over document, as Markdown or HTML",
		Long: `Print all that is needed to continue without the chat, or to review the work: each claim beside
its evidence. Save it outside the project or in DEV_STATE/, since a new file makes evidence STALE.
It exits as status does.`,
		Example: `  devstate report | gh pr create --title "Add slug helpers" --body-file -
  devstate report --all --format html > DEV_STATE/board.html`,
		Args: words(0, 0),
		RunE: a.onProject(func(w ops.Workplace, _ []string) error {
			chosen, known := layouts[format]
			switch {
			case !known:
				return fault.Misuse("--format takes md or html, not %.40q", format)
			case all:
				render := func(b *state.Board) string { return chosen.board(view.NewBoard(b, now())) }
				document := ops.BoardReport(a.command.Context(), w, ops.BoardReportRequest{Format: format, Render: render, OpensSessions: chosen.opensSessions})
				a.answer(document.Result, document.Value, exitOK)
				return nil
			}
			render := func(r *state.Report) string { return chosen.session(r, a.style(a.stdout)) }
			return a.reportSession(w, ops.ReportRequest{Format: format, Render: render})
		}),
	}
	cmd.Flags().StringVar(&format, "format", "md", "`FORMAT`: md, or html for one self-contained page")
	cmd.Flags().BoolVar(&all, "all", false, "the board of every worktree's sessions; as HTML it opens into each")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"md", "html"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (a *app) reportSession(w ops.Workplace, request ops.ReportRequest) error {
	s, err := w.CertainSession()
	if err != nil {
		return err
	}
	document, err := ops.Report(a.command.Context(), s, request)
	if err != nil {
		return err
	}
	a.answer(document.Result, document.Value, unmetIf(document.Status == fault.StatusInvalid))
	return nil
}
