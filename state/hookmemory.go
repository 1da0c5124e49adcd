package state

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// agentPatience is how long a sub-agent without an end is taken to be at work.
const agentPatience = time.Hour

// FirstTime reports true for a key once, among all processes. It reports false if it cannot
// remember the key.
func (s *Session) FirstTime(key string) (_ bool, err error) {
	return s.store.RememberFirst(store.Seen, key)
}

// SubagentStarted puts a sub-agent into the status.
func (s *Session) SubagentStarted(id, agentType string) (err error) {
	agent := Subagent{ID: model.Brief(receipt.Mask(id)), Type: model.Brief(receipt.Mask(agentType)), StartedAt: s.store.Now().UTC()}
	return s.store.Remember(store.Subagents, id, schemas.JSON(agent, ""))
}

// SubagentHasTask keeps a sub-agent's task, for as long as that is in the status. It may come before the start.
func (s *Session) SubagentHasTask(id, task string) (err error) {
	told := Subagent{ID: model.Brief(receipt.Mask(id)), Task: model.Brief(receipt.Mask(task))}
	return s.store.Remember(store.Tasks, id, schemas.JSON(told, ""))
}

// SubagentStopped takes a sub-agent out of the status.
func (s *Session) SubagentStopped(id string) (err error) {
	return cmp.Or(s.store.Forget(store.Subagents, id), s.store.Forget(store.Tasks, id))
}

// subagents returns the newest first.
func subagents(s store.Store, now time.Time) []Subagent {
	agents := recallSubagents(s, store.Subagents)
	if len(agents) == 0 {
		return agents
	}
	tasks := map[string]string{}
	for _, told := range recallSubagents(s, store.Tasks) {
		tasks[told.ID] = told.Task
	}
	for i, agent := range agents {
		agents[i].Task = tasks[agent.ID]
		agents[i].Unconfirmed = now.Sub(agent.StartedAt) > agentPatience
	}
	slices.SortFunc(agents, func(a, b Subagent) int { return b.StartedAt.Compare(a.StartedAt) })
	return agents
}

func recallSubagents(s store.Store, topic store.Topic) []Subagent {
	agents := []Subagent{}
	for _, fact := range s.Recall(topic) {
		var agent Subagent
		if err := json.Unmarshal(fact, &agent); err == nil {
			agents = append(agents, agent)
		}
	}
	return agents
}
