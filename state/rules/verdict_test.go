package rules

import (
	"testing"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
)

// passed are the facts of a plain pass on the present bytes.
func passed() Facts {
	return Facts{
		Run:     &model.RunRef{ReceiptID: "r1", SHA256: "hash", Result: receipt.Pass},
		Receipt: &receipt.Receipt{Result: receipt.Pass, Binding: &receipt.Binding{Before: "a", After: "a", Files: 1}},
		Drift:   &receipt.Drift{},
	}
}

func TestDecide(t *testing.T) {
	doubt := []receipt.Doubt{{Code: receipt.DoubtNoTestRan}}
	for name, c := range map[string]struct {
		change  func(*Facts)
		verdict model.Verdict
		cause   Cause
	}{
		"a plain pass":           {func(*Facts) {}, model.Fresh, SameBytes},
		"no facts":               {func(f *Facts) { *f = Facts{} }, model.Pending, NeverRun},
		"running":                {func(f *Facts) { f.Live = true }, model.Unknown, StillRunning},
		"no result":              {func(f *Facts) { f.Run = &model.RunRef{} }, model.Unknown, Interrupted},
		"a distrusted pass":      {func(f *Facts) { f.Run.Distrusted = "why" }, model.Unknown, Distrusted},
		"a distrusted failure":   {func(f *Facts) { f.Run = &model.RunRef{Result: receipt.Fail, Distrusted: "why"} }, model.Failed, Distrusted},
		"no receipt":             {func(f *Facts) { f.Receipt = nil }, model.Unknown, ReceiptUnusable},
		"a timeout":              {func(f *Facts) { f.Receipt.Result = receipt.Timeout }, model.Failed, RunFailed},
		"ended by a signal":      {func(f *Facts) { f.Receipt.Result = receipt.Interrupted }, model.Unknown, NoResult},
		"other terms":            {func(f *Facts) { f.Receipt.Terms.Only = []string{"a"} }, model.Pending, OtherTerms},
		"changed during the run": {func(f *Facts) { f.Receipt.Binding.After = "b" }, model.Stale, ChangedDuringRun},
		"no binding":             {func(f *Facts) { f.Receipt.Binding = nil }, model.Unknown, NotCompared},
		"not compared":           {func(f *Facts) { f.Drift = nil }, model.Unknown, NotCompared},
		"an unreadable file":     {func(f *Facts) { f.Drift, f.DriftErr = nil, receipt.ErrUnreadable }, model.Unknown, FileUnreadable},
		"changed since":          {func(f *Facts) { f.Drift.Changed = true }, model.Stale, ChangedSince},
		"a failure, then edits":  {func(f *Facts) { f.Receipt.Result, f.Drift.Changed = receipt.Fail, true }, model.Failed, RunFailed},
		"an empty scope":         {func(f *Facts) { f.Receipt.Binding.Files = 0 }, model.Unknown, EmptyScope},
		"in doubt":               {func(f *Facts) { f.Receipt.Doubts = doubt }, model.Unknown, InDoubt},
		"doubt set aside": {func(f *Facts) {
			f.Receipt.Doubts = doubt
			f.Terms.TrustExit = true
			f.Receipt.Terms = f.Terms
		}, model.Fresh, SameBytes},
	} {
		facts := passed()
		c.change(&facts)
		if verdict, cause := Decide(facts); verdict != c.verdict || cause != c.cause {
			t.Errorf("%s: got %s (%s), want %s (%s)", name, verdict, cause, c.verdict, c.cause)
		}
	}
}

func TestEffectiveBasis(t *testing.T) {
	for _, c := range []struct {
		checks, files model.Verdict
		want          model.Basis
	}{
		{model.NoEvidence, model.NoEvidence, model.Declared},
		{model.NoEvidence, model.Fresh, model.MachineObserved},
		{model.NoEvidence, model.Stale, model.Unverified},
		{model.Pending, model.Fresh, model.Unverified},
		{model.Fresh, model.Stale, model.MachineVerified},
	} {
		if got := EffectiveBasis(model.Declared, c.checks, c.files); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
