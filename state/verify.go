package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"example.com/devstate.git/receipt"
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

type verifySpec struct {
	ItemID    string         `json:"item_id"`
	Argv      []string       `json:"argv"`
	Cwd       string         `json:"cwd"`
	OKExits   []int          `json:"success_exit_codes"`
	Timeout   float64        `json:"timeout_seconds"`
	Artifacts []artifactSpec `json:"required_artifacts"`
}

// A verification is one call of Verify.
type verification struct {
	*Session
	request VerifyRequest
	files   *receipt.Project
	plan    checkPlan
	// unattached says why the check joined no item.
	unattached string
}

// Verify runs a check and records its receipt. If another process is running it, Verify
// waits, and takes that result if it is for the same bytes. A command that fails is no error.
func (s *Session) Verify(ctx context.Context, request VerifyRequest) (*Execution, error) {
	v := &verification{Session: s, request: request}
	if request.Spec != nil {
		if err := v.readSpec(); err != nil {
			return nil, err
		}
	}
	expected := s.address.ExpectedGeneration
	for awaited := ""; ; expected = nil {
		if request.Reuse || awaited != "" {
			if taken, err := v.takeExisting(ctx, expected, awaited); taken != nil || err != nil {
				return taken, err
			}
		}
		execution, running, err := v.run(ctx, expected)
		if running == nil {
			return execution, err
		}
		if err := v.request.await(ctx, s, running); err != nil {
			return nil, err
		}
		awaited = running.ReceiptID
	}
}

// readSpec redefines, since a spec states all its terms.
func (v *verification) readSpec() error {
	spec := verifySpec{Cwd: ".", Timeout: 600}
	if err := readSpec("verify", v.request.Spec, &spec); err != nil {
		return err
	}
	if _, _, err := v.load(); err != nil { // with --root, that finds the project
		return err
	}
	v.request.CheckRequest = CheckRequest{
		Argv: spec.Argv, Cwd: spec.Cwd, Redefine: true, Terms: receipt.Terms{OKExits: spec.OKExits, ArtifactsInScope: true},
	}
	for _, artifact := range spec.Artifacts {
		v.request.Terms.Artifacts = append(v.request.Terms.Artifacts, resolve(v.project, artifact.Path))
	}
	v.request.ItemIDs = distinct(append(v.request.ItemIDs, spec.ItemID))
	v.request.Timeout = cmp.Or(v.request.Timeout, max(time.Duration(spec.Timeout*float64(time.Second)), 1))
	return nil
}

func (v *verification) settle(d *document) (err error) {
	for _, id := range v.request.ItemIDs {
		if _, err := d.item(id); err != nil {
			return err
		}
	}
	v.plan, err = v.planCheck(d, v.request.CheckRequest)
	return err
}

func (v *verification) attach(t *transaction, c *check) {
	ids := v.request.ItemIDs
	if len(ids) == 0 && !v.request.NoItem {
		var id string
		if id, v.unattached = t.itemForRun(); id != "" {
			ids = []string{id}
		}
	}
	for _, id := range ids {
		find(t.Items, id).attach(c)
	}
	t.event.CheckID, t.event.ItemIDs = c.ID, t.itemsOf(c.ID)
}

// run returns the live run of another process instead, if there is one.
func (v *verification) run(ctx context.Context, expected *int) (execution *Execution, running *run, err error) {
	live := liveRun{session: v.Session}
	var checkID string
	var isNew bool
	_, err = v.writeWithin(ctx, lockWait, expected, "verify", func(t *transaction) error {
		if err := v.settle(t.document); err != nil {
			return err
		}
		known := t.checkFor(v.plan.command)
		if isNew = known == nil; !isNew && v.live(known.Run) {
			running = known.Run
			return errNoStart
		}
		started, err := live.begin(ctx, t)
		if err != nil {
			return err
		}
		v.files = v.Session.files(false)
		if isNew && !v.files.Startable(v.request.command(v.request.Argv, v.plan.Cwd)) {
			t.did("tried " + v.plan.text())
			return nil
		}
		c := t.declare(v.plan)
		c.Run, checkID = started, c.ID
		t.did("began " + c.label() + v.plan.redefinition())
		v.attach(t, c)
		return nil
	})
	if err != nil {
		live.abandon()
		return nil, running, err
	}

	r, output := v.files.Run(ctx, v.request.command(v.request.Argv, v.plan.Cwd), v.plan.terms, v.plan.ignore)
	execution = &Execution{Source: Ran, Receipt: r, Output: output}
	var final *document
	outcome, err := live.finish(ctx, "verify", r, output, func(t *transaction, pin *run) {
		final = t.document
		t.did(fmt.Sprintf("%s %s", r.Result, v.plan.text()))
		c := find(t.Checks, checkID)
		switch {
		case c == nil || c.Run == nil || c.Run.ReceiptID != r.ID: // dropped while it ran
			checkID = ""
		case isNew && r.Result == receipt.ExecError:
			t.forget(c)
			checkID = ""
		default:
			c.record(pin, r)
			t.did(fmt.Sprintf("%s %s%s", r.Result, c.label(), doubtOf(r)), t.itemsOf(c.ID)...)
			t.event.CheckID = c.ID
		}
	})
	if err != nil {
		return nil, nil, err
	}
	return v.conclude(context.WithoutCancel(ctx), execution, outcome, final, checkID), nil, nil
}

func doubtOf(r *receipt.Receipt) string {
	switch {
	case r.Result != receipt.Pass:
	case r.Binding.ChangedCount > 0:
		return ", but files changed during the run"
	case len(r.Doubts) > 0 && r.Terms.TrustExit:
		return ", trusted though " + r.Doubts[0].Reason
	case len(r.Doubts) > 0:
		return ", in doubt: " + r.Doubts[0].Reason
	}
	return ""
}

// conclude judges the check on the look at the files that this call has already taken.
func (v *verification) conclude(ctx context.Context, execution *Execution, outcome *Outcome, d *document, checkID string) *Execution {
	execution.Outcome = *outcome
	if c := find(d.Checks, checkID); c != nil {
		judged := v.newJudge(v.files).check(ctx, c)
		if judged.ItemIDs = d.itemsOf(c.ID); len(judged.ItemIDs) == 0 {
			execution.Unattached = v.unattached
		}
		execution.Check = &judged
	}
	return execution
}

// takeExisting returns the check's last result, if that serves as well as a new run.
func (v *verification) takeExisting(ctx context.Context, expected *int, awaited string) (*Execution, error) {
	d, _, err := v.load()
	if err == nil {
		err = v.settle(d)
	}
	if err != nil {
		return nil, err
	}
	c := d.checkFor(v.plan.command)
	if c == nil || v.plan.redefines || !c.Run.pinned() {
		return nil, nil
	}
	v.files = v.Session.files(false)
	j := v.newJudge(v.files)
	judged := j.check(ctx, c)
	r := judged.Receipt
	execution := &Execution{Source: Reused, Receipt: r}
	switch {
	case awaited != "" && r != nil && receiptNumber(r.ID) >= receiptNumber(awaited) && j.sameBytes(ctx, r, c.Terms):
		execution.Source = Joined
		execution.Output, _ = v.readOutput(r)
	case !v.request.Reuse || judged.Verdict != Fresh:
		return nil, nil
	}
	outcome, err := v.writeWithin(ctx, lockWait, expected, "verify", func(t *transaction) error {
		if err := v.settle(t.document); err != nil {
			return err
		}
		if d, c = t.document, t.checkFor(v.plan.command); c == nil || v.plan.redefines || c.Run == nil || c.Run.ReceiptID != r.ID {
			return errNoStart
		}
		t.did(fmt.Sprintf("took the result %s of %s", r.ID, c.label()))
		v.attach(t, c)
		return nil
	})
	if errors.Is(err, errNoStart) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	v.files.SaveCache()
	return v.conclude(ctx, execution, outcome, d, c.ID), nil
}

// forget removes a check that a typo created.
func (d *document) forget(c *check) {
	for i := range d.Items {
		d.Items[i].CheckIDs = without(d.Items[i].CheckIDs, c.ID)
	}
	d.Checks = remove(d.Checks, c.ID)
}

// keptOutcomes bounds how far back a check can be found flaky.
const keptOutcomes = 8

func (c *check) record(pin *run, r *receipt.Receipt) {
	c.Run = pin
	passed, failed := r.Result == receipt.Pass, r.Result == receipt.Fail
	if b := r.Binding; b.After == "" || b.Before != b.After || !passed && !failed || !r.Terms.Equal(c.Terms) {
		return
	}
	now := outcome{Fingerprint: r.Binding.After, Passed: passed, Failed: failed}
	if i := slices.IndexFunc(c.Outcomes, func(o outcome) bool { return o.Fingerprint == now.Fingerprint }); i >= 0 {
		now.Passed, now.Failed = passed || c.Outcomes[i].Passed, failed || c.Outcomes[i].Failed
		c.Outcomes = slices.Delete(c.Outcomes, i, i+1)
	}
	c.Outcomes = append(c.Outcomes[max(0, len(c.Outcomes)+1-keptOutcomes):], now)
}
