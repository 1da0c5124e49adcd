package state

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/devstate.git/receipt"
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
func (s *Session) Once(ctx context.Context, request OnceRequest) (*Execution, error) {
	key := request.Key
	if key == "" || len(key) > maxKey || !utf8.ValidString(key) || strings.ContainsFunc(key, unicode.IsControl) || receipt.Mask(key) != key {
		return nil, badRequest("KEY_INVALID", "a key is one line of 1 to 200 bytes with no secret in it, such as open-pr")
	}
	for expected := s.address.ExpectedGeneration; ; expected = nil {
		execution, running, err := s.runOnce(ctx, request, expected)
		if running == nil {
			return execution, err
		}
		if err := request.await(ctx, s, running); err != nil {
			return nil, err
		}
		request.Retry = false // the run that was awaited was the retry
	}
}

func (s *Session) runOnce(ctx context.Context, request OnceRequest, expected *int) (execution *Execution, running *run, err error) {
	live := liveRun{session: s}
	var cmd command
	var earlier *run
	var generation int
	_, err = s.writeWithin(ctx, lockWait, expected, "once", func(t *transaction) (err error) {
		if cmd, err = s.planCommand(t.document, request.Argv, request.Cwd); err != nil {
			return err
		}
		if known := find(t.Effects, request.Key); known != nil {
			earlier, generation = known.Run, t.Generation
			switch {
			case known.Hash != cmd.Hash:
				return badRequest("KEY_REUSED", "the key %q stands for another command (%s, in %s); give this one a key of its own", request.Key, known.text(), known.Cwd)
			case s.live(earlier):
				running = earlier
				return errNoStart
			case earlier.Result == receipt.Pass || !request.Retry:
				return errNoStart
			}
		}
		started, err := live.begin(ctx, t)
		t.Effects = upsert(t.Effects, effect{Key: request.Key, command: cmd, Run: started})
		t.did(fmt.Sprintf("began %s (%s)", request.Key, cmd.text()))
		return err
	})
	if errors.Is(err, errNoStart) && running == nil {
		execution, err = s.replay(request.Key, earlier, generation)
		return execution, nil, err
	}
	if err != nil {
		live.abandon()
		return nil, running, err
	}
	r, output := s.files(false).RunUnbound(ctx, request.command(request.Argv, cmd.Cwd))
	outcome, err := live.finish(ctx, "once", r, output, func(t *transaction, pin *run) {
		t.did(fmt.Sprintf("%s %s (%s)", r.Result, request.Key, cmd.text()))
		if r.Result == receipt.ExecError && earlier == nil {
			t.Effects = remove(t.Effects, request.Key) // nothing ran, so a typo does not use up the key
		} else {
			t.Effects = upsert(t.Effects, effect{Key: request.Key, command: cmd, Run: pin})
		}
	})
	if err != nil {
		return nil, nil, err
	}
	return &Execution{Outcome: *outcome, Source: Ran, Receipt: r, Output: output}, nil, nil
}

func (s *Session) replay(key string, earlier *run, generation int) (*Execution, error) {
	if earlier.unfinished() || earlier.Result == receipt.Interrupted {
		return nil, refuse(Unmet, "OUTCOME_UNKNOWN",
			"%q was interrupted, so its outcome is unknown and it may still be running; find out whether it took effect, and add --retry only if it did not", key)
	}
	execution := &Execution{Outcome: Outcome{Generation: generation}, Source: Replayed}
	r, err := s.readReceipt(earlier.ReceiptID, earlier.SHA256)
	if err == nil {
		execution.Output, err = s.readOutput(r)
	} else {
		r = &receipt.Receipt{ID: earlier.ReceiptID, Result: earlier.Result, StartedAt: earlier.StartedAt, FinishedAt: earlier.StartedAt}
	}
	if execution.Receipt = r; err != nil {
		execution.Remarks = append(execution.Remarks, warning("OUTPUT_LOST", "the output cannot be replayed: %v", err))
	}
	return execution, nil
}
