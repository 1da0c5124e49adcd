package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
)

// A judge gives verdicts on one look at the files.
type judge struct {
	session   *Session
	files     *receipt.Project
	config    config
	configErr error
	// receipts holds what reading each pinned receipt gave.
	receipts map[string]judgedReceipt
	hashes   map[string]string
}

type judgedReceipt struct {
	receipt *receipt.Receipt
	err     error
}

func (s *Session) newJudge(files *receipt.Project) *judge {
	j := &judge{session: s, files: files, receipts: map[string]judgedReceipt{}, hashes: map[string]string{}}
	j.config, j.configErr = s.loadConfig()
	return j
}

// warmJudge looks at the files for a write that needs verdicts, before that takes the lock.
func (s *Session) warmJudge(ctx context.Context, needed func(*judge, *document) []string) (*judge, error) {
	d, _, err := s.load()
	if err != nil {
		return nil, err
	}
	j := s.newJudge(s.files(false))
	for _, id := range needed(j, d) {
		if c := find(d.Checks, id); c != nil {
			j.check(ctx, c)
		}
	}
	return j, nil
}

func (j *judge) receipt(r *run) (*receipt.Receipt, error) {
	known, ok := j.receipts[r.ReceiptID]
	if !ok {
		known.receipt, known.err = j.session.readReceipt(r.ReceiptID, r.SHA256)
		j.receipts[r.ReceiptID] = known
	}
	return known.receipt, known.err
}

func (j *judge) drift(ctx context.Context, r *receipt.Receipt) (receipt.Drift, error) {
	ignore := j.config.ignore
	if j.configErr != nil {
		ignore = r.ProjectIgnore
	}
	drift, err := j.files.Drift(ctx, r, ignore)
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("out of time before the files were compared")
	}
	return drift, err
}

// sameBytes reports whether r, pass or failure, is a whole run on the files as they are.
func (j *judge) sameBytes(ctx context.Context, r *receipt.Receipt, terms receipt.Terms) bool {
	drift, err := j.drift(ctx, r)
	return err == nil && !drift.Changed && r.Binding.Before == r.Binding.After && r.Result != receipt.Interrupted && r.Terms.Equal(terms)
}

// check fills in all but what depends on the plan.
func (j *judge) check(ctx context.Context, c *check) Check {
	out := Check{ID: c.ID, Argv: c.Argv, Cwd: c.Cwd, Terms: c.Terms, ChangedPaths: []string{}, ItemIDs: []string{}}
	if required := j.config.requirement(c.command); required != nil {
		out.Required, out.Terms = true, required.terms
	}
	if c.Run == nil {
		out.Verdict, out.Reason = Pending, "never run"
		return out
	}
	out.ReceiptID, out.StartedAt = &c.Run.ReceiptID, c.Run.StartedAt
	out.Verdict, out.Reason = j.decide(ctx, c.Run, &out)
	if r := out.Receipt; r != nil && r.Binding != nil {
		out.Flaky = slices.Contains(c.Outcomes, outcome{r.Binding.After, true, true})
	}
	return out
}

// decide is the one place that can say FRESH.
func (j *judge) decide(ctx context.Context, last *run, out *Check) (Verdict, string) {
	if out.Running = j.session.live(last); out.Running {
		return Unknown, "still running"
	}
	if last.unfinished() {
		return Unknown, "interrupted, with no result; the command itself may still be running"
	}
	if !last.pinned() {
		if out.Result = &last.Result; last.Result.Failed() {
			return Failed, "it failed, and " + last.Distrusted
		}
		return Unknown, last.Distrusted
	}
	r, err := j.receipt(last)
	if err != nil {
		return Unknown, err.Error()
	}
	out.Receipt, out.Result, out.ExitCode, out.Tests = r, &r.Result, r.ExitCode, r.Tests
	switch {
	case r.Result.Failed():
		return Failed, describeFailure(r)
	case r.Result != receipt.Pass:
		return Unknown, cmp.Or(r.Cause, "it has no result")
	case !r.Terms.Equal(out.Terms):
		return Pending, "its last pass was on other terms"
	case r.Binding != nil && r.Binding.Before != r.Binding.After:
		out.ChangedDuringRun, out.ChangedPaths, out.ChangedCount = true, append(out.ChangedPaths, r.Binding.ChangedPaths...), r.Binding.ChangedCount
		return Stale, "changed during the run: " + nameSome(out.ChangedPaths, out.ChangedCount)
	}
	drift, err := j.drift(ctx, r)
	switch {
	case err != nil:
		return Unknown, err.Error()
	case drift.Changed && len(drift.Paths) == 0:
		return Stale, "files changed since; the cache no longer has their names"
	case drift.Changed:
		out.ChangedPaths, out.ChangedCount = slices.Clone(drift.Paths[:min(len(drift.Paths), receipt.MaxPaths)]), len(drift.Paths)
		return Stale, "changed since: " + nameSome(out.ChangedPaths, out.ChangedCount)
	case r.Binding.Files == 0:
		return Unknown, "its scope holds no file, so the pass is bound to nothing"
	case len(r.Doubts) > 0 && !r.Terms.TrustExit:
		var reasons []string
		for _, doubt := range r.Doubts {
			reasons = append(reasons, doubt.Reason)
		}
		return Unknown, "in doubt: " + strings.Join(reasons, "; and ")
	}
	return Fresh, "passed on these bytes"
}

func describeFailure(r *receipt.Receipt) string {
	text := r.Cause
	if text == "" && r.ExitCode != nil {
		text = fmt.Sprintf("exit %d", *r.ExitCode)
	}
	t := r.Tests
	if t == nil {
		return text
	}
	if t.Passed != nil && t.Failed != nil && *t.Passed+*t.Failed == 0 {
		return text + ", no test ran"
	}
	if t.Failed != nil && *t.Failed > 0 {
		if text += fmt.Sprintf(", %d", *t.Failed); t.Passed != nil {
			text += fmt.Sprintf(" of %d", *t.Failed+*t.Passed)
		}
		text += " failed"
	}
	if len(t.FirstFailures) > 0 {
		text += " (" + nameSome(t.FirstFailures, max(len(t.FirstFailures), *cmp.Or(t.Failed, new(0)))) + ")"
	}
	return text
}

// nameSome lists the first few of count names, and counts the rest.
func nameSome(names []string, count int) string {
	shown, size := 0, 0
	for ; shown < len(names) && shown < 5 && (shown == 0 || size+len(names[shown]) < 160); shown++ {
		size += len(names[shown])
	}
	text := strings.Join(names[:shown], ", ")
	if count > shown {
		text += fmt.Sprintf(" and %d more", count-shown)
	}
	return text
}

// failsNow errs towards true: a failure is set aside only if the files are known to differ.
func (j *judge) failsNow(ctx context.Context, c Check) bool {
	if c.Verdict != Failed || c.Receipt == nil {
		return c.Verdict == Failed
	}
	drift, err := j.drift(ctx, c.Receipt)
	return err != nil || !drift.Changed
}

func (j *judge) file(ctx context.Context, f observedFile, itemID string) File {
	out := File{Path: f.Path, ItemID: itemID}
	out.Verdict, out.Reason = j.decideFile(ctx, f)
	return out
}

func (j *judge) decideFile(ctx context.Context, f observedFile) (Verdict, string) {
	if f.SHA256 == "" {
		return Pending, "not observed yet"
	}
	if f.Run != nil && f.Run.Distrusted != "" {
		return Unknown, f.Run.Distrusted
	}
	if f.Run != nil {
		if _, err := j.receipt(f.Run); err != nil {
			return Unknown, err.Error()
		}
	}
	now, known := j.hashes[f.Path]
	if !known {
		var err error
		if now, err = hashFile(ctx, resolve(j.session.project, f.Path)); isMissing(err) {
			return Stale, "missing"
		} else if err != nil {
			return Unknown, "cannot be read: " + err.Error()
		}
		j.hashes[f.Path] = now
	}
	if now != f.SHA256 {
		return Stale, "changed since it was observed"
	}
	return Fresh, "unchanged"
}
