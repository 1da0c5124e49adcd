package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/internal/compat"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// A VerifyRequest runs a check.
type VerifyRequest struct {
	CheckRequest
	Launch
	ItemIDs []string // none means the active item, if this is a project check or its first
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
	// obstacle is why the check did not join activeItem when it began.
	obstacle   model.JoinObstacle
	activeItem string
	covered    []string
	// onOpeningBytes means that the run began on the files as they were before the agent.
	onOpeningBytes bool
}

// Verify runs a check and records its receipt. If another process is running it, Verify
// waits, and takes that result if it is for the same bytes. A command that fails is no error.
func (s *Session) Verify(ctx context.Context, request VerifyRequest) (_ *Execution, err error) {
	if request.Spec != nil {
		request, err = s.withSpec(request)
		if err != nil {
			return nil, err
		}
	}
	v := &verification{session: s, request: request, write: s.writeOf("verify")}
	hadInput := request.hasInput()
	execution, err := v.obtainResult(ctx)
	request.remarkOnInput(execution, hadInput)
	return execution, err
}

func (v *verification) obtainResult(ctx context.Context) (*Execution, error) {
	awaited := ""
	for {
		if v.request.Reuse || awaited != "" {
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
		if err := v.request.await(ctx, v.session.store, other); err != nil {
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
	j := v.session.newJudge(v.where, v.session.look(v.where, false))
	known, tracks := v.find(j, t.Document)
	for _, track := range tracks {
		if v.session.store.IsLive(track.Run) {
			return nil, alreadyRunning{track.Run}
		}
	}
	lease, err := t.StartRun(ctx)
	if err != nil {
		return nil, err
	}
	command := v.command(j, t.Document, tracks)
	if known != nil || j.files.Startable(command) {
		v.noteStart(j, t, lease)
	} else {
		t.Did("tried " + v.wanted.Text()) // a typo does not become a check
	}
	if err := commitStart(t, lease); err != nil {
		return nil, err
	}

	v.onOpeningBytes = j.isAsOpened(ctx, t.Opening, v.wanted.terms)
	r, output := j.files.Run(ctx, command, v.wanted.terms, v.wanted.config.Ignore)
	ctx = context.WithoutCancel(ctx)
	j = v.session.newJudge(v.where, j.files) // the config may have changed meanwhile
	var final *model.Document
	execution, err := commitResult(ctx, lease, r, output, func(t *store.Transaction, ref *model.RunRef) {
		j.learn(ref, r, output)
		v.noteResult(ctx, j, t, ref, known == nil)
		final = t.Document
	})
	if err != nil {
		return nil, err
	}
	v.addVerdict(ctx, execution, j, final)
	return execution, nil
}

// find returns the wanted check, or nil, and its tracks for this process's variables. There are
// several only after captured runs have overlapped.
func (v *verification) find(j *judge, d *model.Document) (*model.Check, []*model.Track) {
	check := d.CheckFor(v.wanted.Command)
	if check == nil {
		return nil, nil
	}
	j.complete(check)
	return check, check.TracksFor(j.environment(d.Steering))
}

func (v *verification) command(j *judge, d *model.Document, tracks []*model.Track) receipt.Command {
	command := v.request.command(v.request.Argv, v.wanted.Cwd)
	command.Steering = steeredBy(d.Steering)
	purpose := j.purpose(command.Argv, command.Cwd)
	command.Builds = purpose.Builds() && v.where.Native()
	if len(tracks) > 0 {
		command.Previous = j.receiptOf(tracks[0])
	}
	for _, other := range d.Tracks() {
		if r := j.receiptOf(other); r != nil && v.where.Native() {
			command.Earlier = append(command.Earlier, r)
		}
	}
	if !purpose.ReadsProse() {
		command.Prose = v.wanted.config.Prose
	}
	return command
}

func (v *verification) noteStart(j *judge, t *store.Transaction, lease *store.Lease) (displaced []model.Track) {
	check := t.DefineCheck(v.wanted.Command, v.wanted.terms)
	displaced = check.Begin(j.environment(t.Steering), &lease.Start, j.store.IsLive)
	v.attach(j, t, check)
	t.Did("began "+v.wanted.label(check), t.ItemsOf(check.ID)...)
	t.Event.CheckID = check.ID
	return displaced
}

// trackOf returns the check, and the track that awaits a run. That is nil if the check was dropped meanwhile.
func (v *verification) trackOf(d *model.Document, receiptID string) (*model.Check, *model.Track) {
	check := d.CheckFor(v.wanted.Command)
	if check == nil {
		return nil, nil
	}
	return check, check.TrackOf(receiptID)
}

func (v *verification) noteResult(ctx context.Context, j *judge, t *store.Transaction, ref *model.RunRef, isNew bool) {
	r, _ := j.receipt(ref)
	t.Did(fmt.Sprintf("%s %s", r.Result, v.wanted.Text()))
	check, track := v.trackOf(t.Document, r.ID)
	switch {
	case track == nil:
		// The check was dropped while it ran.
	case isNew && r.Result == receipt.ExecError && len(check.Others) == 0:
		t.RemoveCheck(check.ID)
	default:
		check.Record(track, ref, r)
		j.notePreexisting(t.Document, track, v.onOpeningBytes)
		// Only now may its output have shown it to be a project check.
		if v.obstacle == model.ActiveItemHasCheck && v.activeItem == t.ActiveItem {
			v.attach(j, t, check)
		}
		v.covered = settlement{judge: j, document: t.Document, check: check, track: track}.settle(ctx)
		t.Did(fmt.Sprintf("%s %s%s%s", r.Result, check.Label(), caveatOf(r), describeCovered(v.covered)), t.ItemsOf(check.ID)...)
		t.Event.CheckID = check.ID
		t.RetireOldChecks(func(command model.Command) bool { return j.configErr != nil || j.config.RequirementFor(command) != nil })
	}
}

// attach gives the check to the items that the request names or, without any, to the active one.
func (v *verification) attach(j *judge, t *store.Transaction, check *model.Check) {
	for _, id := range v.request.ItemIDs {
		t.Items.Find(id).Attach(check)
	}
	if len(v.request.ItemIDs) > 0 || v.request.NoItem {
		return
	}
	v.activeItem = t.ActiveItem
	v.obstacle = t.ObstacleToJoining(j.isProjectCheck(check))
	if v.obstacle == model.NoObstacle {
		t.Items.Find(t.ActiveItem).Join(check)
	}
}

// addVerdict judges the check that the execution's event names, if it names one.
func (v *verification) addVerdict(ctx context.Context, execution *Execution, j *judge, d *model.Document) {
	if execution.Event.CheckID == "" {
		return
	}
	check := j.check(ctx, d, execution.Event.CheckID)
	execution.Check = &check
	execution.Covered = v.covered
	if len(check.ItemIDs) == 0 {
		check.ItemIDs = nil // programs know this as null in the JSON of verify
		execution.Unattached = describeObstacle(v.obstacle, v.activeItem)
	}
}
