// Package run runs commands and records them. Verify, Capture, Witness and Once each describe a job, and record carries it out.
package run

import (
	"context"
	"errors"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// A job is the part of a run in which the four differ. record calls its methods in this order.
type job interface {
	// prepare resolves the request against the session. If it returns an error, nothing runs.
	prepare(t *store.Transaction) error
	// noteStart puts the start of the run into the document.
	noteStart(t *store.Transaction, start *model.RunRef)
	// execute runs the command. If it returns an error, the result is not stored.
	execute(ctx context.Context) (*receipt.Receipt, receipt.Output, error)
	// noteResult puts the result into the document.
	noteResult(ctx context.Context, t *store.Transaction, ended ending)
}

// An ending is the result of a run, with the document's reference to it.
type ending struct {
	ref     *model.RunRef
	receipt *receipt.Receipt
	output  receipt.Output
}

// record commits the start of a run, runs it, and commits its result. Because the start is on disk first,
// a run that is killed can never revive an older pass. The session is not locked while the command runs.
func record(ctx context.Context, s *state.Session, write store.Write, j job) (*Execution, error) {
	lease, err := commitStart(ctx, s, write, j)
	if err != nil {
		return nil, err
	}
	defer lease.Release()
	r, output, err := j.execute(ctx)
	if err != nil {
		return nil, err
	}
	// A signal that has ended the command must not keep its result from being stored.
	outcome, err := commitResult(context.WithoutCancel(ctx), lease, j, ending{receipt: r, output: output})
	if err != nil {
		if refused, ok := errors.AsType[*fault.Error](err); ok {
			refused.Message = "the command ran (" + string(r.Result) + "), but its result is lost: " + refused.Message
		}
		return nil, err
	}
	return &Execution{Outcome: *outcome, Source: Ran, Receipt: r, Output: output}, nil
}

func commitStart(ctx context.Context, s *state.Session, write store.Write, j job) (*store.Lease, error) {
	t, err := chat.Begin(ctx, s, write)
	if err != nil {
		return nil, err
	}
	defer t.End()
	if err := j.prepare(t); err != nil {
		return nil, err
	}
	lease, err := t.StartRun(ctx)
	if err != nil {
		return nil, err
	}
	j.noteStart(t, &lease.Start)
	if _, err := t.Commit(); err != nil {
		lease.Release()
		return nil, err
	}
	return lease, nil
}

func commitResult(ctx context.Context, lease *store.Lease, j job, ended ending) (*state.Outcome, error) {
	t, ref, err := lease.BeginResult(ctx, ended.receipt, ended.output)
	if err != nil {
		return nil, err
	}
	defer t.End()
	defer lease.Close() // this needs the writer lock, so it comes before End
	ended.ref = ref
	j.noteResult(ctx, t, ended)
	return state.Commit(t)
}
