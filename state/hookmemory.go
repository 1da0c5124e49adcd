package state

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
)

// What hooks remember lies beside the state, one file to a fact. So it needs no lock and
// raises no generation, and losing it loses no claim.

const (
	agentPrefix = "agent-"
	// agentPatience is how long a sub-agent without an end is taken to be at work.
	agentPatience = time.Hour
)

func (s *Session) hookFile(prefix, key string) string {
	return s.path(hooksName, prefix+hashOf([]byte(key))[:32])
}

func (s *Session) makeHookFolder() error {
	if !exists(s.path(currentName)) {
		return s.absent()
	}
	if err := s.disk.Mkdir(s.path(hooksName)); err != nil {
		return writeFault(err)
	}
	return nil
}

// FirstTime reports true for a key once, among all processes. It reports false if it cannot
// remember the key.
func (s *Session) FirstTime(key string) (bool, error) {
	if err := s.makeHookFolder(); err != nil {
		return false, err
	}
	file, err := os.OpenFile(s.hookFile("seen-", key), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	if err != nil {
		return false, writeFault(err)
	}
	_ = file.Close()
	return true, nil
}

// SubagentStarted puts a sub-agent into the status.
func (s *Session) SubagentStarted(id, agentType string) error {
	if err := s.makeHookFolder(); err != nil {
		return err
	}
	agent := Subagent{ID: brief(id), Type: brief(agentType), StartedAt: time.Now().UTC()}
	if err := s.disk.WriteAt(s.hookFile(agentPrefix, id), 0, encodeJSON(agent, "")); err != nil {
		return writeFault(err)
	}
	return nil
}

// SubagentStopped takes a sub-agent out of the status.
func (s *Session) SubagentStopped(id string) error {
	if err := s.disk.Remove(s.hookFile(agentPrefix, id)); err != nil {
		return writeFault(err)
	}
	return nil
}

func (s *Session) subagents(now time.Time) []Subagent {
	agents := []Subagent{}
	found, _ := os.ReadDir(s.path(hooksName))
	for _, entry := range found {
		if !strings.HasPrefix(entry.Name(), agentPrefix) {
			continue
		}
		var agent Subagent
		if data, err := os.ReadFile(s.path(hooksName, entry.Name())); err == nil && json.Unmarshal(data, &agent) == nil {
			agent.Unconfirmed = now.Sub(agent.StartedAt) > agentPatience
			agents = append(agents, agent)
		}
	}
	slices.SortFunc(agents, func(a, b Subagent) int { return b.StartedAt.Compare(a.StartedAt) })
	return agents
}
