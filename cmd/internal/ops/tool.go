package ops

import (
	"path/filepath"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
)

// OpenForTool is OpenWorkplace for one call of an MCP tool. The server outlives a conversation, so the id that
// it has inherited does not count.
func OpenForTool(target Target, caller host.Caller) (Workplace, error) {
	identity, uncertain := caller.Identify(target.ID, target.Getenv)
	target.ID = identity.Session
	target.Host = identity.Host
	target.ByTool = true
	project, err := state.OpenProject(target.Address)
	if err != nil {
		return Workplace{}, err
	}
	// Some clients start their servers in the root folder, which is no project.
	if dir := project.Dir(); dir == filepath.Dir(dir) && !git.HoldsRepository(dir) {
		return Workplace{}, fault.Misuse("this server was started in %s; have the client start it in the project", dir)
	}
	if uncertain != nil {
		refusal := fault.New(fault.BadRequest, fault.SessionAmbiguous, "%v. Call again with the argument session: the id from devstate's "+
			"latest message in this conversation, or that devstate doctor names in your shell", uncertain)
		return Workplace{Project: project, whyNoSession: refusal}, nil
	}
	s, err := Open(target)
	if err == nil && chat.WhereIs(s) != "" { // the server stays where it was started, and the agent may have moved
		target.WorkDir = chat.WhereIs(s)
		if there, err := Open(target); err == nil && chat.OptedIn(there) {
			return Workplace{Project: there.Project(), Session: there}, nil
		}
	}
	return Workplace{Project: project, Session: s}, err
}
