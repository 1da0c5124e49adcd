package run

import (
	"cmp"
	"context"
	"io"
	"slices"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/internal/compat"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// A VerifyRequest runs a check.
type VerifyRequest struct {
	state.CheckRequest
	Launch
	ItemIDs []string // with none, the check may join the active item
	NoItem  bool
	Reuse   bool      // do not run a check that is FRESH
	Spec    io.Reader // gives the check, its terms, its item and its timeout
}

// Verify runs a check and records its receipt. If another process is running the check, Verify
// waits, and takes that result if it is for the same bytes. A command that fails is no error.
func Verify(ctx context.Context, s *state.Session, request VerifyRequest) (*Execution, error) {
	if request.Spec != nil {
		if err := request.readSpec(s.Project().Place); err != nil {
			return nil, err
		}
	}
	return request.obtain(ctx, s, s.WriteOf("verify"), func(write store.Write, awaited string) (*Execution, error) {
		v := &verification{checkRun{session: s, request: request}}
		if request.Reuse || awaited != "" {
			if taken, err := v.takeExisting(ctx, write, awaited); taken != nil || err != nil {
				return taken, err
			}
		}
		execution, err := record(ctx, s, write, v)
		if err != nil {
			return nil, err
		}
		v.addVerdict(context.WithoutCancel(ctx), execution)
		return execution, nil
	})
}

// readSpec fills in the request from its spec. A spec states all of a check's terms, so it replaces the known ones.
func (r *VerifyRequest) readSpec(project place.Project) error {
	spec, err := compat.ReadVerify(r.Spec)
	if err != nil {
		return err
	}
	terms := receipt.Terms{OKExits: spec.OKExits, ArtifactsInScope: true}
	for _, artifact := range spec.Artifacts {
		terms.Artifacts = append(terms.Artifacts, project.Abs(artifact.Path))
	}
	r.CheckRequest = state.CheckRequest{Argv: spec.Argv, Cwd: spec.Cwd, Terms: terms, Redefine: true}
	r.ItemIDs = model.Distinct(append(r.ItemIDs, spec.ItemID))
	r.Timeout = cmp.Or(r.Timeout, spec.Timeout())
	return nil
}

// A verification is the job of Verify.
type verification struct{ checkRun }

func (v *verification) prepare(t *store.Transaction) error {
	if err := v.checkRun.prepare(t); err != nil {
		return err
	}
	_, tracks := v.find(t.Document)
	for _, track := range tracks {
		if v.session.Store.IsLive(track.Run) {
			return alreadyRunning{track.Run}
		}
	}
	return nil
}

func (v *verification) noteStart(t *store.Transaction, start *model.RunRef) {
	if v.isNew && !v.judge.Files.Startable(v.command) {
		t.Did("tried " + v.wanted.Text()) // a typo does not become a check
		return
	}
	// A run with hidden variables may have had any, so this run takes its place if it has at least the known ones.
	if check := t.CheckFor(v.wanted.Command); check != nil {
		for _, track := range check.Tracks() {
			lacksOne := slices.ContainsFunc(track.Environment, func(variable string) bool { return !slices.Contains(v.command.Steering, variable) })
			if r := v.judge.Receipts.Of(track); r != nil && (r.Witnessed || r.Captured) && r.HiddenVariables && !lacksOne {
				if !slices.Equal(track.Environment, v.command.Steering) {
					v.takenOver = append(v.takenOver, track.Environment)
				}
				track.Environment = v.command.Steering
				track.Trials = nil // another result under other variables is no flakiness
			}
		}
	}
	v.checkRun.noteStart(t, start)
}

func (v *verification) execute(ctx context.Context) (*receipt.Receipt, receipt.Output, error) {
	r, output := v.runCommand(ctx)
	return r, output, nil
}

// addVerdict judges the check that the execution's event names, if it names one.
func (v *verification) addVerdict(ctx context.Context, execution *Execution) {
	if execution.Event.CheckID == "" {
		return
	}
	check, _ := v.judge.Find(ctx, v.committed, execution.Event.CheckID)
	execution.Check = &check
	execution.Covered = v.covered
	if len(execution.Check.ItemIDs) == 0 {
		execution.Unattached = describeObstacle(v.obstacle, v.activeItem)
	}
}

func describeObstacle(obstacle model.JoinObstacle, activeItem string) string {
	switch obstacle {
	case model.NoActiveItem:
		return "no item is active"
	case model.ActiveItemHasCheck:
		return "the active item " + activeItem + " already has a check"
	case model.WorkIsDelegated:
		return "work is delegated, so the run may be someone else's"
	}
	return ""
}
