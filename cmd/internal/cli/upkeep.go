package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
)

func (a *app) newAdopt() *cobra.Command {
	return a.writes(&cobra.Command{
		Use:   "adopt SESSION|PATH",
		Short: "Continue another session's work in this one",
		Long: `Start this session, or fill an empty one, from another, which stays untouched. Its evidence is
judged against the files here. PATH is a session's folder, also one of DEV_STATE 1.1. The
session's own id binds it again after the project was moved.`,
		Example: `  devstate adopt 0199a1b2
  devstate adopt ../other-clone/DEV_STATE/sessions/local`,
		Args: words(1, 1),
		RunE: a.onSession(func(s *state.Session, args []string) error {
			outcome, err := s.Adopt(a.command.Context(), args[0])
			if err != nil {
				return err
			}
			r := writeReply(outcome, generationData{Generation: outcome.Generation})
			r.text += "To see what holds here: " + a.style(a.stdout).Command("status", "--compact") + "\n"
			a.answer(r)
			return nil
		}),
	})
}

// reconciliationData is what validate and reconcile share with DEV_STATE 1.1.
type reconciliationData struct {
	Reconciliation string   `json:"reconciliation"`
	Paths          []string `json:"paths_requiring_recheck"`
	Full           *bool    `json:"full,omitempty"`
	CommitRequired *bool    `json:"commit_required,omitempty"`
	Generation     int      `json:"generation,omitempty"`
}

func (a *app) newValidate() *cobra.Command {
	var full bool
	cmd := &cobra.Command{
		Use:     "validate",
		Short:   "Check the session's files against their schemas and hashes",
		Long:    "Check the session's files against their schemas, their hashes and the history. It exits 1 for damage, not for stale evidence.",
		Example: "  devstate validate --full",
		Args:    words(0, 0),
		RunE: a.onSession(func(s *state.Session, _ []string) error {
			assessment, err := s.Validate(a.command.Context(), full)
			if err != nil {
				return err
			}
			r := assessmentReply(assessment)
			r.text = view.Validated(assessment, a.style(a.stdout))
			r.data = reconciliationData{Reconciliation: assessment.Reconciliation, Paths: assessment.PathsToRecheck, Full: &full}
			if len(assessment.Problems) > 0 {
				r.exitCode = exitUnmet
			}
			a.answer(r)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&full, "full", false, "read every log, receipt and project file afresh")
	return cmd
}

func (a *app) newReconcile() *cobra.Command {
	var commit bool
	cmd := &cobra.Command{
		Use:     "reconcile",
		Short:   "List what no longer matches the files",
		Example: "  devstate reconcile --commit",
		Args:    words(0, 0),
		RunE: a.onSession(func(s *state.Session, _ []string) error {
			assessment, outcome, err := s.Reconcile(a.command.Context(), commit)
			if err != nil {
				return err
			}
			data := reconciliationData{Reconciliation: assessment.Reconciliation, Paths: assessment.PathsToRecheck}
			r := assessmentReply(assessment)
			r.text = view.Mismatches(assessment)
			if commit {
				data.Generation = outcome.Generation
				r = reply{text: view.Outcome(outcome), generation: &outcome.Generation, changed: outcome.Changed, diagnostics: assessment.Findings}
			} else {
				data.CommitRequired = new(len(assessment.Findings) > 0)
			}
			r.data = data
			a.answer(r)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&commit, "commit", false, "note it in the history; no claim or verdict changes")
	return a.writes(cmd)
}

func (a *app) newRecover() *cobra.Command {
	var currentSHA256 string
	cmd := &cobra.Command{
		Use:     "recover",
		Short:   "Repair a damaged session",
		Long:    "Rebuild a damaged session from its history, keep the damaged files, and say what was lost. A healthy one is left alone.",
		Example: "  devstate recover",
		Args:    words(0, 0),
		RunE: a.onSession(func(s *state.Session, _ []string) error {
			recovery, err := s.Recover(a.command.Context(), currentSHA256)
			if err != nil {
				return err
			}
			r := writeReply(&recovery.Outcome, struct {
				Generation int      `json:"generation"`
				KeptIn     string   `json:"staging"`
				Damage     []string `json:"damage"`
				Lost       []string `json:"lost"`
			}{recovery.Generation, recovery.KeptIn, recovery.Damage, recovery.Lost})
			r.text = view.Recovered(recovery)
			for _, lost := range recovery.Lost {
				r.diagnostics = append(r.diagnostics, state.Diagnostic{Code: "LOST", Severity: "WARNING", Summary: "lost: " + lost})
			}
			a.answer(r)
			return nil
		}),
	}
	cmd.Flags().StringVar(&currentSHA256, "current-invalid-sha256", "", "refuse unless current.json has this `HASH`, as DEV_STATE 1.1 asked")
	return a.writes(cmd)
}

func (a *app) newGC() *cobra.Command {
	var request state.GCRequest
	var age string
	cmd := &cobra.Command{
		Use:   "gc [SESSION...]",
		Short: "Prune old logs, leftovers and cache; remove sessions when asked",
		Long: `Prune every session's superseded logs, the leftovers of killed commands, and unused cache. No
verdict changes. Sessions are removed only if they are named, or idle for longer than --older-than.`,
		Example: `  devstate gc --dry-run
  devstate gc --older-than 30d
  devstate gc 0199a1b2`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if request.Sessions = args; cmd.Flags().Changed("older-than") {
				if request.OlderThan, err = parseAge(age); err != nil {
					return err
				}
			}
			s, err := a.openProject()
			if err != nil {
				return err
			}
			collection, err := s.GC(cmd.Context(), request)
			if err == nil {
				a.answer(reply{text: view.Collected(collection), data: collection, diagnostics: collection.Remarks, changed: !request.DryRun && collection.Files > 0})
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "say what would go, and remove nothing")
	cmd.Flags().StringVar(&age, "older-than", "", "remove other sessions that have been idle for `AGE`, such as 30d or 12h")
	return a.writes(cmd)
}

func parseAge(text string) (time.Duration, error) {
	age, err := time.ParseDuration(text)
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		age = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || age <= 0 {
		return 0, errors.New("--older-than takes a positive age, such as 30d or 12h")
	}
	return age, nil
}
