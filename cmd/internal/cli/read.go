package cli

import (
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/review"
)

func (a *app) newStatus() *cobra.Command {
	var compact, full, line bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Say which results still hold, and what is planned",
		Long: `Judge every claim against the files as they are now. It writes nothing and waits for no one.
It exits 0 whatever the verdicts, and 1 if the session is absent, mismatched or damaged.`,
		Example: `  devstate status --compact
  devstate status --json`,
		Args: words(0, 0),
		RunE: a.onStoredSession(func(s *state.Session, _ []string) error {
			postponeCollecting()
			if line {
				text := view.Line(judge.Glance(a.command.Context(), s, a.index), view.Style{Color: showsColor(a.stdout)})
				a.answer(ops.Result{Data: lineData{strings.TrimSpace(text)}}, text, exitOK)
				return nil
			}
			status, err := judge.Status(a.command.Context(), s, full)
			if err != nil {
				return err
			}
			result := ops.Assessed(status, status).WithPolicyChange(status)
			var text string
			switch {
			case compact && a.wantsJSON():
				result = view.CompactResult(a.labelled(result), status.Summary)
			case compact:
				text = view.Compact(status, a.style(a.stdout), view.CompactLimit)
			case !a.wantsJSON():
				text = view.Status(status, a.style(a.stdout), full)
			}
			a.answer(result, text, unmetIf(status.Status == fault.StatusInvalid))
			return nil
		}),
	}
	cmd.Flags().BoolVar(&compact, "compact", false, "for an agent: at most 4,096 bytes")
	cmd.Flags().BoolVar(&full, "full", false, "leave nothing out")
	cmd.Flags().BoolVar(&line, "line", false, "one short line for a prompt or a status bar; nothing where there is no work")
	cmd.MarkFlagsMutuallyExclusive("compact", "full", "line")
	return cmd
}

type lineData struct {
	Line string `json:"line"`
}

func (a *app) newShow() *cobra.Command {
	return &cobra.Command{
		Use:   "show [RECEIPT]",
		Short: "Show a receipt with its output",
		Long:  "Show a receipt with its stored output: the latest by default, or a check's last if given the check's id.",
		Example: `  devstate show
  devstate show r7`,
		Args: words(0, 1),
		RunE: a.onStoredSession(func(s *state.Session, args []string) error {
			shown, err := review.ShowInWork(a.command.Context(), s, optionalOperand(args))
			if err != nil {
				return err
			}
			a.answer(ops.Result{Generation: &shown.Generation, Data: shown}, view.Run(shown, a.style(a.stdout)), exitOK)
			return nil
		}),
	}
}

func (a *app) newLog() *cobra.Command {
	var filter review.HistoryFilter
	var listsWords bool
	cmd := &cobra.Command{
		Use:   "log",
		Short: "List what happened, oldest first",
		Example: `  devstate log -n 10
  devstate log --item make`,
		Args: words(0, 0),
		RunE: a.onStoredSession(func(s *state.Session, _ []string) error {
			if listsWords {
				messages := chat.AllWords(s)
				a.answer(ops.Result{Data: wordsData{messages}}, view.AllWords(messages), exitOK)
				return nil
			}
			history, err := review.Log(s, filter)
			if a.readsLatestChat {
				history, err = review.LogOfWork(a.command.Context(), s, filter)
			}
			if err != nil {
				return err
			}
			a.answer(ops.Result{Generation: &history.Generation, Data: history}, view.History(history), exitOK)
			return nil
		}),
	}
	cmd.Flags().StringVar(&filter.ItemID, "item", "", "only what concerns the item `ID`")
	cmd.Flags().StringVar(&filter.CheckID, "check", "", "only what concerns the check `ID`")
	cmd.Flags().IntVarP(&filter.Last, "last", "n", 0, "only the last `N` entries")
	cmd.Flags().BoolVar(&listsWords, "words", false, "list the user's requests, answers and approved plans instead")
	return cmd
}

type wordsData struct {
	Words []chat.Message `json:"words"`
}

type sessionsData struct {
	Sessions []review.Listing `json:"sessions"`
}

func (a *app) newSessions() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "sessions",
		Short: "List the project's sessions, newest first",
		Example: `  devstate sessions
  devstate sessions --all`,
		Args: words(0, 0),
		RunE: a.onProject(func(w ops.Workplace, _ []string) error {
			if all {
				board := review.ReadBoard(a.command.Context(), w.Project, review.BoardRequest{Own: w.Session})
				a.answer(ops.Result{Diagnostics: board.Problems, Data: board}, view.NewBoard(board, now()).Sessions(), exitOK)
				return nil
			}
			sessions := review.Sessions(w.Project, w.Session, 0)
			a.answer(ops.Result{Data: sessionsData{sessions}}, view.Sessions(sessions, a.style(a.stdout)), exitOK)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "the overview: judge those of every worktree, and list first those that need a person")
	return cmd
}

type schemaData struct {
	Schema json.RawMessage `json:"schema"`
}

func (a *app) newSchema() *cobra.Command {
	return &cobra.Command{
		Use:       "schema NAME",
		Short:     "Print a JSON Schema: " + strings.Join(schemas.Names(), ", "),
		Example:   "  devstate schema spec",
		ValidArgs: schemas.Names(),
		Args:      words(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			schema, err := schemas.Source(optionalOperand(args))
			if err != nil {
				return err
			}
			a.answer(ops.Result{Data: schemaData{schema}}, string(schema), exitOK)
			return nil
		},
	}
}
