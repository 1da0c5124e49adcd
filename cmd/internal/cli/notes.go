package cli

import (
	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/plan"
	"example.com/devstate.git/state/review"
)

func (a *app) newNote() *cobra.Command {
	var kind string
	var about []string
	var inProject bool
	cmd := &cobra.Command{
		Use:   "note TEXT",
		Short: "Keep a rule, a decision or a dead end",
		Long: `Keep what a compaction would lose. The status repeats rules word for word. With --project the
note is a file in DEV_STATE/notes, to be committed, and its rules reach every later session.`,
		Example: `  devstate note --kind rule "Do not touch vendor/"
  devstate note --project --kind dead-end --about split.go "Splitting by regexp was 40 times slower"`,
		Args: words(0, 1),
		RunE: a.onProject(func(w ops.Workplace, args []string) error {
			text, err := a.noteText(args)
			if err != nil {
				return err
			}
			request := plan.NoteRequest{Kind: model.NoteKind(kind), Text: text, About: about}
			if inProject {
				return a.wrote(plan.ProjectNote(a.command.Context(), w.Project, request))
			}
			s, err := w.CertainSession()
			if err != nil {
				return err
			}
			if s = a.stored(s); a.readsLatestChat {
				return fault.New(fault.Absent, fault.StateAbsent, "a note of your own would reach no agent; name the latest chat on this branch, "+
					"which reads it at its next resume or compaction, or give --project for every chat").Try("note", "--kind", kind, text)
			}
			return a.wrote(plan.Note(a.command.Context(), s, request))
		}),
	}
	cmd.Flags().StringVar(&kind, "kind", string(model.Plain), "its `KIND`: rule, decision or dead-end")
	cmd.Flags().String("file", "", "read the text from `PATH`, or - for stdin")
	cmd.Flags().BoolVar(&inProject, "project", false, "keep it in the project, where Git sees it, instead of the session")
	cmd.Flags().StringArrayVar(&about, "about", nil, "mark it once the file or folder `PATH` has changed (repeatable)")
	_ = cmd.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions([]string{"rule", "decision", "dead-end"}, cobra.ShellCompDirectiveNoFileComp))
	a.writes(cmd)
	cmd.MarkFlagsMutuallyExclusive("project", expectedGenerationFlag)
	return cmd
}

func (a *app) noteText(args []string) (string, error) {
	if (a.given("file") == nil) == (len(args) == 0) {
		return "", fault.Misuse("give either a text or --file")
	}
	fromFile, err := a.inputText("file")
	if fromFile == nil {
		return optionalOperand(args), err
	}
	return *fromFile, nil
}

type notesData struct {
	Notes []review.FoundNote `json:"notes"`
}

func (a *app) newNotes() *cobra.Command {
	return &cobra.Command{
		Use:   "notes [WORDS]",
		Short: "Search the project's notes and every session's",
		Long: `List the notes that hold all of the words in their text, kind or paths, newest first: the
project's, and those of every session in every worktree. It needs no session.`,
		Example: `  devstate notes
  devstate notes dead-end regexp`,
		RunE: a.onProject(func(w ops.Workplace, args []string) error {
			found, problems := review.FindNotes(a.command.Context(), w.Project, args)
			a.answer(ops.Result{Diagnostics: problems, Data: notesData{found}}, view.Notes(found, problems, a.style(a.stdout)), exitOK)
			return nil
		}),
	}
}
