// Package hook answers the events that agent hosts send. It has one handler for each kind of host.Event.
// Package host knows the hosts' JSON, the state packages have the rules, and view has the words.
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
	"example.com/devstate.git/state/fault"
)

// A hook answers within 3 seconds. Judging stops earlier, to leave time for ending Git and wording the answer.
const (
	judgingTime = 1600 * time.Millisecond
	answerTime  = 2700 * time.Millisecond
)

// Options are the flags on a hook's line.
type Options struct {
	// IsLenient means that a Stop does not hold the agent to the gate.
	IsLenient bool
	// IsGlobal marks the hook in the user's settings, beside which a project may have its own.
	IsGlobal bool
}

// Serve reads one event and writes the answer, if there is one. The event gives the agent's folder, and gives
// the session unless the address or the environment names one.
//
// Serve may leave a goroutine blocked on a stream or a file, so the process should exit afterwards.
func Serve(ctx context.Context, h host.Host, address state.Address, options Options, stdin io.Reader, stdout io.Writer) error {
	judging, stopJudging := context.WithTimeout(ctx, judgingTime)
	defer stopJudging()
	answering, stopAnswering := context.WithTimeout(ctx, answerTime)
	defer stopAnswering()

	e, err := guarded(answering, func() (host.Event, error) { return h.Decode(stdin) })
	if errors.Is(err, host.ErrGuest) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("reading the event: %w; a host sends one JSON object on stdin", err)
	}
	address.ID = cmp.Or(address.ID, os.Getenv(host.SessionOverrideVariable), e.Chat)
	address.WorkDir = e.Dir
	address.Host = h.Name
	c := call{host: h, event: e, address: address, options: options}
	a, err := guarded(answering, func() (host.Answer, error) { return c.answer(judging) })
	if errors.Is(err, context.DeadlineExceeded) && wantsStatus(e) {
		a, err = host.Answer{Text: view.OutOfTime(address.ID)}, nil
	}
	if fault.IsAbsent(err) {
		err = nil // a chat that does not use devstate is no fault
	}
	if reply := h.Encode(e, a); err == nil && reply != nil {
		_, err = stdout.Write(reply)
	}
	return err
}

// guarded gives up on work that outlasts ctx, and turns a panic into an error.
// A panic exits with code 2, which a host takes as an order to block.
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
