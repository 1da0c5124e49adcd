package chat

import (
	"slices"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/internal/store"
)

// The agent is warned when its context is fullPercent full. Below emptiedPercent, it has surely been compacted.
const (
	fullPercent    = 80
	emptiedPercent = 50
	fillWarning    = "context full"
)

// IsTimeToWarn reports true once each time that a chat's context fills up. It reports false if a figure is missing.
func IsTimeToWarn(s *state.Session, used, limit int64) bool {
	if used <= 0 || limit <= 0 {
		return false
	}
	if 100*used < emptiedPercent*limit {
		Compacted(s)
	}
	if 100*used < fullPercent*limit || !mayRemember(s) {
		return false
	}
	isFirst, _ := s.Store.ChatFacts().PutFirst(store.Told, s.ID(), fillWarning)
	return isFirst
}

// Compacted notes that a chat's context was emptied, so that the agent is warned when it fills up again.
func Compacted(s *state.Session) {
	facts := s.Store.ChatFacts()
	if store.Recall[bool](facts, store.Told, s.ID(), fillWarning) != nil && mayRemember(s) {
		_ = facts.Remove(store.Told, s.ID(), fillWarning)
	}
}

// IsFirstBriefing reports true once for each context of a chat. A context is named by the compaction that has begun it,
// or by "". It reports false if it cannot remember that, since the agent would then be briefed after each tool.
func IsFirstBriefing(s *state.Session, compaction string) bool {
	isFirst, _ := s.Store.UserFacts(s.ID(), "briefings").PutFirst(store.Told, compaction)
	return isFirst
}

// IsNewObjection reports true for an objection to an agent's stop once, among all processes.
// It reports false if it cannot remember the objection, since the agent could then be blocked for ever.
func IsNewObjection(s *state.Session, objection string) (bool, error) {
	if err := RefuseLinks(s); err != nil {
		return false, err
	}
	if !s.Exists() { // the objection is to a failure in another project
		return s.Store.UserFacts(s.ID(), "objections").PutFirst(store.Seen, objection)
	}
	return s.Store.HookFacts().PutFirst(store.Seen, objection)
}

// MaySendBack reports whether the agent may be kept from stopping, which is once in a turn. isContinued means that
// some hook has done so in this turn, which need not have been ours.
func MaySendBack(s *state.Session, isContinued bool) bool {
	facts := s.Store.UserFacts(s.ID(), "stops")
	if !isContinued {
		// Only where that can be remembered is it safe to act after another hook.
		_ = facts.Put(true, store.Seen, "not sent back")
		return true
	}
	return store.Recall[bool](facts, store.Seen, "not sent back") != nil
}

// NoteSentBack notes that the agent is kept from stopping. It returns an error if MaySendBack would allow that again.
func NoteSentBack(s *state.Session) error {
	goesOn(s)
	return s.Store.UserFacts(s.ID(), "stops").Remove(store.Seen, "not sent back")
}

// IsNews reports true once for each thing that the person is told.
func IsNews(s *state.Session, what string) bool {
	facts := s.Store.UserFacts(s.ID(), "stops")
	if slices.Contains(store.Recall[string](facts, store.Told), what) {
		return false
	}
	_ = facts.Put(what, store.Told) // if this fails, the person is told again
	return true
}

// IsTimeToAskForInstall reports true once for a host that the project has from an install of release 2.
func IsTimeToAskForInstall(s *state.Session, host string) bool {
	if !NeedsInstall(s.Project(), host) || !mayRemember(s) {
		return false
	}
	isFirst, _ := s.Store.ChatFacts().PutFirst(store.Told, "install", host)
	return isFirst
}
