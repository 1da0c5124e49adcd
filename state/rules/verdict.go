package rules

import (
	"errors"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/model"
)

// A Cause says why a verdict is what it is.
type Cause string

// The causes of a check's verdict.
const (
	NeverRun         Cause = "NEVER_RUN"
	StillRunning     Cause = "STILL_RUNNING"
	Interrupted      Cause = "INTERRUPTED"
	Distrusted       Cause = "DISTRUSTED"
	ReceiptUnusable  Cause = "RECEIPT_UNUSABLE"
	RunFailed        Cause = "RUN_FAILED"
	NoResult         Cause = "NO_RESULT"
	OtherTerms       Cause = "OTHER_TERMS"
	ChangedDuringRun Cause = "CHANGED_DURING_RUN"
	FileUnreadable   Cause = "FILE_UNREADABLE"
	NotCompared      Cause = "NOT_COMPARED"
	ChangedSince     Cause = "CHANGED_SINCE"
	EmptyScope       Cause = "EMPTY_SCOPE"
	InDoubt          Cause = "IN_DOUBT"
	SameBytes        Cause = "SAME_BYTES"
)

// Facts are all that is known of one run of a check. Whatever is left out counts against FRESH.
type Facts struct {
	// Terms are those that the check has now.
	Terms receipt.Terms
	Run   *model.RunRef
	// Live means that the run's process is still there.
	Live bool
	// Receipt is nil if the run has none that matches its hash. ReceiptErr then says why.
	Receipt    *receipt.Receipt
	ReceiptErr error
	// Drift is nil if the files were not compared with the receipt. DriftErr then says why.
	Drift    *receipt.Drift
	DriftErr error
}

// Decide is the only function that says FRESH of a check. The first case that applies wins.
func Decide(f Facts) (model.Verdict, Cause) {
	r := f.Receipt
	switch {
	case f.Run == nil:
		return model.Pending, NeverRun
	case f.Live:
		return model.Unknown, StillRunning
	case f.Run.Unfinished():
		return model.Unknown, Interrupted
	case !f.Run.Pinned() && f.Run.Result.Failed():
		return model.Failed, Distrusted
	case !f.Run.Pinned():
		return model.Unknown, Distrusted
	case r == nil:
		return model.Unknown, ReceiptUnusable
	case r.Result.Failed():
		return model.Failed, RunFailed
	case r.Result != receipt.Pass:
		return model.Unknown, NoResult
	case !r.Terms.Equal(f.Terms):
		return model.Pending, OtherTerms
	case r.Binding != nil && r.Binding.Before != r.Binding.After:
		return model.Stale, ChangedDuringRun
	case errors.Is(f.DriftErr, receipt.ErrUnreadable):
		return model.Unknown, FileUnreadable
	case r.Binding == nil || f.Drift == nil:
		return model.Unknown, NotCompared
	case f.Drift.Changed:
		return model.Stale, ChangedSince
	case r.Binding.Files == 0:
		return model.Unknown, EmptyScope
	case len(r.Doubts) > 0 && !r.Terms.TrustExit:
		return model.Unknown, InDoubt
	}
	return model.Fresh, SameBytes
}

// IsFresh reports whether the verdict on the run is FRESH.
func (f Facts) IsFresh() bool {
	verdict, _ := Decide(f)
	return verdict == model.Fresh
}

// OnPresentBytes reports whether the run went to its end, on the files as they are now and on the check's
// present terms. It may have passed or failed.
func (f Facts) OnPresentBytes() bool {
	r := f.Receipt
	if r == nil || r.Binding == nil || f.Drift == nil {
		return false
	}
	return !f.Drift.Changed && r.Binding.Before == r.Binding.After && r.Result != receipt.Interrupted && r.Terms.Equal(f.Terms)
}
