package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/upkeep"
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
			adopted, err := upkeep.Adopt(a.command.Context(), s, args[0])
			if err != nil {
				return err
			}
			a.answer(ops.Wrote(adopted), view.Adopted(adopted, a.style(a.stdout)), exitOK)
			return nil
		}),
	})
}

// reconciliationData is the data of validate and reconcile, as DEV_STATE 1.1 had it.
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
			found, err := upkeep.Validate(a.command.Context(), s, full)
			if err != nil {
				return err
			}
			data := reconciliationData{Reconciliation: found.Reconciliation, Paths: found.PathsToRecheck, Full: &full}
			a.answer(ops.Assessed(found, data), view.Validated(found, a.style(a.stdout)), unmetIf(len(found.Problems) > 0))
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
			found, err := judge.Read(a.command.Context(), s, judge.Options{})
			if err != nil {
				return err
			}
			data := reconciliationData{Reconciliation: found.Reconciliation, Paths: found.PathsToRecheck}
			if !commit {
				data.CommitRequired = new(len(found.Findings) > 0)
				a.answer(ops.Assessed(found.Assessment, data), view.Mismatches(found.Assessment), unmetIf(found.Status == fault.StatusInvalid))
				return nil
			}
			outcome, err := upkeep.Reconcile(a.command.Context(), s, found.Assessment)
			if err != nil {
				return err
			}
			data.Generation = outcome.Generation
			result := ops.Result{Generation: &outcome.Generation, Changed: outcome.Changed, Diagnostics: found.Findings, Data: data}
			a.answer(result, view.Outcome(outcome), exitOK)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&commit, "commit", false, "note it in the history; no verdict changes")
	return a.writes(cmd)
}

type recoveryData struct {
	Generation int      `json:"generation"`
	Lost       []string `json:"lost"`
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
			recovery, err := upkeep.Recover(a.command.Context(), s, currentSHA256)
			if err != nil {
				return err
			}
			result := ops.Wrote(&recovery.Outcome)
			result.Data = recoveryData{Generation: recovery.Generation, Lost: recovery.Lost}
			for _, lost := range recovery.Lost {
				result.Diagnostics = append(result.Diagnostics, fault.Warning(fault.Lost, "lost: %s", lost))
			}
			a.answer(result, view.Recovered(recovery), exitOK)
			return nil
		}),
	}
	cmd.Flags().StringVar(&currentSHA256, "current-invalid-sha256", "", "refuse unless current.json has this `HASH`, as DEV_STATE 1.1 asked")
	return a.writes(cmd)
}

func (a *app) newGC() *cobra.Command {
	var request upkeep.GCRequest
	var age string
	cmd := &cobra.Command{
		Use:   "gc [SESSION...]",
		Short: "Prune old logs, leftovers and cache; remove sessions when asked",
		Long: `Prune every session's superseded logs, the leftovers of killed commands, and unused cache. No
verdict changes. Sessions are removed only if they are named, or idle for longer than --older-than.`,
		Example: `  devstate gc --dry-run
  devstate gc --older-than 30d
  devstate gc 0199a1b2`,
		RunE: a.onProject(func(w ops.Workplace, args []string) (err error) {
			request.Sessions = args
			if a.given("older-than") != nil {
				request.OlderThan, err = parseAge(age)
				if err != nil {
					return err
				}
			}
			collection, err := upkeep.GC(a.command.Context(), w.Project, w.Session, request)
			if err != nil {
				return err
			}
			result := ops.Result{Changed: !request.DryRun && collection.Files > 0, Diagnostics: collection.Remarks, Data: collection}
			a.answer(result, view.Collected(collection), exitOK)
			return nil
		}),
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
