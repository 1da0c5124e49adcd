package state

import (
	"context"
	"slices"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// captureWait is how long a captured run waits for the lock, at its start and its end together.
const captureWait = 2 * time.Second

// A CaptureRequest is a command that an agent has typed into its shell.
type CaptureRequest struct {
	Argv     []string
	Attached *receipt.Attachment
	// ShellStart has a line NAME=value for each variable that the shell began with. It may be empty.
	ShellStart string
}

// A capture is one call of Capture.
type capture struct {
	verification
	attached   *receipt.Attachment
	shellStart string
}

// Capture runs a project check as the shell would have, and records it as Verify would. It creates the
// session if need be. If the attachment has not Started afterwards, the caller must run the command.
func (s *Session) Capture(ctx context.Context, request CaptureRequest) {
	c := &capture{attached: request.Attached, shellStart: request.ShellStart}
	c.session = s
	c.request.Argv = request.Argv
	c.write = store.Write{Operation: "verify", Wait: captureWait}
	if !s.OptedIn() {
		return
	}
	command, err := resolveCommand(&model.Document{}, s.store.Place.Project(), request.Argv, "")
	if err != nil {
		return
	}
	c.wanted.Command = command
	err = place.RefuseLinks(s.store.Place)
	if err == nil {
		err = c.runRecorded(ctx)
	}
	if err != nil {
		c.runUnrecorded(ctx, err)
	}
}

// runRecorded returns an error only if the command has not run.
func (c *capture) runRecorded(ctx context.Context) error {
	s := c.session
	j := s.newJudge(s.store.Place, s.look(s.store.Place, false))
	if j.configErr != nil {
		return j.configErr
	}
	opening := s.openingIfNew(ctx, j)
	askedAt := time.Now()
	t, err := s.beginUnasked(ctx, c.write, opening)
	if err != nil {
		return err
	}
	defer t.End()
	waited := time.Since(askedAt)
	if err := c.resolve(t.Document, t.Base.Place); err != nil {
		return err
	}
	learnSteering(t.Document, c.shellStart)
	known, tracks := c.find(j, t.Document)
	before := checkBefore{isNew: known == nil, gaveWay: known != nil && known.GaveWay}
	if active := t.Items.Find(t.ActiveItem); active != nil && known != nil {
		before.wasOfActiveItem = slices.Contains(active.CheckIDs, known.ID)
	}
	command := c.command(j, t.Document, tracks)
	command.Attached = c.attached
	lease, err := t.StartRun(ctx)
	if err != nil {
		return err
	}
	lease.Wait = max(captureWait-waited, time.Millisecond)
	before.displaced = c.noteStart(j, t, lease)
	if err := commitStart(t, lease); err != nil {
		return err
	}

	c.onOpeningBytes = j.isAsOpened(ctx, t.Opening, c.wanted.terms)
	r, output := j.files.Run(ctx, command, c.wanted.terms, c.wanted.config.Ignore)
	c.recordResult(ctx, s.newJudge(c.where, j.files), lease, r, output, before)
	return nil
}

// checkBefore is what the start of a run changed, in case that has to be taken back.
type checkBefore struct {
	isNew, gaveWay, wasOfActiveItem bool
	displaced                       []model.Track
}

func (c *capture) recordResult(ctx context.Context, j *judge, lease *store.Lease, r *receipt.Receipt, output receipt.Output, before checkBefore) {
	// The command may have put links there.
	err := place.RefuseLinks(c.where)
	if err != nil {
		lease.Release()
	} else {
		_, err = commitResult(ctx, lease, r, output, func(t *store.Transaction, ref *model.RunRef) {
			j.learn(ref, r, output)
			if r.Result == receipt.ExecError || r.Result == receipt.Interrupted && r.CauseCode == receipt.CauseReaderLeft {
				c.takeBack(t, r, before)
			} else {
				c.noteResult(ctx, j, t, ref, false)
			}
		})
	}
	if err != nil && c.attached.Started {
		_ = c.listUnrecorded(lease.Start.ReceiptID, err, r)
	}
}

// takeBack is for a run that says nothing of the project. Only the history keeps it.
func (c *capture) takeBack(t *store.Transaction, r *receipt.Receipt, before checkBefore) {
	t.Did("no result for " + c.wanted.Text() + ": " + r.Cause)
	check, track := c.trackOf(t.Document, r.ID)
	if track == nil {
		return
	}
	check.TakeBack(r.ID, before.displaced)
	switch it := t.Items.Find(c.activeItem); {
	case len(check.Others) > 0 && check.Run.Unfinished():
		// Another run has begun meanwhile, and the check stands for that.
	case before.isNew && check.Run == nil:
		t.RemoveCheck(check.ID)
	case it != nil && !before.isNew && !before.wasOfActiveItem && slices.Contains(it.Joined, check.ID):
		it.Release(check.ID)
		check.GaveWay = before.gaveWay
	default:
		check.GaveWay = before.gaveWay
	}
}
