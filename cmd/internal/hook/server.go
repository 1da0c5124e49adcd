package hook

import (
	"encoding/json"
	"strings"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/view"
)

// nameSession gives a call of one of our MCP tools its session, where the host tells the server nothing that
// outlasts a /clear. It allows nothing: the user is asked as before.
func (c call) nameSession() answer {
	const argument = "session"
	e := c.event
	tool, isOurs := strings.CutPrefix(e.Tool, c.host.ServerToolPrefix)
	isOurs = isOurs && !strings.Contains(tool, "_") // that is the rest of another server's name
	var input map[string]json.RawMessage
	var named string
	if err := json.Unmarshal(e.ToolInput, &input); err != nil || input == nil {
		input = map[string]json.RawMessage{}
	}
	_ = json.Unmarshal(input[argument], &named) // what is no text names nothing
	if !isOurs || named != "" || tool == "notes" {
		return answer{}
	}
	input[argument], _ = json.Marshal(c.address.ID) // a text always encodes
	output := &eventOutput{Event: e.Name}
	switch c.host.Naming {
	case host.ByUpdatedInput:
		output.UpdatedInput = input
	case host.ByToolInput:
		output.ToolInput = input
	case host.ByRefusal:
		output.Permission = "deny"
		output.PermissionReason = view.AskForSession(c.address.ID)
	default:
		return answer{}
	}
	return answer{Output: output}
}
