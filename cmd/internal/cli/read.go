package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state"
)

// assessmentReply exits 0 whatever the verdicts.
func assessmentReply(a *state.Assessment) reply {
	r := reply{status: a.Status, generation: &a.Generation, diagnostics: a.Findings}
	if a.Status == state.StatusInvalid {
		r.exitCode = exitUnmet
	}
	return r
}

func (a *app) newStatus() *cobra.Command {
	var compact, full bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Say what is planned, and which claims still hold",
		Long: `Judge every claim against the files as they are now. It writes nothing and waits for no one.
It exits 0 whatever the verdicts, and 1 if the session is absent, mismatched or damaged.`,
		Example: `  devstate status --compact
  devstate status --json`,
		Args: words(0, 0),
		RunE: a.onSession(func(s *state.Session, _ []string) error {
			postponeCollecting()
			assessment, err := s.Assess(a.command.Context())
			if err != nil {
				return err
			}
			r := assessmentReply(assessment)
			switch {
			case compact && a.wantsJSON():
				fitted := view.CompactResult(a.result(r), assessment.Summary)
				r.data, r.diagnostics = fitted.Data, fitted.Diagnostics
			case compact:
				r.text = view.Compact(assessment, a.style(a.stdout), view.CompactLimit)
			case a.wantsJSON():
				if r.data = assessment; !full {
					assessment.State = nil
				}
			default:
				r.text = view.Status(assessment, a.style(a.stdout), full)
			}
			a.answer(r)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&compact, "compact", false, "for an agent: at most 4,096 bytes")
	cmd.Flags().BoolVar(&full, "full", false, "leave nothing out")
	cmd.MarkFlagsMutuallyExclusive("compact", "full")
	return cmd
}

func (a *app) newCheck() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Exit 0 only if the evidence holds: the gate for scripts",
		Long: `Exit 0 only if some check counts and all that count are FRESH; else list all that is unmet.
Checks that belong only to unfinished or --unverified items do not count. It runs nothing.`,
		Example: `  devstate check && git push`,
		Args:    words(0, 0),
		RunE: a.onSession(func(s *state.Session, _ []string) error {
			assessment, gate, err := s.Check(a.command.Context(), strict)
			if err != nil {
				return err
			}
			r := reply{generation: &assessment.Generation, data: gate, text: view.Gate(gate, a.style(a.stdout))}
			if !gate.Open() {
				r.status, r.exitCode = gateStatus(assessment, gate), exitUnmet
				r.diagnostics = []state.Diagnostic{{Code: "GATE_UNMET", Severity: "ERROR", Summary: strings.TrimSpace(r.text)}}
			}
			a.answer(r)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "also want every item done and none unverified, and read every byte")
	return cmd
}

func gateStatus(a *state.Assessment, g *state.Gate) state.Status {
	if a.Status == state.StatusInvalid || a.Status == state.StatusStale && len(g.Checks) > 0 {
		return a.Status
	}
	return state.StatusFailed
}

func (a *app) newShow() *cobra.Command {
	return &cobra.Command{
		Use:   "show [RECEIPT]",
		Short: "Show a receipt with its output",
		Long:  "Show a receipt with its stored output: the latest by default, or a check's last if given the check's id.",
		Example: `  devstate show
  devstate show r7`,
		Args: words(0, 1),
		RunE: a.onSession(func(s *state.Session, args []string) error {
			run, err := s.Show(strings.Join(args, ""))
			if err == nil {
				a.answer(reply{generation: &run.Generation, data: run, text: view.Run(run, a.style(a.stdout))})
			}
			return err
		}),
	}
}

func (a *app) newLog() *cobra.Command {
	var filter state.HistoryFilter
	cmd := &cobra.Command{
		Use:   "log",
		Short: "List what happened, oldest first",
		Example: `  devstate log -n 10
  devstate log --item make`,
		Args: words(0, 0),
		RunE: a.onSession(func(s *state.Session, _ []string) error {
			if filter.Last < 0 {
				return usageError("--last takes a positive number")
			}
			history, err := s.History(filter)
			if err == nil {
				a.answer(reply{generation: &history.Generation, data: history, text: view.History(history)})
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&filter.ItemID, "item", "", "only what concerns the item `ID`")
	cmd.Flags().StringVar(&filter.CheckID, "check", "", "only what concerns the check `ID`")
	cmd.Flags().IntVarP(&filter.Last, "last", "n", 0, "only the last `N` entries")
	return cmd
}

func (a *app) newSessions() *cobra.Command {
	return &cobra.Command{
		Use:     "sessions",
		Short:   "List the project's sessions, newest first",
		Example: "  devstate sessions",
		Args:    words(0, 0),
		RunE: func(*cobra.Command, []string) error {
			s, err := a.openProject()
			if err != nil {
				return err
			}
			listings := s.Sessions(0)
			a.answer(reply{text: view.Sessions(listings, time.Now(), a.style(a.stdout)), data: struct {
				Sessions []state.Listing `json:"sessions"`
			}{listings}})
			return nil
		},
	}
}

func (a *app) newSchema() *cobra.Command {
	return &cobra.Command{
		Use:       "schema NAME",
		Short:     fmt.Sprintf("Print a JSON Schema: %s", strings.Join(schemas.Names(), ", ")),
		Example:   "  devstate schema spec",
		ValidArgs: schemas.Names(),
		Args:      words(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			source, err := schemas.Source(strings.Join(args, ""))
			if err == nil {
				a.answer(reply{text: string(source), data: struct {
					Schema json.RawMessage `json:"schema"`
				}{source}})
			}
			return err
		},
	}
}
