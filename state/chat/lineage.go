package chat

import (
	"cmp"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/internal/input"
	"example.com/devstate.git/state/internal/store"
)

// Follows notes that a chat was cleared or forked from the session with this id.
func Follows(s *state.Session, id string) {
	// A chat that was cleared before it had a session passes on the one that it followed.
	if before := s.Project().Session(id); input.IsID(id) && !before.Exists() {
		id = cmp.Or(predecessor(before), id)
	}
	if input.IsID(id) && id != s.ID() && mayRemember(s) {
		_ = s.Store.ChatFacts().Put(id, store.Predecessors, s.ID())
	}
}

// predecessor returns the id of the chat that this one was cleared or forked from, or "".
func predecessor(s *state.Session) string {
	if id := store.RecallOne[string](s.Store.ChatFacts(), store.Predecessors, s.ID()); input.IsID(id) {
		return id
	}
	return ""
}

// RunsIn notes that a host's process now serves this session. It returns the session that the process served before, or "".
func RunsIn(s *state.Session, process string) (before string) {
	before = store.RecallOne[string](s.Store.ChatFacts(), store.Processes, process)
	if before != s.ID() && mayRemember(s) {
		_ = s.Store.ChatFacts().Put(s.ID(), store.Processes, process)
	}
	return before
}
