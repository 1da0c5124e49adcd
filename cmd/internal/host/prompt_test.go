package host

import "testing"

func TestUserWords(t *testing.T) {
	for _, c := range []struct{ name, prompt, want string }{
		{"plain", " Round to cents\n", "Round to cents"},
		{"selection", "<ide_selection>a < b</ide_selection>\nRound these", "Round these"},
		{"both sides", "<ide_opened_file>m.go</ide_opened_file>Mend it\n<system-reminder>x</system-reminder>", "Mend it"},
		{"attributes", `<teammate-message id="a">done</teammate-message>`, ""},
		{"notification with a trailer", "<task-notification>done</task-notification>\nRead the file", ""},
		{"local command", "<local-command-stdout>ok</local-command-stdout>", ""},
		{"shell", "<bash-input>ls</bash-input><bash-stdout>m.go</bash-stdout>", ""},
		{"never closed", "<hook_context>status", ""},
		{"command", "<command-name>/fix</command-name>\n<command-args>the banner</command-args>", "/fix the banner"},
		{"bare command", "<command-name>/fix</command-name>\n<command-args></command-args>", ""},
		{"typed bare command", "/model", ""},
		{"editor's context", "# Context from my IDE setup:\n- m.go\n## My request for Codex:\nMend it", "Mend it"},
		{"editor's context alone", "# Context from my IDE setup:\n- m.go", ""},
		{"delegation", "<codex_delegation><id>7</id><input>Mend it</input></codex_delegation>", "Mend it"},
		{"interruption", "[Request interrupted by user]", ""},
		{"mentioned tag", "Strip <system-reminder> too", "Strip <system-reminder> too"},
		{"quoted tag", "Parse `<bash-input>ls</bash-input>`", "Parse `<bash-input>ls</bash-input>`"},
		{"the user's markup", "<b>Total</b> is too wide", "<b>Total</b> is too wide"},
	} {
		if got := userWords(c.prompt); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
