package state

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// A OnceRequest runs a command with an outside effect.
type OnceRequest struct {
	Launch
	Key   string
	Argv  []string
	Cwd   string // relative to the project; the working directory by default
	Retry bool   // run again after a failure or an unknown outcome
}

const maxKey = 200

// Once runs a command at most once under a key. Its start is on disk before it runs, so
// neither a kill nor a second caller can make it run twice.
func (s *Session) Once(ctx context.Context, request OnceRequest) (_ *Execution, err error) {
	key := request.Key
	if key == "" || len(key) > maxKey || !utf8.ValidString(key) || strings.ContainsFunc(key, unicode.IsControl) || receipt.Mask(key) != key {
		return nil, fault.Request(fault.KeyInvalid, "a key is one line of 1 to 200 bytes with no secret in it, such as open-pr")
	}
	write := s.writeOf("once")
	hadInput := request.hasInput()
	for {
		execution, err := s.tryOnce(ctx, write, request)
		other, mustWait := errors.AsType[alreadyRunning](err)
		if !mustWait {
			request.remarkOnInput(execution, hadInput)
			return execution, err
		}
		if err := request.await(ctx, s.store, other); err != nil {
			return nil, err
		}
		write.ExpectedGeneration = nil // the other run has raised it
		request.Retry = false          // the other run was the retry
	}
}

func (s *Session) tryOnce(ctx context.Context, write store.Write, request OnceRequest) (*Execution, error) {
	t, err := s.store.Begin(ctx, write)
	if err != nil {
		return nil, err
	}
	defer t.End()
	command, err := resolveCommand(t.Document, t.Base.Place.Project(), request.Argv, request.Cwd)
	if err != nil {
		return nil, err
	}
	earlier := t.Effects.Find(request.Key)
	switch {
	case earlier == nil:
	case earlier.Hash != command.Hash:
		return nil, fault.Request(fault.KeyReused,
			"the key %q stands for another command (%s, in %s); give this one a key of its own", request.Key, earlier.Text(), earlier.Cwd)
	case s.store.IsLive(earlier.Run):
		return nil, alreadyRunning{earlier.Run}
	case s.store.Latest(earlier.Run).Result == receipt.Pass || !request.Retry:
		return s.replay(*earlier, t.Generation)
	}
	lease, err := t.StartRun(ctx)
	if err != nil {
		return nil, err
	}
	t.Effects.Put(model.Effect{Name: request.Key, Command: command, Run: &lease.Start})
	t.Did(fmt.Sprintf("began %s (%s)", request.Key, command.Text()))
	if err := commitStart(t, lease); err != nil {
		return nil, err
	}

	r, output := s.look(t.Base.Place, false).RunUnbound(ctx, request.command(request.Argv, command.Cwd))
	return commitResult(ctx, lease, r, output, func(t *store.Transaction, ref *model.RunRef) {
		t.Did(fmt.Sprintf("%s %s (%s)", r.Result, request.Key, command.Text()))
		if r.Result == receipt.ExecError && earlier == nil {
			t.Effects.Remove(request.Key) // nothing ran, so a typo does not use up the key
		} else {
			t.Effects.Put(model.Effect{Name: request.Key, Command: command, Run: ref})
		}
	})
}

// replay answers with the result that an effect has had.
func (s *Session) replay(effect model.Effect, generation int) (*Execution, error) {
	ref := s.store.Latest(effect.Run)
	if ref.Unfinished() || ref.Result == receipt.Interrupted {
		return nil, fault.New(fault.Unmet, fault.OutcomeUnknown,
			"%q was interrupted, so its outcome is unknown and it may still be running; find out whether it took effect, and add --retry only if it did not", effect.Name)
	}
	execution := &Execution{Outcome: Outcome{Generation: generation}, Source: Replayed}
	r, err := s.store.Home(ref).ReadReceipt(ref.ReceiptID, ref.SHA256)
	if err == nil {
		execution.Output, err = s.store.Home(ref).ReadOutput(r)
	} else {
		r = &receipt.Receipt{ID: ref.ReceiptID, Result: ref.Result, StartedAt: ref.StartedAt, FinishedAt: ref.StartedAt}
	}
	execution.Receipt = r
	if err != nil {
		execution.Remarks = append(execution.Remarks, fault.Warning(fault.OutputLost, "the output cannot be replayed: %v", err))
	}
	return execution, nil
}
