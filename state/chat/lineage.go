package chat

import (
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/store"
)

// Follows notes that a chat was cleared or forked from the session with this id.
func Follows(s *state.Session, id string) {
	if input.IsID(id) && id != s.ID() && mayRemember(s) {
		_ = s.Store.ChatFacts().Put(id, store.Predecessors, s.ID())
	}
}

// Predecessor returns the session that a chat was cleared or forked from. It is nil if there is none that can be read.
func Predecessor(s *state.Session) (*state.Session, *store.State) {
	for _, id := range store.Recall[string](s.Store.ChatFacts(), store.Predecessors, s.ID()) {
		if !input.IsID(id) {
			continue
		}
		before := s.Project().Session(id)
		if loaded, err := before.Store.Load(); err == nil {
			return before, loaded
		}
	}
	return nil, nil
}

// RunsIn notes that a host's process now serves this session. It returns the session that the process served before, or "".
func RunsIn(s *state.Session, process string) (before string) {
	for _, id := range store.Recall[string](s.Store.ChatFacts(), store.Processes, process) {
		before = id
	}
	if before != s.ID() && mayRemember(s) {
		_ = s.Store.ChatFacts().Put(s.ID(), store.Processes, process)
	}
	return before
}
