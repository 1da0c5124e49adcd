package cli

import (
	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/cmd/internal/view/report"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/review"
)

// A layout writes the documents of one format.
type layout struct {
	session func(*review.Report, view.Style) string
	board   func(view.Board) string
	// opensSessions means that the board includes each session's own report.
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
		Short: "Print what was done and what was proven, as Markdown or HTML",
		Long: `Print all that is needed to continue without the chat, or to review the work: each claim beside
its evidence. Save it outside the project or in DEV_STATE/, since a new file makes the passes STALE.
It exits as status does.`,
		Example: `  devstate report | gh pr create --title "Add slug helpers" --body-file -
  devstate report --all --format html > DEV_STATE/overview.html`,
		Args: words(0, 0),
		RunE: a.onProject(func(w ops.Workplace, _ []string) error {
			chosen, known := layouts[format]
			switch {
			case !known:
				return fault.Misuse("--format takes md or html, not %.40q", format)
			case all:
				a.reportBoard(w, format, chosen)
				return nil
			}
			return a.reportSession(w, format, chosen)
		}),
	}
	cmd.Flags().StringVar(&format, "format", "md", "`FORMAT`: md, or html for one self-contained page")
	cmd.Flags().BoolVar(&all, "all", false, "the overview of every worktree's sessions; as HTML, each row opens into its report")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"md", "html"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// A document is the JSON fields that both kinds of report have.
type document struct {
	Format string `json:"format"`
	Text   string `json:"document"`
}

type sessionReportData struct {
	document
	*review.Report
}

type boardReportData struct {
	document
	*review.Board
}

func (a *app) reportSession(w ops.Workplace, format string, chosen layout) error {
	s, err := w.CertainSession()
	if err != nil {
		return err
	}
	r, err := review.ReadReport(a.command.Context(), a.stored(s))
	if err != nil {
		return err
	}
	text := chosen.session(r, a.style(a.stdout))
	result := ops.Assessed(r.Assessment, sessionReportData{document{format, text}, r})
	a.answer(result.WithPolicyChange(r.Assessment), text, unmetIf(r.Status == fault.StatusInvalid))
	return nil
}

func (a *app) reportBoard(w ops.Workplace, format string, chosen layout) {
	request := review.BoardRequest{Own: w.Session, ForOthers: true, WithReports: chosen.opensSessions}
	board := review.ReadBoard(a.command.Context(), w.Project, request)
	text := chosen.board(view.NewBoard(board, now()))
	a.answer(ops.Result{Diagnostics: board.Problems, Data: boardReportData{document{format, text}, board}}, text, exitOK)
}
