package state

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// A Launch says how a command runs, and where its output goes as it comes.
type Launch struct {
	Timeout        time.Duration // zero is none
	Stdout, Stderr io.Writer
	// Stdin, if set, is passed on if it has input. The command's is otherwise empty.
	Stdin *os.File
	// Waiting, if set, is called before a wait for the same command in another process.
	Waiting func(receiptID string, since time.Time)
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
	// Covered are the checks that this pass has come to stand in for.
	Covered []string
}

func (l Launch) command(argv []string, cwd string) receipt.Command {
	return receipt.Command{Argv: argv, Cwd: cwd, Timeout: l.Timeout, Stdout: l.Stdout, Stderr: l.Stderr, Stdin: l.Stdin}
}

func (l Launch) hasInput() bool { return receipt.Command{Stdin: l.Stdin}.HasInput() }

// remarkOnInput tells of input that no command was offered. e is nil after a refusal.
func (l Launch) remarkOnInput(e *Execution, hadInput bool) {
	switch {
	case e == nil || !l.hasInput():
	case e.Source != Ran:
		e.Remarks = append(e.Remarks, fault.Warning(fault.InputUnused, "the input on stdin was not used, since the command was not run again"))
	case !hadInput:
		e.Remarks = append(e.Remarks, fault.Warning(fault.InputUnused, "the input on stdin came after the command had started without it; redirect it from a file"))
	}
}

// alreadyRunning is the error for a command that another process is running.
type alreadyRunning struct{ run *model.RunRef }

func (e alreadyRunning) Error() string { return "already running as " + e.run.ReceiptID }

func (l Launch) await(ctx context.Context, s store.Store, other alreadyRunning) error {
	if l.Waiting != nil {
		l.Waiting(other.run.ReceiptID, other.run.StartedAt)
	}
	return s.AwaitRun(ctx, other.run, l.Timeout)
}

// commitStart records that a run begins, and lets go of the writer lock for as long as it takes.
// If that fails, the run must not happen.
func commitStart(t *store.Transaction, lease *store.Lease) error {
	defer t.End()
	_, err := t.Commit()
	if err != nil {
		lease.Release()
	}
	return err
}

// commitResult stores the receipt of a run, lets edit put it into the document, and ends the lease.
func commitResult(
	ctx context.Context, lease *store.Lease, r *receipt.Receipt, output receipt.Output, edit func(*store.Transaction, *model.RunRef),
) (*Execution, error) {
	defer lease.Release()
	t, ref, err := lease.BeginResult(ctx, r, output)
	if err != nil {
		return nil, resultIsLost(r, err)
	}
	defer t.End()
	edit(t, ref)
	outcome, err := commit(t)
	lease.Close()
	if err != nil {
		return nil, resultIsLost(r, err)
	}
	return &Execution{Outcome: *outcome, Source: Ran, Receipt: r, Output: output}, nil
}

func resultIsLost(r *receipt.Receipt, err error) error {
	if refused, ok := errors.AsType[*fault.Error](err); ok {
		refused.Message = "the command ran (" + string(r.Result) + "), but its result is lost: " + refused.Message
	}
	return err
}
