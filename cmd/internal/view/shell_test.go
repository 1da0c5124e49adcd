package view

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/rules"
)

func TestARenewalForEachShell(t *testing.T) {
	steps := []rules.Step{
		{Argv: []string{"./gradlew.bat", "test", "-Pa.b=1"}, Cwd: "api", Set: []string{"A=b c"}, IsTypable: true},
		{Argv: []string{"go", "vet"}, Cwd: "."},
	}
	for dialect, want := range map[receipt.Dialect]string{
		receipt.Posix: `(cd api && A='b c' ./gradlew.bat test -Pa.b=1) && devstate verify --no-item -- go vet`,
		receipt.Cmd:   `pushd api && set "A=b c" && .\gradlew.bat test -Pa.b=1 && set "A=" && popd && devstate verify --no-item -- go vet`,
		receipt.WindowsPowerShell: `Push-Location -LiteralPath 'api' -ErrorAction Stop; try { $was1=$env:A; $env:A='b c'; ` +
			`try { ./gradlew.bat test '-Pa.b=1'; if (!$?) { throw } } finally { $env:A=$was1 } } finally { Pop-Location }; ` +
			`devstate verify --no-item "--" go vet`,
	} {
		if got := (Style{Dialect: dialect, IsHandsFree: true}).RenewalLine(steps); got != want {
			t.Errorf("%q:\n got %s\nwant %s", dialect, got, want)
		}
	}
}

func TestPowerShellTouchesAndSources(t *testing.T) {
	if _, err := exec.LookPath("pwsh"); err != nil {
		t.Skip("needs pwsh")
	}
	dir := t.TempDir()
	script, old := filepath.Join(dir, "it's [1].ps1"), time.Now().Add(-time.Hour)
	if os.WriteFile(script, []byte("$word = 'sourced'"), 0o644) != nil || os.Chtimes(script, old, old) != nil {
		t.Fatal("cannot write the script")
	}
	style := Style{Dialect: receipt.PowerShell}
	line := style.prepared(rules.Step{Touch: []string{"gone", "it's [1].ps1"}}, style.afterSourcing([]string{"it's [1].ps1"}, "$word"))
	pwsh := exec.Command("pwsh", "-NoProfile", "-Command", line)
	pwsh.Dir = dir
	output, err := pwsh.CombinedOutput()
	info, _ := os.Stat(script)
	if err != nil || strings.TrimSpace(string(output)) != "sourced" || !info.ModTime().After(old.Add(time.Minute)) {
		t.Errorf("%s: %v, %q, and the file is from %s", line, err, output, info.ModTime())
	}
}
