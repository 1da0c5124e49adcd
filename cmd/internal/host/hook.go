package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
)

// A hook answers within 3 seconds. Judging stops early enough for Git to be ended and the rest to be said.
const (
	judgingTime = 1600 * time.Millisecond
	answerTime  = 2700 * time.Millisecond
)

// Hook reads one event and writes the answer, if there is one. session, if set, overrides the event's.
// It may leave a goroutine blocked on a stream or a file, so the process should exit afterwards.
func (h Host) Hook(ctx context.Context, session string, stdin io.Reader, stdout io.Writer) error {
	judging, stopJudging := context.WithTimeout(ctx, judgingTime)
	defer stopJudging()
	answering, stopAnswering := context.WithTimeout(ctx, answerTime)
	defer stopAnswering()

	e, err := guarded(answering, func() (event, error) { return readEvent(stdin) })
	if err != nil {
		return fmt.Errorf("reading the event: %w; a host sends one JSON object on stdin", err)
	}
	c := call{host: h, event: e, session: cmp.Or(session, os.Getenv(SessionOverrideVariable), e.SessionID)}
	a, err := guarded(answering, func() (answer, error) { return c.answer(judging) })
	if errors.Is(err, context.DeadlineExceeded) && c.tellsStatus() {
		a, err = tell(e, c.outOfTime()), nil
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

// A call is one event from one host.
type call struct {
	host    Host
	event   event
	session string
	style   view.Style
	// elsewhere is the project's folder, if the agent has left it.
	elsewhere string
}

func (c call) tellsStatus() bool {
	// A sub-agent must not take up its parent's next action.
	return (c.event.Name == sessionStart || c.event.Name == c.host.ReminderEvent) && c.event.AgentID == ""
}

func (c call) answer(ctx context.Context) (answer, error) {
	if c.session == "" {
		return answer{}, errors.New("the event has no session_id")
	}
	s, err := c.open()
	if err != nil {
		return answer{}, err
	}
	c.style.Flags = c.prepareShell()
	switch e := c.event; {
	case c.tellsStatus() && e.Name == sessionStart:
		return tell(e, c.briefing(ctx, s)), nil
	case c.tellsStatus():
		return tell(e, c.reminder(ctx, s)), nil
	case e.Name == c.host.StopEvent:
		return c.gate(ctx, s)
	case e.Name == subagentStart && e.AgentID != "":
		return answer{}, unlessAbsent(s.SubagentStarted(e.AgentID, e.AgentType))
	case e.Name == subagentStop && e.AgentID != "":
		return answer{}, s.SubagentStopped(e.AgentID)
	}
	return answer{}, nil
}

// open looks where the agent is, and failing that where the host was started.
func (c *call) open() (*state.Session, error) {
	here, err := state.Open(state.Address{WorkDir: c.event.Cwd, ID: c.session})
	if err != nil {
		return nil, err
	}
	c.style.WorkDir = here.WorkDir()
	if start := os.Getenv(c.host.ProjectVariable); start != "" && !exists(here.Dir()) {
		if there, err := state.Open(state.Address{WorkDir: start, ID: c.session}); err == nil && exists(there.Dir()) {
			c.style.WorkDir, c.elsewhere = "", there.Project()
			return there, nil
		}
	}
	return here, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isAbsent(err error) bool {
	refusal, ok := errors.AsType[*state.Refusal](err)
	return ok && refusal.Class == state.Absent
}

// unlessAbsent keeps hooks quiet in a conversation that does not use devstate.
func unlessAbsent(err error) error {
	if isAbsent(err) {
		return nil
	}
	return err
}
