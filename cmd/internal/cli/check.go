package cli

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/review"
)

func (a *app) newCheck() *cobra.Command {
	var request judge.GateRequest
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Exit 0 only if the checks are FRESH: the gate for scripts",
		Long: `Exit 0 only if some check counts and all that count are FRESH; else list all that is unmet.
A partial run for an unfinished item counts only once it has failed. It runs nothing, but prints the
rerun command: one shell line that runs every unmet check again. --json has it as data.renew.

With --attestation it needs no session, and judges what devstate attest has printed.`,
		Example: `  devstate check && git push
  devstate check --attestation ../attestation.json --policy origin/main`,
		Args: words(0, 0),
		RunE: a.onProject(func(w ops.Workplace, _ []string) error {
			if a.given("policy") != nil && request.Policy == "" {
				return fault.Misuse("--policy is empty; is a shell variable unset?")
			}
			if a.given("attestation") != nil {
				return a.checkAttestation(w, request)
			}
			return a.checkSession(w, request)
		}),
	}
	cmd.Flags().BoolVar(&request.Strict, "strict", false, "also want every item done and none unverified, and read every byte")
	cmd.Flags().StringVar(&request.Policy, "policy", "", "take the project's config from the commit `REF`")
	cmd.Flags().String("attestation", "", "judge the statement in `FILE`, or - for stdin, against HEAD")
	return cmd
}

func (a *app) checkSession(w ops.Workplace, request judge.GateRequest) error {
	s, err := w.CertainSession()
	if err != nil {
		return err
	}
	checked, err := judge.CheckGate(a.command.Context(), a.stored(s), request)
	if err != nil {
		return err
	}
	style := a.style(a.stdout)
	result := ops.Checked(checked, view.ClosedGate(checked.Gate, style), style.RenewalLine(checked.Gate.Renewal))
	a.answer(result, view.Checked(checked, style), unmetIf(!checked.Gate.Open()))
	return nil
}

func (a *app) checkAttestation(w ops.Workplace, request judge.GateRequest) error {
	statement, err := a.input("attestation")
	if err != nil {
		return err
	}
	judged, err := review.CheckAttestation(a.command.Context(), w.Project, statement, request)
	if err != nil {
		return err
	}
	result := ops.Result{Diagnostics: judged.Problems, Data: judged}
	if len(judged.Problems) > 0 {
		result.Status = fault.StatusFailed
	}
	a.answer(result, view.Attestation(judged), unmetIf(len(judged.Problems) > 0))
	return nil
}

func (a *app) newAttest() *cobra.Command {
	return &cobra.Command{
		Use:   "attest",
		Short: "Print a statement that the checks passed on HEAD's tree",
		Long: `Print an in-toto Statement with the checks that passed, their options, counts and remarks, and the
overrides. It exits 1 unless check passes and the tested files are HEAD's. It is your word, and
no proof. Save it outside the project or in DEV_STATE/, since a new file makes the passes STALE.`,
		Example: `  devstate attest > DEV_STATE/attestation.json`,
		Args:    words(0, 0),
		RunE: a.onStoredSession(func(s *state.Session, _ []string) error {
			statement, err := review.Attest(a.command.Context(), s)
			if err != nil {
				return a.blameOwnOutput(s, err)
			}
			a.answer(ops.Result{Data: json.RawMessage(statement)}, string(statement), exitOK)
			return nil
		}),
	}
}

// blameOwnOutput rewords the refusal of "attest > FILE" if FILE itself made the evidence STALE. The shell
// creates the file before attest starts, so running the checks again would not help.
func (a *app) blameOwnOutput(s *state.Session, refusal error) error {
	gate := judge.GateOf(refusal)
	output, err := a.stdout.Stat()
	if gate == nil || err != nil {
		return refusal
	}
	for _, check := range gate.Checks {
		for _, path := range check.ChangedPaths {
			if changed, err := os.Stat(filepath.Join(s.Project().Dir(), path)); err == nil && os.SameFile(changed, output) {
				return fault.New(fault.Unmet, fault.GateUnmet,
					"cannot attest, since its own output file %s makes the evidence STALE; remove that, and save it outside the project or in DEV_STATE/", path)
			}
		}
	}
	return refusal
}
