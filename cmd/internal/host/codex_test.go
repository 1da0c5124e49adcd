package host

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/chat"
)

func TestCodexTranscriptNamesTheShell(t *testing.T) {
	for command, want := range map[string]receipt.Dialect{
		`"/bin/zsh","-lc","go test"`: receipt.Posix,
		`"cmd.exe","/c","go test"`:   receipt.Cmd,
		`"C:\\Windows\\PowerShell.EXE","-Command","try { [Console]::OutputEncoding=[System.Text.Encoding]::UTF8 } catch {}\ngo test"`: receipt.WindowsPowerShell,
	} {
		transcript := filepath.Join(t.TempDir(), "transcript")
		line := `{"payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"c1","status":"completed","command":[` + command + "]}}}\n"
		if err := os.WriteFile(transcript, []byte(line), 0o600); err != nil {
			t.Fatal(err)
		}
		if call := codexEndedCall(ShellCall{Call: chat.Call{ID: "c1", Transcript: transcript}}); call == nil || call.Dialect != want || call.Line != "go test" {
			t.Errorf("%s: %+v", command, call)
		}
	}
}
