package chat

import (
	"errors"
	"slices"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// subagentPatience is how long a sub-agent whose end was not seen is believed to be at work.
const subagentPatience = time.Hour

// A Subagent is a sub-agent whose start a hook has seen, but not its end.
type Subagent struct {
	ID        string    `json:"agent_id"`
	Type      string    `json:"agent_type"`
	StartedAt time.Time `json:"started_at"`
	// Task is the start of what it was asked to do, if its host has told us.
	Task string `json:"task,omitempty"`
	// Unconfirmed means that it has probably ended without a hook seeing that.
	Unconfirmed bool `json:"unconfirmed"`
}

// SubagentStarted puts a sub-agent into the status.
func SubagentStarted(s *state.Session, id, agentType string) error {
	return putSubagent(s, store.Subagents, id, Subagent{Type: model.Brief(receipt.Mask(agentType)), StartedAt: s.Store.Now().UTC()})
}

// SubagentHasTask notes what a sub-agent is to do. A host may tell that before or after the start.
func SubagentHasTask(s *state.Session, id, task string) error {
	return putSubagent(s, store.Tasks, id, Subagent{Task: model.Brief(receipt.Mask(task))})
}

// putSubagent does nothing in a chat without a session, which has no status to show sub-agents in.
func putSubagent(s *state.Session, topic store.Topic, id string, agent Subagent) error {
	if !s.Exists() {
		return nil
	}
	if err := RefuseLinks(s); err != nil {
		return err
	}
	agent.ID = model.Brief(receipt.Mask(id))
	return s.Store.HookFacts().Put(agent, topic, id)
}

// SubagentStopped takes a sub-agent out of the status.
func SubagentStopped(s *state.Session, id string) error {
	if err := RefuseLinks(s); err != nil {
		return err
	}
	facts := s.Store.HookFacts()
	return errors.Join(facts.Remove(store.Subagents, id), facts.Remove(store.Tasks, id))
}

// Subagents returns a session's sub-agents, newest first.
func Subagents(s *state.Session) []Subagent {
	facts := s.Store.HookFacts()
	agents := store.Recall[Subagent](facts, store.Subagents)
	if agents == nil {
		return []Subagent{}
	}
	tasks := map[string]string{}
	for _, told := range store.Recall[Subagent](facts, store.Tasks) {
		tasks[told.ID] = told.Task
	}
	for i, agent := range agents {
		agents[i].Task = tasks[agent.ID]
		agents[i].Unconfirmed = s.Store.Now().Sub(agent.StartedAt) > subagentPatience
	}
	slices.SortFunc(agents, func(a, b Subagent) int { return b.StartedAt.Compare(a.StartedAt) })
	return agents
}
