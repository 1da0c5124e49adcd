package store

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// RunLockName returns the file, relative to the session's folder, that a run keeps locked while it lives.
func RunLockName(receiptID string) string { return filepath.Join(place.RunsName, receiptID+".lock") }

// IsLocked reports whether a file is locked. An error counts as locked, so that callers never start twice or prune.
func IsLocked(path string) bool {
	held, err := lock.Held(path)
	return held || err != nil
}

// IsLive reports whether a run has started and its process is still there.
func (s Store) IsLive(ref *model.RunRef) bool {
	return ref.Unfinished() && IsLocked(s.Home(ref).runLock(ref.ReceiptID))
}

// runLock returns the path of a run's lock. A run keeps its lock where it began, even if the session is lent meanwhile.
func (s Store) runLock(receiptID string) string {
	path := s.Path(RunLockName(receiptID))
	if s.Place.Site() == place.OnLoan && !place.Exists(path) {
		return s.atSite(place.AtHome).Path(RunLockName(receiptID))
	}
	return path
}

// WasLive reports whether a run was live when ref was loaded: it is still live, or has got its result since.
func (s Store) WasLive(ref *model.RunRef) bool {
	return s.IsLive(ref) || ref.Unfinished() && s.resultOf(ref) != nil
}

// Home returns the store that has a run's lock and its receipt.
func (s Store) Home(ref *model.RunRef) Store {
	if ref.RunsIn == "" {
		return s
	}
	return s.At(s.Place.Project().Session(ref.RunsIn, ""))
}

// Latest returns an adopted run with the result that it has since got in its original session. It returns any
// other run, and nil, unchanged.
func (s Store) Latest(ref *model.RunRef) *model.RunRef {
	if !ref.Unfinished() || ref.RunsIn == "" {
		return ref
	}
	return cmp.Or(s.resultOf(ref), ref)
}

// resultOf reloads a run from its home session. It returns nil if the run has no result there.
func (s Store) resultOf(ref *model.RunRef) *model.RunRef {
	source, err := s.Home(ref).Load()
	if err != nil {
		return nil
	}
	if source.CreatedAt.After(ref.StartedAt) {
		return nil // it is another session of the same name
	}
	for _, theirs := range source.RunRefs() {
		if theirs.ReceiptID == ref.ReceiptID && !theirs.Unfinished() {
			theirs.RunsIn = ref.RunsIn
			return theirs
		}
	}
	return nil
}

// liveRuns returns the ids of the runs that hold their locks, whether or not a state names them.
func (s Store) liveRuns() []string {
	var ids []string
	for _, path := range entriesOf(s.Path(place.RunsName), everyName) {
		if IsLocked(path) {
			ids = append(ids, format.ReceiptOfFile(filepath.Base(path)))
		}
	}
	return ids
}

// A Lease is this process's hold on a run, from the commit of its start to that of its result.
type Lease struct {
	// Start is the reference that the document holds until the run ends.
	Start model.RunRef

	store Store
	write Write
	lock  *heldLock
	// sessionCreated tells the run's session from a later session of the same name.
	sessionCreated time.Time
}

// StartRun allocates a receipt id, and locks the run's file before any state can name the run. The caller puts the
// lease's Start into the document, commits, and releases the lease at the end.
func (t *Transaction) StartRun(ctx context.Context) (*Lease, error) {
	s := t.store
	id := t.NextReceiptID()
	for isHeld(s.Path(RunLockName(id))) { // by a run whose start a repair has lost
		id = t.NextReceiptID()
	}
	if err := s.Disk.Mkdir(s.Path(place.RunsName)); err != nil {
		return nil, fault.CannotWrite(err)
	}
	held, err := hold(ctx, s.Path(RunLockName(id)))
	if err != nil {
		return nil, fault.CannotWrite(err)
	}
	t.keepsGeneration = true
	t.Event.ReceiptID = id
	start := model.RunRef{ReceiptID: id, StartedAt: t.Event.At}
	return &Lease{Start: start, store: s, write: Write{Operation: t.Event.Operation, Wait: t.waitLeft}, lock: held, sessionCreated: t.CreatedAt}, nil
}

func isHeld(path string) bool {
	held, _ := lock.Held(path)
	return held
}

// Release unlocks the run, so that others see it as ended. A run without a result then shows as interrupted.
func (l *Lease) Release() { l.lock.release() }

// BeginResult begins the transaction that records a run's receipt, and returns the reference that pins the
// receipt. It waits for the lock even if ctx is canceled.
func (l *Lease) BeginResult(ctx context.Context, r *receipt.Receipt, output receipt.Output) (*Transaction, *model.RunRef, error) {
	t, err := l.store.Begin(context.WithoutCancel(ctx), l.write)
	if err != nil {
		return nil, nil, err
	}
	// A check that was dropped no longer awaits its run, but the history should have the result.
	sameSession := t.CreatedAt.Equal(l.sessionCreated) && l.lock.inPlace()
	if !t.Awaits(&l.Start) && !sameSession {
		t.End()
		return nil, nil, fault.New(fault.Absent, fault.StateAbsent,
			"its session was removed while it ran, and the session %s of now is another; run it again", t.SessionID)
	}
	r.ID = l.Start.ReceiptID
	t.Counters.Receipts = max(t.Counters.Receipts, model.ReceiptNumber(r.ID))
	t.AlwaysRecorded = true
	return t, t.AddReceipt(r, output), nil
}

// Close releases the lease and removes its file. The caller must hold the writer lock: otherwise the session could
// be replaced, and the file could belong to another run.
func (l *Lease) Close() {
	ours := l.lock.inPlace()
	l.Release()
	if ours {
		_ = l.store.Disk.Remove(l.lock.path)
	}
}

// AwaitRun waits until another process's run has ended. A zero timeout means no limit.
func (s Store) AwaitRun(ctx context.Context, ref *model.RunRef, timeout time.Duration) error {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	err := lock.AwaitRelease(ctx, s.Home(ref).runLock(ref.ReceiptID))
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return fault.New(fault.Busy, fault.StillRunning, "run %s has not ended within the timeout; it goes on", ref.ReceiptID).Try("status")
	case ctx.Err() != nil:
		return fault.New(fault.Busy, fault.Interrupted, "%v while waiting for run %s; that goes on", err, ref.ReceiptID)
	}
	return fault.CannotRead(err)
}
