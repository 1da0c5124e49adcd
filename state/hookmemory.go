package state

import (
	"encoding/json"
	"slices"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/model"
	"example.com/devstate.git/state/internal/store"
)

// agentPatience is how long a sub-agent without an end is taken to be at work.
const agentPatience = time.Hour

// FirstTime reports true for a key once, among all processes. It reports false if it cannot
// remember the key.
func (s *Session) FirstTime(key string) (_ bool, err error) {
	defer asRefusal(&err)
	return s.store.RememberFirst(store.Seen, key)
}

// SubagentStarted puts a sub-agent into the status.
func (s *Session) SubagentStarted(id, agentType string) (err error) {
	defer asRefusal(&err)
	agent := Subagent{ID: model.Brief(receipt.Mask(id)), Type: model.Brief(receipt.Mask(agentType)), StartedAt: s.store.Now().UTC()}
	return s.store.Remember(store.Subagents, id, format.JSON(agent, ""))
}

// SubagentStopped takes a sub-agent out of the status.
func (s *Session) SubagentStopped(id string) (err error) {
	defer asRefusal(&err)
	return s.store.Forget(store.Subagents, id)
}

// subagents returns the newest first.
func subagents(s store.Store, now time.Time) []Subagent {
	agents := []Subagent{}
	for _, fact := range s.Recall(store.Subagents) {
		var agent Subagent
		if err := json.Unmarshal(fact, &agent); err != nil {
			continue
		}
		agent.Unconfirmed = now.Sub(agent.StartedAt) > agentPatience
		agents = append(agents, agent)
	}
	slices.SortFunc(agents, func(a, b Subagent) int { return b.StartedAt.Compare(a.StartedAt) })
	return agents
}
