package state

import (
	"context"
	"slices"

	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// A Chat is what is known of a conversation that has no session yet.
type Chat struct {
	// Prompt is the start of the user's first request, or empty.
	Prompt string
	// Changes is nil if no prompt has been seen.
	Changes *Changes
	// Unrecorded are captured runs for which no session could be created.
	Unrecorded []fault.Diagnostic
	// Predecessor is the session that it was cleared or forked from, or nil. No file has been looked at for it.
	Predecessor *Assessment
}

// Chat returns nil unless the project has opted in.
func (s *Session) Chat(ctx context.Context) *Chat {
	if !s.OptedIn() {
		return nil
	}
	j := s.newJudge(s.store.Place, s.look(s.store.Place, false))
	failed, harmless := j.unrecordedRuns(&model.Document{})
	chat := &Chat{Unrecorded: slices.Concat(failed, harmless)}
	if opening := s.chatOpening(); opening != nil {
		chat.Prompt = opening.Prompt
		chat.Changes = j.changesSince(ctx, opening)
	}
	for _, id := range store.Jotted[string](s.store, store.Predecessors, s.ID()) {
		if input.IsID(id) {
			chat.Predecessor = s.project().session(id).glance(ctx)
		}
	}
	return chat
}

// glance assesses a session by its receipts alone. It returns nil if that cannot be read.
func (s *Session) glance(ctx context.Context) *Assessment {
	loaded, err := s.store.Load()
	if err != nil {
		return nil
	}
	return s.newJudge(loaded.Place, nil).assess(ctx, loaded)
}

// Follows notes the session that this one was cleared or forked from, in a project that has opted in.
func (s *Session) Follows(id string) {
	if s.OptedIn() && input.IsID(id) && id != s.ID() && s.mayWriteUnasked() == nil {
		_ = s.store.Jot(id, store.Predecessors, s.ID())
	}
}

// TellOnce reports true for a topic once, among all processes, in a project that has opted in. Unlike FirstTime,
// it needs no session that exists.
func (s *Session) TellOnce(topic string) bool {
	return s.OptedIn() && s.mayWriteUnasked() == nil && s.store.JotFirst(store.Told, s.ID(), topic)
}

// TellAgain undoes TellOnce.
func (s *Session) TellAgain(topic string) {
	if s.OptedIn() && store.Jotted[bool](s.store, store.Told, s.ID(), topic) != nil && s.mayWriteUnasked() == nil {
		s.store.Erase(store.Told, s.ID(), topic)
	}
}

// RunsIn notes that a host's process now serves this session, in a project that has opted in. It returns
// the session that the process served before, or "".
func (s *Session) RunsIn(process string) (before string) {
	before = s.project().SessionIn(process)
	if before != s.ID() && s.OptedIn() && s.mayWriteUnasked() == nil {
		_ = s.store.Jot(s.ID(), store.Processes, process)
	}
	return before
}

// SessionIn returns the session that a host's process was last seen to serve, or "".
func (p *Project) SessionIn(process string) string {
	for _, id := range store.Jotted[string](p.session("").store, store.Processes, process) {
		return id
	}
	return ""
}
