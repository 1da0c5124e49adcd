package state

import (
	"context"
	"errors"
	"io"
	"math"
	"time"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/receipt"
)

// errNoStart ends a write that found no run to start, and changes nothing.
var errNoStart = errors.New("no run to start")

// runLock is the file that a run holds locked for as long as it lives.
func (s *Session) runLock(receiptID string) string { return s.path(runsName, receiptID+".lock") }

// live errs towards true, which makes callers wait or keep, never start twice or prune.
func (s *Session) live(r *run) bool {
	if !r.unfinished() {
		return false
	}
	held, err := lock.Held(s.runLock(r.ReceiptID))
	return held || err != nil
}

// A liveRun is a run whose start is, or is about to be, on disk.
type liveRun struct {
	session *Session
	id      string
	release func()
}

// begin takes a receipt id and locks its file, before any state can name it.
func (l *liveRun) begin(ctx context.Context, t *transaction) (*run, error) {
	s := l.session
	l.id = nextID("r", &t.Counters.Receipts)
	err := s.disk.Mkdir(s.path(runsName))
	if err == nil {
		l.release, err = lock.Acquire(ctx, s.runLock(l.id))
	}
	if err != nil {
		return nil, writeFault(err)
	}
	t.keepsGeneration, t.event.ReceiptID = true, l.id
	return &run{ReceiptID: l.id, StartedAt: t.event.At}, nil
}

// abandon lets go of a run whose start was not recorded. Its id will be given out again, so
// the file stays: another process may already hold it.
func (l *liveRun) abandon() {
	if l.release != nil {
		l.release()
	}
}

// finish records a result, however long the lock takes and whatever ended the command.
func (l *liveRun) finish(ctx context.Context, operation string, r *receipt.Receipt, output receipt.Output, edit func(*transaction, *run)) (*Outcome, error) {
	s := l.session
	defer func() {
		l.release()
		_ = s.disk.Remove(s.runLock(l.id))
	}()
	r.ID = l.id
	files, pin := packReceipt(r, output)
	var outcome *Outcome
	err := s.storeReceiptFiles(files)
	if err != nil {
		err = writeFault(err)
	} else {
		outcome, err = s.writeWithin(context.WithoutCancel(ctx), math.MaxInt64, nil, operation, func(t *transaction) error {
			t.alwaysRecorded = true
			t.recorded(pin)
			t.Counters.Receipts = max(t.Counters.Receipts, receiptNumber(l.id))
			edit(t, pin)
			return nil
		})
	}
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		refusal.Message = "the command ran (" + string(r.Result) + "), but its result is lost: " + refusal.Message
	}
	return outcome, err
}

// await returns when another process's run has ended.
func (s *Session) await(ctx context.Context, r *run, timeout time.Duration) error {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	err := lock.AwaitRelease(ctx, s.runLock(r.ReceiptID))
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return refuse(Busy, "STILL_RUNNING", "run %s has not ended within the timeout; it goes on", r.ReceiptID).try("status")
	case ctx.Err() != nil:
		return refuse(Busy, "INTERRUPTED", "%v while waiting for run %s; that goes on", err, r.ReceiptID)
	}
	return cannotRead(err)
}

// A Launch says how a command runs, and where its output goes as it comes.
type Launch struct {
	Timeout        time.Duration // zero is none
	Stdout, Stderr io.Writer
	// Waiting, if set, is called before a wait for the same command in another process.
	Waiting func(receiptID string, since time.Time)
}

func (l Launch) command(argv []string, cwd string) receipt.Command {
	return receipt.Command{Argv: argv, Cwd: cwd, Timeout: l.Timeout, Stdout: l.Stdout, Stderr: l.Stderr}
}

func (l Launch) await(ctx context.Context, s *Session, r *run) error {
	if l.Waiting != nil {
		l.Waiting(r.ReceiptID, r.StartedAt)
	}
	return s.await(ctx, r, l.Timeout)
}

// A Source says where a result came from.
type Source string

// The sources of a result.
const (
	Ran      Source = "RAN"
	Reused   Source = "REUSED"   // the check was FRESH
	Joined   Source = "JOINED"   // another process was running it
	Replayed Source = "REPLAYED" // once had run it before
)

// An Execution is the result of Verify or Once.
type Execution struct {
	Outcome
	Source  Source
	Receipt *receipt.Receipt
	Output  receipt.Output // as stored; only a run that Ran has also passed it on live
	// Check is nil for Once, and for a command that could not start and was no check before.
	Check *Check
	// Unattached says why the check joined no item, if none was named and it has none.
	Unattached string
}
