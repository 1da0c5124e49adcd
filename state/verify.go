package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/internal/compat"
	"example.com/devstate.git/state/internal/model"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
)

// A VerifyRequest runs a check.
type VerifyRequest struct {
	CheckRequest
	Launch
	ItemIDs []string // none means the active item, if that is without a check
	NoItem  bool
	Reuse   bool      // do not run a check that is FRESH
	Spec    io.Reader // gives the check, its terms, its item and its timeout
}

// A verification is one call of Verify.
type verification struct {
	session *Session
	request VerifyRequest
	write   store.Write

	// These are set once the request has been resolved against a state.
	wanted wantedCheck
	where  place.Place
	// unattached says why the check joined no item.
	unattached string
}

// Verify runs a check and records its receipt. If another process is running it, Verify
// waits, and takes that result if it is for the same bytes. A command that fails is no error.
func (s *Session) Verify(ctx context.Context, request VerifyRequest) (_ *Execution, err error) {
	defer asRefusal(&err)
	if request.Spec != nil {
		request, err = s.withSpec(request)
		if err != nil {
			return nil, err
		}
	}
	v := &verification{session: s, request: request, write: s.writeOf("verify")}
	awaited := ""
	for {
		if request.Reuse || awaited != "" {
			taken, err := v.takeExisting(ctx, awaited)
			if taken != nil || err != nil {
				return taken, err
			}
		}
		execution, err := v.run(ctx)
		other, mustWait := errors.AsType[alreadyRunning](err)
		if !mustWait {
			return execution, err
		}
		if err := request.await(ctx, s.store, other); err != nil {
			return nil, err
		}
		awaited = other.run.ReceiptID
		v.write.ExpectedGeneration = nil // the other run has raised it
	}
}

// withSpec returns the request that a spec stands for. A spec states all of its terms, so it
// replaces those that the check had.
func (s *Session) withSpec(request VerifyRequest) (VerifyRequest, error) {
	spec, err := compat.ReadVerify(request.Spec)
	if err != nil {
		return request, err
	}
	terms := receipt.Terms{OKExits: spec.OKExits, ArtifactsInScope: true}
	project := s.locate()
	for _, artifact := range spec.Artifacts {
		terms.Artifacts = append(terms.Artifacts, project.Abs(artifact.Path))
	}
	request.CheckRequest = CheckRequest{Argv: spec.Argv, Cwd: spec.Cwd, Terms: terms, Redefine: true}
	request.ItemIDs = model.Distinct(append(request.ItemIDs, spec.ItemID))
	request.Timeout = cmp.Or(request.Timeout, spec.Timeout())
	return request, nil
}

func (v *verification) resolve(d *model.Document, where place.Place) (err error) {
	for _, id := range v.request.ItemIDs {
		if _, err := d.Item(id); err != nil {
			return err
		}
	}
	v.where = where
	v.wanted, err = v.request.resolve(d, where)
	return err
}

// run commits the start, runs the command, and commits the result.
func (v *verification) run(ctx context.Context) (*Execution, error) {
	t, err := v.session.store.Begin(ctx, v.write)
	if err != nil {
		return nil, err
	}
	defer t.End()
	if err := v.resolve(t.Document, t.Base.Place); err != nil {
		return nil, err
	}
	known := t.CheckFor(v.wanted.Command)
	if known != nil && v.session.store.IsLive(known.Run) {
		return nil, alreadyRunning{known.Run}
	}
	lease, err := t.StartRun(ctx)
	if err != nil {
		return nil, err
	}
	files := v.session.look(v.where, false)
	command := v.request.command(v.request.Argv, v.wanted.Cwd)
	if known != nil || files.Startable(command) {
		v.noteStart(t, lease)
	} else {
		t.Did("tried " + v.wanted.Text()) // a typo does not become a check
	}
	if err := commitStart(t, lease); err != nil {
		return nil, err
	}

	r, output := files.Run(ctx, command, v.wanted.terms, v.wanted.config.Ignore)
	var final *model.Document
	execution, err := commitResult(ctx, lease, r, output, func(t *store.Transaction, ref *model.RunRef) {
		v.noteResult(t, ref, r, known == nil)
		final = t.Document
	})
	if err != nil {
		return nil, err
	}
	v.addVerdict(context.WithoutCancel(ctx), execution, v.session.newJudge(v.where, files), final)
	return execution, nil
}

func (v *verification) noteStart(t *store.Transaction, lease *store.Lease) {
	check := t.DefineCheck(v.wanted.Command, v.wanted.terms)
	check.Run = &lease.Start
	v.attach(t, check)
	t.Did("began "+v.wanted.label(check), t.ItemsOf(check.ID)...)
	t.Event.CheckID = check.ID
}

func (v *verification) noteResult(t *store.Transaction, ref *model.RunRef, r *receipt.Receipt, isNew bool) {
	t.Did(fmt.Sprintf("%s %s", r.Result, v.wanted.Text()))
	check := t.CheckFor(v.wanted.Command)
	switch {
	case check == nil || check.Run == nil || check.Run.ReceiptID != r.ID:
		// The check was dropped while it ran.
	case isNew && r.Result == receipt.ExecError:
		t.RemoveCheck(check.ID)
	default:
		check.Record(ref, r)
		t.Did(fmt.Sprintf("%s %s%s", r.Result, check.Label(), caveatOf(r)), t.ItemsOf(check.ID)...)
		t.Event.CheckID = check.ID
	}
}

// attach gives the check to the items that the request names or, without any, to the active one.
func (v *verification) attach(t *store.Transaction, check *model.Check) {
	for _, id := range v.request.ItemIDs {
		t.Items.Find(id).Attach(check)
	}
	if len(v.request.ItemIDs) > 0 || v.request.NoItem {
		return
	}
	obstacle := t.ObstacleToJoining()
	if obstacle == model.NoObstacle {
		t.Items.Find(t.ActiveItem).Attach(check)
	}
	v.unattached = describeObstacle(obstacle, t.ActiveItem)
}

// addVerdict judges the check that the execution's event names, if it names one.
func (v *verification) addVerdict(ctx context.Context, execution *Execution, j *judge, d *model.Document) {
	if execution.Event.CheckID == "" {
		return
	}
	check := j.check(ctx, d, execution.Event.CheckID)
	execution.Check = &check
	if len(check.ItemIDs) == 0 {
		check.ItemIDs = nil // programs know this as null in the JSON of verify
		execution.Unattached = v.unattached
	}
}
