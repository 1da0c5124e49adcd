package host

import "os"

// isFromGuest reports whether another program than the host has sent an event. Copilot CLI, VS Code and Cursor run
// the hooks in Claude Code's settings, and VS Code runs Copilot CLI's too. Their tools, reports and sessions differ,
// so an answer would promise a record that is not kept.
//
// Variables alone do not tell, since a host that is started in another's shell inherits them. And the host's own
// signs always win, so that a new field in its events cannot end the recording.
func (h Host) isFromGuest(m message) bool {
	if m.Timestamp == nil && m.CursorVersion == nil {
		return false
	}
	switch h.Name {
	case "claude":
		session, _ := h.sessionIn(os.Getenv)
		return session == "" || session != m.SessionID
	case "copilot":
		return os.Getenv("COPILOT_CLI") == "" && !exists(copilotTranscript(m.SessionID))
	}
	return false
}
