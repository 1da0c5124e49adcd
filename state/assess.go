package state

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Assess judges every claim against the files as they are now. What it cannot judge before
// ctx ends is UNKNOWN.
func (s *Session) Assess(ctx context.Context) (*Assessment, error) { return s.assess(ctx, false) }

func (s *Session) assess(ctx context.Context, readAll bool) (*Assessment, error) {
	d, data, err := s.load()
	if err != nil {
		return nil, err
	}
	files := s.files(readAll)
	for tries := 1; ; tries++ {
		j := s.newJudge(files)
		a := j.assess(ctx, d)
		a.State = data
		// A run that has just ended looks interrupted, and a receipt that gc took looks lost,
		// to one who loaded the state a moment earlier.
		if tries == maxReloads || a.Status != StatusInvalid && !a.showsInterruption() {
			return a, nil
		}
		newer, newerData, err := s.load()
		if err != nil || newer.Revision == d.Revision {
			return a, err
		}
		d, data = newer, newerData
		files = s.files(readAll) // a pass that is newer than the look must not be judged by it
	}
}

const maxReloads = 4

func (a *Assessment) showsInterruption() bool {
	return slices.ContainsFunc(a.Checks, func(c Check) bool { return c.ReceiptID != nil && c.Result == nil && !c.Running }) ||
		slices.ContainsFunc(a.Effects, func(e Effect) bool { return e.Result == "" && !e.Running })
}

func (j *judge) assess(ctx context.Context, d *document) *Assessment {
	a := &Assessment{
		SessionID: d.SessionID, Generation: d.Generation, At: time.Now(), Goal: d.Goal, Origin: d.Origin,
		Notes: orEmpty(d.Notes), Questions: orEmpty(d.Questions), Files: []File{}, Effects: []Effect{},
	}
	a.Subagents = j.session.subagents(a.At)
	// Whether a run lives is probed before any slow look at the files, close to the load.
	for _, e := range d.Effects {
		a.Effects = append(a.Effects, Effect{e.Key, e.Argv, e.Run.ReceiptID, e.Run.Result, j.session.live(e.Run), e.Run.StartedAt})
		if e.Run.pinned() {
			_, _ = j.receipt(e.Run)
		}
	}
	a.Checks = j.checks(ctx, d)
	for _, f := range d.Authorities {
		a.Files = append(a.Files, j.file(ctx, f, ""))
	}
	j.items(ctx, d, a)
	for _, id := range slices.Sorted(maps.Keys(j.receipts)) {
		if err := j.receipts[id].err; err != nil {
			a.Problems = append(a.Problems, fault(receiptFaultCode(err), "%v", err))
		}
	}
	if j.configErr != nil {
		a.Problems = append(a.Problems, warning("CONFIG_INVALID", "%v", j.configErr))
	}
	j.session.summarize(d, a)
	return a
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// checks includes the required ones that the session has never run.
func (j *judge) checks(ctx context.Context, d *document) []Check {
	itemsOf := map[string][]string{}
	for _, it := range d.Items {
		for _, id := range it.CheckIDs {
			itemsOf[id] = append(itemsOf[id], it.ID)
		}
	}
	hasDuties := len(itemsOf) > 0 || len(j.config.required) > 0
	checks := []Check{}
	for _, c := range slices.Concat(d.Checks, j.neverRun(d)) {
		judged := j.check(ctx, &c)
		judged.ItemIDs = orEmpty(itemsOf[c.ID])
		judged.Counts = !hasDuties || judged.Required || len(judged.ItemIDs) > 0 || j.failsNow(ctx, judged)
		checks = append(checks, judged)
	}
	return checks
}

func (j *judge) neverRun(d *document) []check {
	var checks []check
	for i, required := range j.config.required {
		if d.checkFor(required.command) == nil {
			checks = append(checks, check{ID: fmt.Sprintf("required-%d", i+1), command: required.command})
		}
	}
	return checks
}

func (j *judge) items(ctx context.Context, d *document, a *Assessment) {
	itemAt, checkAt := positions(d.Items), positions(d.Checks)
	order := Verdicts()
	a.Items = make([]Item, len(d.Items))
	for i, it := range d.Items {
		out := Item{
			ID: it.ID, Summary: it.Summary, Progress: it.Progress, EffectiveBasis: it.Basis, Evidence: NoEvidence,
			CheckIDs: orEmpty(it.CheckIDs), After: orEmpty(it.After), DelegatedTo: it.DelegatedTo, StartedAt: it.StartedAt,
			Unverified: it.Unverified, DroppedChecks: it.Dropped,
		}
		for _, id := range it.CheckIDs {
			verdict := a.Checks[checkAt[id]].Verdict
			if out.Evidence == NoEvidence || slices.Index(order, verdict) < slices.Index(order, out.Evidence) {
				out.Evidence = verdict
			}
		}
		filesHold := true
		for _, f := range it.Files {
			judged := j.file(ctx, f, it.ID)
			a.Files, filesHold = append(a.Files, judged), filesHold && judged.Verdict == Fresh
		}
		switch {
		case out.Evidence == Fresh:
			out.EffectiveBasis = MachineVerified
		case out.Evidence != NoEvidence || !filesHold:
			out.EffectiveBasis = Unverified
		case len(it.Files) > 0:
			out.EffectiveBasis = MachineObserved
		}
		a.Items[i] = out
	}
	for _, id := range d.ready() {
		a.Items[itemAt[id]].Ready = true
	}
}
