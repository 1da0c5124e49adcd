package cli

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/install"
	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/plan"
)

func settingsFlags(cmd *cobra.Command) {
	cmd.Flags().String("goal", "", "what the session is for, as `TEXT`")
	cmd.Flags().String("goal-file", "", "read the goal from `PATH`, or - for stdin")
	cmd.Flags().String("spec", "", "apply the JSON spec in `FILE`, or - for stdin (see: devstate schema spec)")
	cmd.MarkFlagsMutuallyExclusive("goal", "goal-file")
}

func (a *app) settings() (settings plan.Settings, err error) {
	fromFile, err := a.inputText("goal-file")
	if err != nil {
		return settings, err
	}
	settings = plan.Settings{Goal: cmp.Or(a.given("goal"), fromFile), Phase: a.given("phase"), NextAction: a.given("next")}
	settings.Spec, err = a.input("spec")
	return settings, err
}

type initData struct {
	Root    string `json:"root"`
	Current string `json:"current"`
}

func (a *app) newInit() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Create the session",
		Long: `Create the session for the project, which is the nearest folder at or above this one that holds DEV_STATE/ or .git.
It lies in DEV_STATE/ there or, after install --global, in your state folder. A repeat that asks for nothing new changes nothing.`,
		Example: `  devstate init --goal "Add slug helpers to the library"
  devstate init --spec plan.json`,
		Args: words(0, 0),
		RunE: a.onSession(func(s *state.Session, _ []string) error {
			settings, err := a.settings()
			if err != nil {
				return err
			}
			hadStore := install.HasStore(s.Project().Dir())
			created, err := plan.Init(a.command.Context(), s, settings)
			if err != nil {
				return err
			}
			var advice []fault.Diagnostic
			if !a.legacy() {
				advice = install.TellTools(s.Project().Dir(), hadStore)
			}
			result := ops.Wrote(created)
			result.Data = initData{Root: s.Dir(), Current: filepath.Join(s.Dir(), "current.json")}
			result.Diagnostics = append(result.Diagnostics, advice...)
			text := view.Created(created, s.Project().Dir()) + view.Diagnostics(advice)
			a.answer(result, view.WithGuidance(text, judge.ReadGuidance(a.command.Context(), s), a.style(a.stdout)), exitOK)
			return nil
		}),
	}
	settingsFlags(cmd)
	cmd.Flags().Bool("here", false, "make the working directory the project")
	return a.writes(cmd)
}

func (a *app) newUpdate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "update",
		Short: "Set the next action, goal or phase, or apply a spec",
		Long:  "Set the next action, the goal or the phase; an empty text clears one. A spec changes many things at once, or nothing.",
		Example: `  devstate update --next "Fix Truncate for multi-byte input"
  devstate update --spec changes.json`,
		Args: words(0, 0),
		RunE: a.onSession(func(s *state.Session, _ []string) error {
			settings, err := a.settings()
			if err != nil {
				return err
			}
			return a.wrote(plan.Update(a.command.Context(), s, settings))
		}),
	}
	settingsFlags(cmd)
	nextFlag(cmd)
	cmd.Flags().String("phase", "", "the phase of the work, as `TEXT`")
	cmd.MarkFlagsOneRequired("next", "goal", "goal-file", "phase", "spec")
	return a.writes(cmd)
}

func nextFlag(cmd *cobra.Command) {
	cmd.Flags().String("next", "", "what to do next, as `TEXT` for a reader who remembers nothing")
}

func (a *app) newAdd() *cobra.Command {
	var after []string
	var check checkFlags
	cmd := &cobra.Command{
		Use:   "add ID SUMMARY [flags] [-- CMD...]",
		Short: "Add an item to the plan, or reword it",
		Long:  "Add an item at the end of the plan, or reword it in place. CMD declares a check for it, without running that.",
		Example: `  devstate add make "Make joins words with hyphens" -- go test ./slug
  devstate add readme "Write the README" --after make`,
		Args: func(cmd *cobra.Command, args []string) error {
			own, argv := splitCommand(cmd, args)
			if len(argv) == 0 && check.any() {
				return fault.Misuse("these flags are a check's options; give its command after --")
			}
			return words(2, 2)(cmd, own)
		},
		RunE: a.onSession(func(s *state.Session, args []string) error {
			request := plan.AddRequest{ID: args[0], Summary: args[1], After: splitIDs(after)}
			if len(args) > 2 {
				request.Check = new(check.request(a.command, args[2:]))
			}
			return a.wrote(plan.Add(a.command.Context(), s, request))
		}),
	}
	cmd.Flags().StringArrayVar(&after, "after", nil, "it comes after the item `ID` (repeatable; replaces earlier links, and '' clears them)")
	check.register(cmd)
	return a.writes(cmd)
}

func (a *app) newStart() *cobra.Command {
	var by string
	cmd := &cobra.Command{
		Use:   "start ID",
		Short: "Make an item the active one, or delegate it",
		Example: `  devstate start make --next "Write the table test"
  devstate start readme --by docs-agent`,
		Args: words(1, 1),
		RunE: a.onSession(func(s *state.Session, args []string) error {
			return a.wrote(plan.Start(a.command.Context(), s, args[0], by, a.given("next")))
		}),
	}
	cmd.Flags().StringVar(&by, "by", "", "delegate it to `WHO`, instead of making it active")
	nextFlag(cmd)
	return a.writes(cmd)
}

func (a *app) newDone() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "done ID",
		Short: "End an item, if its checks are FRESH",
		Long: `End an item. That is refused, with exit code 1, unless its checks and the required ones are
FRESH and the items before it are done.`,
		Example: `  devstate done make --next "Write Truncate"
  devstate done deploy --unverified "staging is down"`,
		Args: words(1, 1),
		RunE: a.onSession(func(s *state.Session, args []string) error {
			outcome, met, err := plan.Done(a.command.Context(), s, args[0], a.given("unverified"), a.given("next"))
			if err != nil {
				return err
			}
			a.answer(ops.Wrote(outcome), view.Outcome(outcome, met...), exitOK)
			return nil
		}),
	}
	cmd.Flags().String("unverified", "", "end it regardless; `WHY` stays visible")
	nextFlag(cmd)
	return a.writes(cmd)
}

func (a *app) newBlock() *cobra.Command {
	var until string
	cmd := &cobra.Command{
		Use:     "block ID WHY",
		Short:   "Block an item on an open question",
		Long:    "Block an item and record the open question. A later start or done resolves that.",
		Example: `  devstate block unicode "Romanise titles or keep them?" --until "the maintainer picks one"`,
		Args:    words(2, 2),
		RunE: a.onSession(func(s *state.Session, args []string) error {
			return a.wrote(plan.Block(a.command.Context(), s, args[0], args[1], until))
		}),
	}
	cmd.Flags().StringVar(&until, "until", "", "what would unblock it, as `TEXT`")
	return a.writes(cmd)
}

func (a *app) newDrop() *cobra.Command {
	var request ops.DropRequest
	cmd := &cobra.Command{
		Use:   "drop ITEM | --check ID | --note ID | --file PATH",
		Short: "Remove an item, a check, a note or an observed file",
		Long:  "Remove something from the session. The history keeps it, or Git a project's note.\nAn item that loses a check that was not FRESH says so.",
		Example: `  devstate drop readme
  devstate drop --check c2 --item make`,
		Args: words(0, 1),
		RunE: a.onProject(func(w ops.Workplace, args []string) error {
			request.Item = optionalOperand(args)
			return a.wrote(ops.Drop(a.command.Context(), w, request))
		}),
	}
	cmd.Flags().StringVar(&request.Check, "check", "", "remove the check `ID`")
	cmd.Flags().StringVar(&request.Note, "note", "", "remove the note or open question `ID`, of the session or the project")
	cmd.Flags().StringVar(&request.File, "file", "", "stop observing `PATH`")
	cmd.Flags().StringVar(&request.FromItem, "item", "", "take the check or file from the item `ID` only")
	cmd.MarkFlagsMutuallyExclusive("check", "note", "file")
	cmd.MarkFlagsMutuallyExclusive("item", "note")
	return a.writes(cmd)
}
