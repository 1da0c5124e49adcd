package e2e

import (
	"fmt"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

// Other programs run the hooks in Claude Code's settings, and in Copilot CLI's.
func TestAHookAnswersOnlyItsOwnHost(t *testing.T) {
	t.Parallel()
	const (
		timestamp = `"hook_event_name":"SessionStart","session_id":"%s","timestamp":"2026-01-01T00:00:00.000Z"`
		cursor    = `"hook_event_name":"sessionStart","session_id":"%s","conversation_id":"c","cursor_version":"3.2.16","cwd":null,"source":7`
		plain     = `"hook_event_name":"SessionStart","session_id":"%s"`
	)
	p := rig.NewFolder(t)
	p.Run("install", "claude", "copilot", "--global")
	for i, c := range []struct {
		name, hook, fields, variable string
		isOwn                        bool
	}{
		{"Copilot", "claude", timestamp, "COPILOT_CLI=1", false},
		{"Copilot in Claude's shell", "claude", timestamp, "CLAUDE_CODE_SESSION_ID=outer", false},
		{"Cursor", "claude", cursor, "CURSOR_VERSION=3.2.16", false},
		{"VS Code", "copilot", timestamp, "TERM_PROGRAM=vscode", false},
		{"a Claude that sends the time", "claude", timestamp, "CLAUDE_CODE_SESSION_ID=chat-4", true},
		{"Claude in Copilot's shell", "claude", plain, "COPILOT_CLI=1", true},
		{"Claude in Cursor's terminal", "claude", plain, "CURSOR_VERSION=3.2.16", true},
		{"Copilot at its own hook", "copilot", timestamp, "COPILOT_CLI=1", true},
	} {
		before := p.Listing(p.Home)
		event := fmt.Sprintf("{"+c.fields+"}", fmt.Sprint("chat-", i))
		a := p.With(c.variable).Feed(event, "hook", c.hook, "--global").Exits(0)
		if c.isOwn {
			a.Says("devstate records your tests")
		} else if a.Stdout+a.Stderr != "" || p.Listing(p.Home) != before {
			t.Errorf("%s has left a file, or got an answer: %s", c.name, a.Stdout+a.Stderr)
		}
	}
}
