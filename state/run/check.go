package run

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/rules"
)

// A checkRun is the job of running a check. Verify, Capture and Witness each add a little to it.
type checkRun struct {
	session *state.Session
	request VerifyRequest
	// variables are those of the run. Nil means this process's.
	variables receipt.Variables
	// typed are the names of the variables that the agent's line has set.
	typed []string
	// overlaps, if set, reports a run that has ended, but not before this one began.
	overlaps func(*model.RunRef) bool

	// These are set by prepare.
	wanted  state.WantedCheck
	where   place.Place
	judge   *judge.Judge
	command receipt.Command
	opening *model.Opening
	isNew   bool
	// failure is the receipt of the failure that a pass would clear, or nil.
	failure *receipt.Receipt
	// gaveWay and wasOfActiveItem describe the check as it was before the run, for takeBack.
	gaveWay, wasOfActiveItem bool
	// A stash from before stashesCountFrom makes no comparison, and neither does comparedStash again.
	stashesCountFrom time.Time
	comparedStash    string

	// stash is set before the command runs, if that is a comparison.
	stash string

	// These are set by noteStart. displaced are the tracks that the run replaces.
	// obstacle is why the check did not join activeItem.
	displaced  []model.Track
	obstacle   model.JoinObstacle
	activeItem string

	// takenOver are the variables of runs that may have had any others too, and whose place this run takes.
	takenOver [][]string
	// onOpeningBytes means that the run began on the files as they were before the agent.
	onOpeningBytes bool

	// These are set by noteResult.
	committed *model.Document
	covered   []string
	// coversWhatLasts means that the pass has taken the place of a check that later chats would owe.
	coversWhatLasts bool
	// foreignFailures are the failures of other chats that the pass has ended.
	foreignFailures []model.RunRef
}

// resolve works out which check is wanted, given a state.
func (c *checkRun) resolve(d *model.Document, where place.Place) (err error) {
	for _, id := range c.request.ItemIDs {
		if _, err := d.Item(id); err != nil {
			return err
		}
	}
	c.where = where
	c.wanted, err = c.request.Resolve(d, where)
	return err
}

// find returns the wanted check, or nil, and its tracks for this process's variables.
// There are several such tracks only after captured runs have overlapped.
func (c *checkRun) find(d *model.Document) (*model.Check, []*model.Track) {
	check := d.CheckFor(c.wanted.Command)
	if check == nil {
		return nil, nil
	}
	c.judge.Backfill(check)
	return check, check.TracksFor(c.judge.Environment(d))
}

func (c *checkRun) prepare(t *store.Transaction) error {
	if err := c.resolve(t.Document, t.Base.Place); err != nil {
		return err
	}
	c.judge = judge.New(c.session, c.where, c.session.Files(c.where, false))
	if c.variables != nil {
		c.judge.Variables = c.variables
	}
	c.judge.Typed = slices.Concat(c.typed, c.takeSteeringOfWork(t.Document))
	c.opening = t.Opening
	known, tracks := c.find(t.Document)
	c.isNew = known == nil
	if known != nil {
		c.gaveWay = known.GaveWay
		c.wasOfActiveItem = slices.Contains(t.ItemsOf(known.ID), t.ActiveItem)
	}

	c.command = c.request.command(c.request.Argv, c.wanted.Cwd)
	c.command.Steering = c.judge.Environment(t.Document)
	c.command.MaskedVariables = c.judge.HasMaskedVariables(t.Document)
	c.stashesCountFrom = t.CreatedAt
	if earlier := t.Comparisons.Find(model.SubjectOf(c.wanted.Command, c.command.Steering)); earlier != nil {
		c.comparedStash = earlier.Stash
	}
	purpose := c.judge.Receipts.Purpose(c.command.Argv, c.command.Cwd)
	if !purpose.ReadsProse() {
		c.command.Prose = c.wanted.Config.Prose
		c.command.SkipsAgentFiles = c.session.Rules.ProjectChecks
	}
	if len(tracks) > 0 {
		c.command.Previous = c.judge.Receipts.Of(tracks[0])
		if tracks[0].LastFailure != "" && tracks[0].CoveredBy == "" && !c.command.Previous.EndsFailure() {
			c.failure = c.session.Store.At(c.where).PeekReceipt(tracks[0].LastFailure)
		}
	}
	if !c.session.Rules.ProjectChecks {
		return nil
	}
	c.prepareFromWork(t.Document)
	c.command.Builds = purpose.Builds()
	for _, other := range t.Tracks() {
		if r := c.judge.Receipts.Of(other); r != nil {
			c.command.Earlier = append(c.command.Earlier, r)
		}
	}
	return nil
}

func (c *checkRun) noteStart(t *store.Transaction, start *model.RunRef) {
	check := t.DefineCheck(c.wanted.Command, c.wanted.Terms)
	c.displaced = check.Begin(c.command.Steering, start, func(other *model.RunRef) bool {
		return c.session.Store.At(c.where).IsLive(other) || c.overlaps != nil && c.overlaps(other)
	})
	c.attach(t, check)
	t.Did("began "+c.wanted.Label(check), t.ItemsOf(check.ID)...)
	t.Event.CheckID = check.ID
}

// attach gives the check to the items that the request names. If it names none, the check may join the active item.
func (c *checkRun) attach(t *store.Transaction, check *model.Check) {
	for _, id := range c.request.ItemIDs {
		t.Items.Find(id).Attach(check)
	}
	if len(c.request.ItemIDs) > 0 || c.request.NoItem {
		return
	}
	c.activeItem = t.ActiveItem
	c.obstacle = t.ObstacleToJoining(c.judge.IsProjectCheck(check))
	if c.obstacle == model.NoObstacle {
		t.Items.Find(t.ActiveItem).Join(check)
	}
}

// runCommand runs the check, and binds its receipt to the files.
func (c *checkRun) runCommand(ctx context.Context) (*receipt.Receipt, receipt.Output) {
	c.onOpeningBytes = isAsOpened(ctx, c.judge.Look, c.opening, c.wanted.Terms)
	r, output := c.judge.Files.Run(ctx, c.command, c.wanted.Terms, c.wanted.Config.Ignore)
	c.judge = judge.New(c.session, c.where, c.judge.Files) // the config may have changed meanwhile
	return r, output
}

// trackOf returns the wanted check, and its track that awaits a run. The track is nil if the check was dropped meanwhile.
func (c *checkRun) trackOf(d *model.Document, receiptID string) (*model.Check, *model.Track) {
	check := d.CheckFor(c.wanted.Command)
	if check == nil {
		return nil, nil
	}
	return check, check.TrackOf(receiptID)
}

func (c *checkRun) noteResult(ctx context.Context, t *store.Transaction, ended ending) {
	j, r := c.judge, ended.receipt
	j.Receipts.Add(ended.ref, r, ended.output)
	c.committed = t.Document
	t.Did(fmt.Sprintf("%s %s", r.Result, c.wanted.Text()))
	check, track := c.trackOf(t.Document, r.ID)
	if track == nil {
		return
	}
	if c.isNew && r.Result == receipt.ExecError && len(check.Others) == 0 {
		t.RemoveCheck(check.ID)
		return
	}
	track = c.takeOverFailures(check, track, ended)
	w := j.Work(ctx, t.Document)
	results := w.Results(ctx)
	known := results[model.SubjectOf(check.Command, track.Environment)]
	for _, environment := range c.takenOver {
		hidden := results[model.SubjectOf(check.Command, environment)]
		w.Settle(ctx, hidden, check.Command)
		known.Fails = known.Fails || hidden.Fails
	}
	check.Record(track, ended.ref, r)
	c.notePreexisting(t.Document, track, ended, trackBehind(w, known))
	// The output may have shown that the command is a project check, which can join an item that has a check already.
	if c.obstacle == model.ActiveItemHasCheck && c.activeItem == t.ActiveItem {
		c.attach(t, check)
	}
	c.settle(ctx, t.Document, check, track, false)
	if j.IsProjectCheck(check) || known.Session != "" {
		w.Enter(ctx, known, check, track, r, c.coversWhatLasts || c.isPlainWholeRun(t.Document, check, track))
	}
	w.NotePresence(r.GitHead, !c.onOpeningBytes, !c.onOpeningBytes)
	t.Did(fmt.Sprintf("%s %s%s%s", r.Result, check.Label(), caveatOf(r), describeCovered(c.covered)), t.ItemsOf(check.ID)...)
	t.Event.CheckID = check.ID
	t.RetireOldChecks(func(command model.Command) bool { return j.ConfigErr != nil || j.Config.RequirementFor(command) != nil })
}

// settle does what a FRESH pass does to the session: it covers other checks, dismisses debugging
// runs, and notes how earlier failures became this pass. For any other run it does nothing.
func (c *checkRun) settle(ctx context.Context, d *model.Document, check *model.Check, track *model.Track, reused bool) {
	facts := c.judge.Facts(ctx, check, track)
	if !facts.IsFresh() || !c.session.Rules.ProjectChecks {
		return
	}
	if len(d.Checks) > 1 || d.IsHandsFree() {
		receipts := c.judge.Receipts
		pass := rules.Pass{Document: d, CheckID: check.ID, Track: track, Receipt: facts.Receipt, Reused: reused}
		pass.Candidate = rules.NewCandidate(receipts, receipts.Purpose(check.Argv, check.Cwd), facts.Terms, track.Environment, facts.Receipt)
		// The writer lock is held, so the other checks are judged by their receipts alone.
		byReceipts := *c.judge
		byReceipts.Files = nil
		evidence := byReceipts.Evidence(ctx, d)
		c.settleInWork(ctx, pass, evidence)
		c.covered = pass.Cover(evidence)
		pass.DismissDebugging(byReceipts.Evidence(ctx, d))
	}
	c.noteTurns(ctx, d, track, facts.Receipt) // last, because the track inherits the failures of those that it covers
}

// caveatOf returns what the history adds to a pass that may prove nothing.
func caveatOf(r *receipt.Receipt) string {
	switch {
	case r.Result != receipt.Pass:
		return ""
	case r.Binding.ChangedCount > 0:
		return ", but files changed during the run"
	case len(r.Doubts) == 0:
		return ""
	case r.Terms.TrustExit:
		return ", trusted though " + r.Doubts[0].Reason
	}
	return ", in doubt: " + r.Doubts[0].Reason
}

func describeCovered(checkIDs []string) string {
	if len(checkIDs) == 0 {
		return ""
	}
	return ", which covers " + model.NameSome(checkIDs, len(checkIDs))
}
