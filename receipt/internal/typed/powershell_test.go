package typed

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"example.com/devstate.git/receipt/internal/command"
)

func readIn(dialect Dialect, text, dir string) *Line {
	getenv := func(name string) string { return map[string]string{"USERPROFILE": dir, "PKG": "./pkg"}[name] }
	isCheck := func(argv []string, dir string) bool { return command.Read(argv, dir).Kind != "" }
	return Read(text, Shell{Dialect: dialect, Dir: dir, Getenv: getenv, IsCheck: isCheck})
}

func fatesOf(line *Line, report Report) string {
	var fates []string
	for _, o := range line.Outcomes(report, func(*Step) *Capture { return nil }) {
		fate := map[Fate]string{Exited: fmt.Sprint(o.ExitCode), Failed: "failed", Stopped: "stopped", Unproven: "unproven"}[o.Fate]
		fates = append(fates, strings.Join(o.Argv, " ")+" "+fate)
	}
	return strings.Join(fates, "; ")
}

func TestOutcomesOnWindows(t *testing.T) {
	const (
		seven, old, wrapped = PowerShell, WindowsPowerShell, WrappedPowerShell
		notFound            = "mypy: The term 'mypy' is not recognized as a name of a cmdlet, function, script file, or executable program.\n"
		notFoundInGerman    = "mypy : Die Benennung \"mypy\" wurde nicht erkannt.\r\n    + CategoryInfo          : ObjectNotFound: (mypy:String) [], CommandNotFoundException\r\n"
		refused             = "At line:1 char:8\r\n    + CategoryInfo          : ParserError: (:) [], ParentContainsErrorRecordException\r\n"
	)
	dir := newFolder(t)
	utf16 := "\xff\xfe" + strings.Join(strings.Split(strings.ReplaceAll(goFail, "\n", "\r\n"), ""), "\x00") + "\x00"
	if err := os.WriteFile(filepath.Join(dir, "wide.log"), []byte(utf16), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		dialect  Dialect
		line     string
		exitCode int
		output   string
		want     string
	}{
		{seven, "cd sub; go test ./...", 0, goPass, "go test ./... 0"},
		{seven, "go vet && go test", 0, goPass, "go vet 0; go test 0"},
		{seven, "go vet && go test", 1, goFail, "go vet 0; go test failed"},
		{old, "go vet; if ($?) { go test }", 0, goPass, "go vet 0; go test 0"},
		{old, "go vet; if ($?) { go test }", 1, vetSay, "go vet failed"},
		{old, "go vet\r\nif ($LASTEXITCODE -ne 0) {\r\n  exit $LASTEXITCODE\r\n}\r\ngo test", 0, goPass, "go vet 0; go test 0"},
		{old, "go vet; if (-not $?) { throw 'no' }; go test", 0, goPass, "go vet 0; go test 0"},
		{old, "go test; $code = $LASTEXITCODE; git status; exit $code", 0, goPass, "go test 0"},
		{old, "Push-Location sub; try { go test; exit $LASTEXITCODE } finally { Pop-Location }", 0, goPass, "go test 0"},
		{seven, "go test 2>&1 | Select-Object -Last 20", 0, goPass, "go test 0"},
		{seven, `go test 2>&1 | % { "$_" }`, 0, goPass, "go test 0"},
		{seven, "go vet; if ($LASTEXITCODE -eq 0) { go test } else { exit 1 }", 0, goPass, "go vet 0; go test 0"},
		{seven, `.\gradlew.bat build`, 0, "", "./gradlew.bat build 0"},
		{seven, "cmd /c npm.cmd run lint", 0, "", "cmd /c npm.cmd run lint 0"},
		{wrapped, `go test; Write-Host "exit: $($LASTEXITCODE)"`, 0, goPass, "go test 0"},
		{wrapped, "go test; echo done", 2, "", "go test 2"},

		// The exit code says nothing of the check.
		{seven, "go vet; go test", 0, goPass, "go vet unproven; go test 0"},
		{seven, "go test; echo done", 0, goPass, "go test unproven"},
		{seven, "go test; echo done", 0, goFail, "go test failed"},
		{wrapped, "go test | Select-Object -First 5", 0, goPass, "go test unproven"},
		{wrapped, "go test | findstr ok", 0, goPass, "go test unproven"},
		{wrapped, "go vet; git status", 0, "", "go vet unproven"},
		{wrapped, "go vet; exit 0", 0, "", "go vet unproven"},
		{wrapped, "go vet; $global:LASTEXITCODE = 0", 0, "", "go vet unproven"},
		{wrapped, "go vet; if ($LASTEXITCODE -ne 0) { exit 1 }", 1, "", "go vet failed"},
		{seven, "go test *> wide.log; Get-Content wide.log -Tail 1", 0, "", "go test failed"},
		{seven, "go test | Out-Null", 0, "", "go test unproven"},
		{seven, "$out = go test", 0, "", "go test unproven"},

		// Version 5.1 takes text on a redirected stderr for a failure.
		{old, "go vet 2>&1", 1, "go : downloading\n", "go vet unproven"},
		{old, "go test 2>&1", 1, goFail, "go test failed"},
		{seven, "go vet 2>&1", 1, "oops\n", "go vet failed"},
		{wrapped, "go vet 2>&1; if ($?) { go build }", 0, "", "go vet 0"},

		// A form that is not known proves no pass, and hides no failure.
		{seven, "function go { 'dry' }; go vet", 0, "dry\n", "go vet unproven"},
		{seven, "Set-Alias go true; go vet", 0, "", "go vet unproven"},
		{seven, "try { go test } catch { }", 0, goFail, "go test failed"},
		{seven, "1..2 | ForEach-Object { go test }", 0, goFail, "go test failed"},
		{seven, "& { go vet }", 0, "", ""},
		{seven, "[Environment]::SetEnvironmentVariable('A', '1'); go vet", 0, "", "go vet unproven"},
		{seven, `.\setup.ps1; go vet`, 0, "", "go vet unproven"},
		{seven, "go vet &", 0, "", "go vet unproven"},
		{seven, "go test $which", 0, goPass, ""},
		{seven, "go test $which", 1, goFail, "pwsh -NoProfile -Command go test $which failed"},
		{seven, "git status; cd missing; go test", 1, goFail, "go test failed"},
		{seven, "cd missing; go test", 0, goPass, "go test unproven"},

		// Nothing has run.
		{wrapped, "go vet; mypy .", 0, notFound, "go vet unproven"},
		{wrapped, "go vet; mypy .", 2, notFound, "go vet failed"},
		{wrapped, "go version; mypy .", 0, notFoundInGerman, ""},
		{wrapped, "go version; go vet > missing/log", 0, "Out-File: Could not find a part of the path\n", "go vet unproven"},
		{wrapped, "go version; go vet | Select-Object -Lst 5", 0, "Select-Object: A parameter cannot be found\n", "go vet unproven"},
		{old, "go vet && go test", 1, refused, ""},
		{seven, "cd missing && go vet", 1, "Set-Location: Cannot find path\n", ""},
		{seven, "if (Test-Path x) { go vet }", 0, "", ""},
		{seven, "@'\ngo test\n'@ | Set-Content x # ; go vet", 0, "", ""},

		{Cmd, `cd /d sub && set "A=1" && go vet && go test 2>&1`, 0, goPass, "go vet 0; go test 0"},
		{Cmd, "go vet & go test", 0, goPass, "go vet unproven; go test 0"},
		{Cmd, "go test | findstr FAIL", 0, goFail, "go test failed"},
		{Cmd, "go test >nul", 0, "", "go test unproven"},
		{Cmd, "go vet %WHICH%", 0, "", "go vet %WHICH% unproven"},
		{Cmd, "dir || echo no && go vet", 0, "", ""},
		{Cmd, "mypy .", 1, "'mypy' is not recognized as an internal or external command,\r\n", ""},
	} {
		if got := fatesOf(readIn(test.dialect, test.line, dir), Report{Output: test.output, ExitCode: &test.exitCode}); got != test.want {
			t.Errorf("%s: %s, exit %d, %q:\n got %q\nwant %q", test.dialect, test.line, test.exitCode, test.output, got, test.want)
		}
	}
}

func TestACutOutputMayLackPowerShellsError(t *testing.T) {
	for line, want := range map[string]string{"go vet": "go vet 0", "go version; go vet": "go vet unproven"} {
		if got := fatesOf(readIn(WrappedPowerShell, line, t.TempDir()), Report{IsCut: true, ExitCode: new(0)}); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestWordsFoldersAndVariablesInPowerShell(t *testing.T) {
	dir := newFolder(t)
	for line, want := range map[string]string{
		"Set-Location -LiteralPath .\\sub; pytest -k 'it''s' `\n \"$env:PKG\"":         `sub: "pytest" "-k" "it's" "./pkg"`,
		`pushd sub; pushd ~\.venv; popd; popd; go test -coverprofile=c.out`:            `.: "go" "test" "-coverprofile=c" ".out"`,
		`$n = 1; $env:A = "x$n"; $env:B='2'; & 'C:\a b\go.exe' test`:                   `.: A=x1 B=2 "C:/a b/go.exe" "test"`,
		`$was=$env:A; try { $env:A='1'; go version } finally { $env:A=$was }; go test`: `.: "go" "test"`,
		`$env:Path += ';C:\go'; .venv\Scripts\Activate.ps1; pytest`:                    `.: "pytest"`,
		`$env:DB = Get-Content db; go test`:                                            `.: hidden "go" "test"`,
		`if (Test-Path x) { $env:DB = '1' }; go test`:                                  `.: hidden "go" "test"`,
		`Remove-Item Env:\DB; go test`:                                                 `.: DB= hidden "go" "test"`,
		`.\scripts\test.ps1 -Fast`:                                                     `.: "pwsh" "-NoProfile" "-File" "./scripts/test.ps1" "-Fast"`,
		`git diff && cd sub; go test`:                                                  `.: "pwsh" "-NoProfile" "-Command" "go test"`,
	} {
		if got := describedCheck(readIn(PowerShell, line, dir), dir); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func TestWindowsOnlyOpensAShellScript(t *testing.T) {
	if runtime.GOOS != "windows" {
		t.Skip("other systems run it")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "gradlew.bat"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{`.\lint.sh`: "", "./mvnw compile": "", "./gradlew assemble": "./gradlew assemble 0"} {
		if got := fatesOf(readIn(PowerShell, line, dir), Report{ExitCode: new(0)}); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestPathsOfGitsBash(t *testing.T) {
	for word, want := range map[string]string{
		"/c/Users/x": "C:/Users/x", "--rootdir=/d/a b": "--rootdir=D:/a b", "/tmp/log": "T:/temp/log",
		"/c": "/c", "/dev/null": "/dev/null", "./c/x": "./c/x",
	} {
		if got := fromMounts(word, "T:/temp"); got != want {
			t.Errorf("%s: got %s, want %s", word, got, want)
		}
	}
}
