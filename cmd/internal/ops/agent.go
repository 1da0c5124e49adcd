package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
)

// Stop returns what an agent should see to before it stops. It objects to the same thing only
// once, and otherwise returns nil.
func Stop(ctx context.Context, s *state.Session) (*state.Gate, error) {
	a, err := s.Assess(ctx)
	if err != nil {
		return nil, unlessAbsent(err)
	}
	gate := a.StopGate()
	if ctx.Err() != nil { // running out of time is our fault, not the agent's
		gate.Checks = slices.DeleteFunc(gate.Checks, func(check state.Check) bool { return check.Verdict == state.Unknown })
	}
	if a.Status == fault.StatusInvalid || gate.Open() {
		return nil, nil
	}
	first, err := s.FirstTime(objectionKey(gate))
	if !first {
		return nil, unlessAbsent(err)
	}
	return gate, nil
}

// objectionKey leaves out the generation, so that a note or one more edit does not bring the same
// objection again.
func objectionKey(gate *state.Gate) string {
	var key strings.Builder
	for _, check := range gate.Checks {
		fmt.Fprintln(&key, check.ID, check.Verdict, check.StartedAt.UnixNano(), check.ItemIDs)
	}
	for _, problem := range gate.Problems {
		fmt.Fprintln(&key, problem.Summary)
	}
	return key.String()
}

// SubagentStarted puts a sub-agent into the status.
func SubagentStarted(s *state.Session, id, agentType string) error {
	return unlessAbsent(s.SubagentStarted(id, agentType))
}

// SubagentStopped takes a sub-agent out of the status.
func SubagentStopped(s *state.Session, id string) error { return unlessAbsent(s.SubagentStopped(id)) }

// SubagentHasTask tells the status what a sub-agent is to do. It may come before or after the start.
func SubagentHasTask(s *state.Session, id, task string) {
	if id != "" && task != "" {
		_ = s.SubagentHasTask(id, task) // without it, the sub-agent is still listed
	}
}

// The shares of a context, in percent, at which the agent is warned, and below which it has surely been compacted.
const (
	fullPercent    = 80
	emptiedPercent = 50
	fillWarning    = "context full"
)

// IsTimeToWarn reports true once for each filling of a conversation's context, and never without both figures.
func IsTimeToWarn(s *state.Session, used, limit int64) bool {
	switch {
	case used <= 0 || limit <= 0:
		return false
	case 100*used < emptiedPercent*limit:
		Compacted(s)
	}
	return 100*used >= fullPercent*limit && s.TellOnce(fillWarning)
}

// Compacted lets the next filling of the context be warned of.
func Compacted(s *state.Session) { s.TellAgain(fillWarning) }

// Prompted notes the user's prompt, in a project that has opted in.
func Prompted(ctx context.Context, s *state.Session, prompt string) error {
	return unlessAbsent(s.Prompted(ctx, prompt))
}

// MirrorTodos makes the plan follow the host's todo list, in a project that has opted in.
func MirrorTodos(ctx context.Context, s *state.Session, change state.TodoChange) error {
	return unlessAbsent(s.MirrorTodos(ctx, change))
}

// unlessAbsent keeps hooks quiet in a conversation that does not use devstate.
func unlessAbsent(err error) error {
	if err == nil || fault.IsAbsent(err) {
		return nil
	}
	return err
}
