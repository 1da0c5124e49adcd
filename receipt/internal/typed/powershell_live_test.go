//go:build live && unix

package typed

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// fakeCheck notes how it was run, and exits with the code that a variable of its name has.
const fakeCheck = `#!/bin/sh
name=${0##*/}; eval "code=\$$name"
echo one; sleep 0.05; echo two >&2; echo three
{ printf '%s|%s|%s|%s' "$code" "$PWD" "$A" "$name"; for word; do printf '|%s' "$word"; done; echo; } >>"$RUNS"
exit "$code"
`

// TestPowerShellAgrees runs made-up lines in a real PowerShell, with checks that fail in silence or are missing.
// Each pass that is read from a line must be one that has happened, with those words, that folder and that variable.
func TestPowerShellAgrees(t *testing.T) {
	pwsh, err := exec.LookPath("pwsh")
	if err != nil {
		t.Skip("pwsh is not on PATH")
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	call := func(name string) string {
		words := pick("", "", " .", " 'a b' \"it's\"", " -x=a.b", " --y=$env:A", " a,b 1.10", " `\n  z", " \"x`$y\" '--'")
		tail := pick("", "", "", "", "", "", " 2>&1", " 2>&1 | Select-Object -Last 2", " | Select-Object -First 1", " | cat", " *> log", " > missing/log",
			" | Tee-Object log", " 2>&1 | ForEach-Object { \"$_\" }", " | Select-String nothing", " | Out-Null", " | Select-Object -Typo")
		return fmt.Sprintf(pick("%s", "%s", "%s", "%s", "%s", "%s", "%s", "%s", "& %s", "$out = %s", "(%s)", "& { %s }", "try { %s } finally { echo end }"), name+words+tail)
	}
	passes, home := 0, t.TempDir()
	for range 150 {
		line := pick("", "", "", "", "cd sub; ", "$env:A = '1'; ", "Push-Location sub\n", "$ErrorActionPreference = 'Stop'; ", "cd missing; ") + fmt.Sprintf(pick(
			"%s; %s", "%s && %s", "%s || %s", "%s; if ($?) { %s }", "%s; if (!$?) { throw }; %s", "%s; if ($LASTEXITCODE -eq 0) { %s } else { echo no }",
			"%s\nif ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }\n%s", "%s; $a = $LASTEXITCODE; %s; if ($a -ne 0) { exit $a }", "%s; $ok = $?; %s; if (-not $ok) { exit 1 }",
			"%s && cd sub; %s", "%s; if ($?) { $env:A = '2' }; %s",
		), call("mypy"), call("eslint")) + pick("", "", "", "", "", "", "; echo done", "; exit $LASTEXITCODE", "; ls", "; exit", "; \"code: $LASTEXITCODE\"")
		dialect, text := PowerShell, line
		if random.IntN(2) == 0 {
			dialect, text = WrappedPowerShell, line+"\n; if ($null -ne $LASTEXITCODE) { exit $LASTEXITCODE }; if (!$?) { exit 1 }"
		}
		codes := []string{"mypy=" + pick("0", "0", "0", "0", "3", "3", "missing"), "eslint=" + pick("0", "0", "0", "0", "0", "4", "missing")}
		dir, report, runs := runInPowerShell(t, pwsh, home, text, codes)
		for _, o := range readIn(dialect, line, dir).Outcomes(report, func(*Step) *Capture { return nil }) {
			run := strings.Join(slices.Concat([]string{fmt.Sprint(o.ExitCode), o.Dir, strings.TrimPrefix(strings.Join(o.Variables, ""), "A=")}, o.Argv), "|")
			if o.Fate != Exited || !o.isExact || o.HidesVariables {
				continue
			}
			passes++
			if !slices.Contains(runs, run) {
				t.Errorf("%s with %v: %s\nwas read as %s, but ran as %q, exit %d:\n%s", dialect, codes, line, run, runs, *report.ExitCode, report.Output)
			}
		}
	}
	t.Logf("%d exit codes were read", passes)
	if passes < 20 {
		t.Error("that is too few to show anything")
	}
}

func runInPowerShell(t *testing.T, pwsh, home, text string, codes []string) (dir string, report Report, runs []string) {
	dir, _ = filepath.EvalSymlinks(newFolder(t))
	for _, code := range codes {
		if name, value, _ := strings.Cut(code, "="); value != "missing" {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(fakeCheck), 0o755); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, name := range []string{"sleep", "cat", "ls", "dirname"} {
		path, err := exec.LookPath(name)
		if err = errors.Join(err, os.Symlink(path, filepath.Join(dir, name))); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command(pwsh, "-NoProfile", "-NonInteractive", "-Command", text)
	cmd.Dir = dir
	cmd.Env = append(slices.Clone(codes), "PATH="+dir, "HOME="+home, "RUNS="+filepath.Join(dir, "runs"), "DOTNET_ROOT="+os.Getenv("DOTNET_ROOT"),
		"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	noted, _ := os.ReadFile(filepath.Join(dir, "runs"))
	return dir, Report{Output: string(output), ExitCode: new(cmd.ProcessState.ExitCode())}, strings.Split(string(noted), "\n")
}
