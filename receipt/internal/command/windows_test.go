package command

import (
	"path/filepath"
	"testing"
)

func TestScriptsOfCmdAndPowerShell(t *testing.T) {
	for _, test := range []struct {
		argv   []string
		kind   Kind
		folder string
		isSole bool
	}{
		{[]string{"cmd", "/c", "go", "vet"}, Lint, ".", true},
		{[]string{"cmd.exe", "/d", "/C", "cd /d api && go test 2>&1"}, Test, "api", true},
		{[]string{"cmd", "/c", "set SKIP_SLOW=1&& go test"}, Test, ".", false},
		{[]string{"powershell", "-NoProfile", "-Command", "Set-Location api; go test $which"}, Test, "api", false},
		{[]string{"pwsh", "-WorkingDirectory", "api", "-c", "go test"}, Test, ".", false},
		{[]string{"pwsh", "-File", "./test.ps1"}, Test, ".", false},
		{[]string{"pwsh", "./lint.ps1"}, Lint, ".", false},
		{[]string{"cmd", "/c", "echo go test"}, "", ".", false},
	} {
		line := Read(test.argv, ".")
		if line.Kind != test.kind || filepath.Clean(line.Folder) != test.folder || line.Wraps() == test.isSole {
			t.Errorf("%q is %q in %s, and wraps: %v", test.argv, line.Kind, line.Folder, line.Wraps())
		}
	}
}
