package chat

import (
	"slices"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
)

// A chat follows its agent: it has a session of its id in each project where the agent has run a check.

func placesOf(s *state.Session) store.Facts { return s.Store.UserFacts(s.ID(), "places") }

// notePlace notes that a host's chat has a session in this project. Sessions that only share a name, such as
// "local", are no chat.
func notePlace(s *state.Session) {
	project := s.Store.Place.Project()
	if s.Address.Host == "" || s.Store.Place.IsRooted() || store.Recall[string](placesOf(s), store.Places, project.ID) != nil {
		return
	}
	if OptedIn(s) && project.Register() == nil { // in a sandbox this fails, and the hook after the call does it
		_ = placesOf(s).Put(project.ID, store.Places, project.ID)
	}
}

// Elsewhere returns the chat's sessions in other projects, the one that was written last first. It leaves out
// the projects that are gone or switched off.
func Elsewhere(s *state.Session) (others []*state.Session) {
	if s.Store.Place.IsRooted() {
		return nil
	}
	for _, id := range store.Recall[string](placesOf(s), store.Places) {
		if id == s.Store.Place.Project().ID {
			continue
		}
		if where, found := place.Registered(id); found && !where.IsGone && !where.IsOff() {
			others = append(others, state.ProjectAt(where, s.Store).Session(s.ID()))
		}
	}
	slices.SortFunc(others, func(a, b *state.Session) int {
		atA, _ := a.Store.LastWritten()
		atB, _ := b.Store.LastWritten()
		return atB.Compare(atA)
	})
	return others
}

// MovesTo notes the folder in which the chat's agent now is. It reports whether the agent has come from another project.
func MovesTo(s *state.Session) (hasArrived bool) {
	project, before := s.Store.Place.Project(), WhereIs(s)
	if project.WorkDir == before {
		return false
	}
	_ = placesOf(s).Put(project.WorkDir, store.Here)
	left, err := place.FindProject(before, false)
	return before != "" && err == nil && left.ID != project.ID
}

// WhereIs returns the folder in which a hook has last seen the chat's agent, or "".
func WhereIs(s *state.Session) string { return store.RecallOne[string](placesOf(s), store.Here) }

// TodoKeeper returns the session that mirrors the chat's todo list. A chat has one list, wherever its agent goes.
func TodoKeeper(s *state.Session) *state.Session {
	others := Elsewhere(s)
	if others == nil {
		return s
	}
	for _, candidate := range slices.Insert(others, 0, s) {
		loaded, err := candidate.Store.Load()
		if err == nil && len(loaded.Todos) > 0 {
			return candidate
		}
	}
	return s
}
