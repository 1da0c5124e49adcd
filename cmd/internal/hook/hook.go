// Package hook answers the events that agent hosts send. It has one handler for each kind of event;
// the rules are in package ops, and the words in package view.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
)

// A hook answers within 3 seconds. Judging stops early enough for Git to be ended and the rest to be said.
const (
	judgingTime = 1600 * time.Millisecond
	answerTime  = 2700 * time.Millisecond
)

// Serve reads one event and writes the answer, if there is one. The event says where the agent is
// and, unless the address or the environment does, which session it has.
// It may leave a goroutine blocked on a stream or a file, so the process should exit afterwards.
func Serve(ctx context.Context, h host.Host, address state.Address, stdin io.Reader, stdout io.Writer) error {
	judging, stopJudging := context.WithTimeout(ctx, judgingTime)
	defer stopJudging()
	answering, stopAnswering := context.WithTimeout(ctx, answerTime)
	defer stopAnswering()

	e, err := guarded(answering, func() (event, error) { return readEvent(stdin) })
	if err != nil {
		return fmt.Errorf("reading the event: %w; a host sends one JSON object on stdin", err)
	}
	address.ID = cmp.Or(address.ID, os.Getenv(host.SessionOverrideVariable), e.SessionID)
	address.WorkDir = e.Cwd
	c := call{host: h, event: e, address: address}
	a, err := guarded(answering, func() (answer, error) { return c.answer(judging) })
	if errors.Is(err, context.DeadlineExceeded) && c.tellsStatus() {
		a, err = tell(e, view.OutOfTime(address.ID)), nil
	}
	if err != nil {
		return err
	}
	return a.write(stdout)
}

// guarded gives up on work that outlasts ctx, and turns a panic into an error:
// its exit code 2 would be a block to the host.
func guarded[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("internal error: %v", cause)
			}
			done <- err
		}()
		result, err = work()
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
