package hook

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/ops"
)

// No host puts a sub-agent's task into the event of its start. Each tells it elsewhere, before or after that.

// noteTasks keeps the tasks that an event tells of.
func (c call) noteTasks() {
	e := c.event
	switch {
	case e.Name == host.SubagentStart && e.AgentID != "":
		if name := readCodexThread(e.Transcript).AgentPath; name != "" {
			ops.SubagentHasTask(c.session, e.AgentID, path.Base(name))
		}
	case e.Name == c.host.AfterToolEvent && c.host.SpawnTools != "" && slices.Contains(strings.Split(c.host.SpawnTools, "|"), e.Tool):
		id, task := spawned(e)
		ops.SubagentHasTask(c.session, id, task)
	}
	var running []struct{ ID, Type, Description string }
	_ = json.Unmarshal(e.BackgroundTasks, &running) // any other shape tells nothing
	for _, task := range running {
		if task.Type == "subagent" || task.Type == "" {
			ops.SubagentHasTask(c.session, task.ID, task.Description)
		}
	}
}

// spawned reads the call of a tool that has started a sub-agent.
func spawned(e event) (id, task string) {
	var input struct {
		Description, Prompt string
		Type                string `json:"subagent_type"`
	}
	var response struct{ AgentID string }
	_ = json.Unmarshal(e.ToolInput, &input)
	_ = json.Unmarshal(e.ToolResponse, &response)
	id = response.AgentID
	if id == "" && e.ToolCallID != "" { // Qwen Code makes the id of these two
		id = cmp.Or(input.Type, "general-purpose") + "-" + e.ToolCallID
	}
	return id, cmp.Or(input.Description, input.Prompt)
}
