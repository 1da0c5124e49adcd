package run

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// A Launch says how a command runs, and where its output goes while it does.
type Launch struct {
	Timeout        time.Duration // zero is none
	Stdout, Stderr io.Writer
	// Stdin, if set, is passed on if it has input. Otherwise the command's stdin is empty.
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
	Replayed Source = "REPLAYED" // devstate once had run it before
)

// An Execution is the result of Verify or Once.
type Execution struct {
	state.Outcome
	Source  Source
	Receipt *receipt.Receipt
	// Output is the stored output. It has also been passed on live, but only if Source is Ran.
	Output receipt.Output
	// Check is nil for Once, and for a new command that could not start.
	Check *judge.Check
	// Unattached says why the check joined no item, if it has none and none was named.
	Unattached string
	// Covered are the checks that this pass has newly covered.
	Covered []string
}

func (l Launch) command(argv []string, cwd string) receipt.Command {
	steering := receipt.Variables(os.Environ()).Steering()
	return receipt.Command{Argv: argv, Cwd: cwd, Timeout: l.Timeout, Stdout: l.Stdout, Stderr: l.Stderr, Stdin: l.Stdin, Steering: steering}
}

func (l Launch) hasInput() bool { return receipt.Command{Stdin: l.Stdin}.HasInput() }

// alreadyRunning is the error for a command that another process is running.
type alreadyRunning struct{ run *model.RunRef }

func (e alreadyRunning) Error() string { return "already running as " + e.run.ReceiptID }

// obtain calls attempt until that gives a result. Whenever another process is running the same command, it
// waits for that run, and then passes its receipt's id to the next attempt.
func (l Launch) obtain(ctx context.Context, s *state.Session, write store.Write, attempt func(write store.Write, awaited string) (*Execution, error)) (*Execution, error) {
	hadInput := l.hasInput()
	awaited := ""
	for {
		execution, err := attempt(write, awaited)
		if err == nil {
			l.warnOfUnusedInput(execution, hadInput)
			return execution, nil
		}
		other, mustWait := errors.AsType[alreadyRunning](err)
		if !mustWait {
			return nil, err
		}
		if l.Waiting != nil {
			l.Waiting(other.run.ReceiptID, other.run.StartedAt)
		}
		if err := s.Store.AwaitRun(ctx, other.run, l.Timeout); err != nil {
			return nil, err
		}
		awaited = other.run.ReceiptID
		write.ExpectedGeneration = nil // the other run has raised the generation
	}
}

// warnOfUnusedInput adds a remark if stdin has input that no command was offered.
func (l Launch) warnOfUnusedInput(e *Execution, hadInput bool) {
	switch {
	case !l.hasInput():
	case e.Source != Ran:
		e.Remarks = append(e.Remarks, fault.Warning(fault.InputUnused, "the input on stdin was not used, since the command was not run again"))
	case !hadInput:
		e.Remarks = append(e.Remarks, fault.Warning(fault.InputUnused, "the input on stdin came after the command had started without it; redirect it from a file"))
	}
}
