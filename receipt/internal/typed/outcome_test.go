package typed

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/devstate.git/receipt/internal/command"
)

const (
	goPass = "ok  \tm\t0.1s\n"
	goFail = "--- FAIL: TestB (0.00s)\nFAIL\nFAIL\tm\t0.1s\n"
	vetSay = "m.go:3:2: unreachable code\n"
)

// newFolder returns a folder with the files that the tests' lines name.
func newFolder(t *testing.T) string {
	dir := t.TempDir()
	for name, text := range map[string]string{"sub/a_test.py": "", "sub/b_test.py": "", "env.sh": "", ".venv/bin/activate": "", "unit.log": goFail} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func read(text, dir string) *Line { return readIn(Posix, text, dir) }

func TestOutcomes(t *testing.T) {
	dir := newFolder(t)
	for _, test := range []struct {
		line     string
		exitCode int
		output   string
		want     string
	}{
		{"go test ./...", 0, goPass, "go test ./... 0"},
		{"cd sub && go test 2>&1", 3, "", "go test 3"},
		{"go vet && go test && echo done", 0, goPass, "go vet 0; go test 0"},
		{"go vet || exit 1; go test", 0, goPass, "go vet 0; go test 0"},
		{"set -o pipefail; go test | tail -3", 0, goPass, "go test 0"},
		{"set -o pipefail; go test | tail -3", 1, goFail, "go test 1"},
		{"run() { go test; }; run", 1, goFail, "go test 1"},
		{"go test && grep x README", 1, goFail, "go test 1"},

		// The exit code is another command's.
		{"go test | tail", 0, goPass, "go test unproven"},
		{"go test | tail", 0, goFail, "go test failed"},
		{"go test | grep FAIL", 1, "", "go test unproven"},
		{"go vet 2>&1 | head", 0, vetSay, "go vet failed"},
		{"make test | tail -1", 0, "make: *** [Makefile:2: test] Error 1\n", "make test failed"},
		{"go vet; go test", 0, goPass, "go vet unproven; go test 0"},
		{"set -e; go vet; go test", 0, goPass, "go vet unproven; go test 0"},
		{"go test || true", 0, goFail, "go test failed"},
		{"! go test", 0, goFail, "go test failed"},
		{"test -e env.sh || exit 0; go vet", 0, "", ""},
		{"trap 'exit 0' EXIT; go test", 0, goFail, "go test failed"},
		{"go test >unit.log 2>&1; echo done", 0, "done\n", "go test failed"},
		{"go vet | tail; pytest | tail", 0, "1 failed in 0.1s\n", "go vet unproven; pytest failed"},
		{"go test | tail; pytest | tail", 0, goFail, "go test failed; pytest unproven"},
		{"go test & wait", 0, goFail, "go test failed"},
		{"go test &", 0, "", ""},

		// The line has failed, in one of several commands.
		{"go vet && go test", 1, vetSay, "go vet 1"},
		{"go vet && go test", 1, goFail, "go vet 0; go test 1"},
		{"npm run lint && npm run build", 1, "oops\n", "npm run lint failed; npm run build failed"},
		{"go test && git commit -m x", 1, goPass + "nothing to commit\n", "go test unproven"},
		{"go build && ./app", 2, "usage: app\n", "go build unproven"},
		{"pip install . && pytest", 1, "ERROR: no such package\n", ""},
		{"pip install . && pytest", 1, "No module named x\n", "pytest failed"},
		{"git pull && make test", 1, "fatal: no remote\n", ""},
		{"git pull && make test", 2, "oops\n", "make test failed"},

		// The output is not, or not only, the check's.
		{"go test >/dev/null", 0, "", "go test unproven"},
		{"gofmt -l . >/dev/null", 0, "", "gofmt -l . unproven"},
		{"go vet >/dev/null", 0, "", "go vet 0"},
		{"go test ./a && go test -run X ./b", 0, goPass + "ok  \tm/b\t0.1s [no tests to run]\n", "go test ./a unproven; go test -run X ./b unproven"},
		{"go test | tail; cat ci.log", 0, goPass + goFail, "go test unproven"},
		{"go test && gh run view", 0, goPass + goFail, "go test 0"},
		{"docker exec app go test", 0, goPass, "docker exec app go test unproven"},
		{"docker exec app go test", 1, goFail, "docker exec app go test 1"},
		{"cd $WHERE && go test", 0, goPass, "bash -ec cd $WHERE; go test unproven"},

		// The folder or the variables depend on a command that may have failed.
		{"git pull && cd sub; go test", 0, goPass, "go test unproven"},
		{"git pull && export DB=1; go test", 0, goPass, "go test unproven"},
		{"git pull && set -o pipefail; go vet | tail", 0, "", "go vet unproven"},
		{"! git diff --quiet && cd sub; go test", 0, goPass, "go test unproven"},
		{"git pull && cd sub && go test", 0, goPass, "go test 0"},
		{"cd sub && export DB=1; go test", 0, goPass, "go test 0"},
		{"(git pull && cd sub); go test", 0, goPass, "go test 0"},
		{"cd missing; go test", 0, goPass, "go test unproven"},
		{"cd missing; go test", 1, goFail, "go test failed"},

		// Nothing has run.
		{"cat ci.log # go test", 0, goFail, ""},
		{"cat <<E\ngo test\nE", 0, "go test\n", ""},
		{"docker exec app cat scripts/test.sh", 0, "", ""},
		{"go() { echo dry; }; go test", 0, "dry\n", ""},
		{"false && go vet", 1, "", ""},
		{"cd missing && go vet | tail", 1, "cd: missing: No such file or directory\n", ""},
		{"if [ -e x ]; then go vet; fi", 0, "", ""},
		{"pytest | tail", 0, "bash: line 1: pytest: command not found\n", ""},
		{"pytest", 127, "zsh:1: command not found: pytest\n", ""},
		{"go test 'unclosed", 2, "", ""},
	} {
		if got := fatesOf(read(test.line, dir), Report{Output: test.output, ExitCode: &test.exitCode}); got != test.want {
			t.Errorf("%s, exit %d, %q:\n got %q\nwant %q", test.line, test.exitCode, test.output, got, test.want)
		}
	}
}

func TestWordsFoldersAndVariables(t *testing.T) {
	dir := newFolder(t)
	for line, want := range map[string]string{
		`cd sub && pytest *_test.py '*' a\ b "$PKG"`:      `sub: "pytest" "a_test.py" "b_test.py" "*" "a b" "./pkg"`,
		`pushd sub; pushd ../.venv; popd; popd; go test`:  `.: "go" "test"`,
		`cd missing; go test`:                             `.: "go" "test"`,
		`(cd sub); cd ~/sub; cd -; go test`:               `.: "go" "test"`,
		`N=1; export A=$N; B=2 command go test -count=$N`: `.: A=1 B=2 "go" "test" "-count=1"`,
		`for os in linux; do GOOS=$os go build; done`:     `.: GOOS=linux "go" "build"`,
		`PATH=$X:$PATH GOCACHE=$X go test`:                `.: "go" "test"`,
		`source .venv/bin/activate; pytest`:               `.: "pytest"`,
		`. ./env.sh; go test`:                             `.: hidden "go" "test"`,
		`DB=$(cat db) go test`:                            `.: hidden "go" "test"`,
		`export $(cat .env); go test`:                     `.: hidden "go" "test"`,
		`[ -e x ] || export DB=1; go test`:                `.: hidden "go" "test"`,
		`P=$(go list ./...); go test $P`:                  `.: "bash" "-ec" "P=$(go list ./...); go test $P"`,
		`for f in $(ls); do pytest $f; done`:              `.: "bash" "-ec" "for f in $(ls); do pytest $f; done"`,
		`eslint src/*.{js,ts}`:                            `.: "bash" "-ec" "eslint src/*.{js,ts}"`,
	} {
		if got := describedCheck(read(line, dir), dir); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

// describedCheck spells the folder, the variables and the words of a line's first check.
func describedCheck(line *Line, dir string) string {
	check := line.Checks()[0]
	folder, _ := filepath.Rel(dir, check.Dir)
	got := append([]string{folder + ":"}, check.Variables...)
	if check.HidesVariables {
		got = append(got, "hidden")
	}
	for _, word := range check.Argv {
		got = append(got, fmt.Sprintf("%q", word))
	}
	return strings.Join(got, " ")
}

func TestFunctions(t *testing.T) {
	dir := newFolder(t)
	program, purpose := command.Hints()
	for line, want := range map[string]string{
		"cd sub && go vet | tail; go test; ./gradlew test":                        "go ./gradlew",
		"set -eo pipefail; timeout 9 python3.12 -m pytest | tail":                 "timeout",
		"python3 server.py & ./scripts/run-e2e.sh":                                "./scripts/run-e2e.sh",
		"x=$(.venv/bin/mypy .)":                                                   ".venv/bin/mypy",
		"source s || true && : && eval 'npm run lint' < /dev/null && pwd -P >| f": "npm",
		`eval "$(devstate shell-init)"; cargo clippy`:                             "cargo",

		"go version": "", "go test &": "", "go run . & go test": "", "command go test": "", "go test >/dev/full": "",
		"which go && go test": "", "command -v go; go test": "", "time go test": "", ". ./env.sh; go test": "",
		"f() { :; }; go test": "", "set -x; go test": "", "eval x; go test": "", "nvm use; npm test": "",
		"direnv exec . go test": "", "docker compose exec app pytest": "",
	} {
		if got := strings.Join(read(Unwrap(line), dir).Functions(), " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
		if isHinted := regexp.MustCompile(program).MatchString(line) && regexp.MustCompile(purpose).MatchString(line); want != "" && !isHinted {
			t.Errorf("%s: the shell would not ask for its functions", line)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("cd sub && A=1 go test ./... 2>&1 | tail -5 || exit 1", goFail, 1)
	f.Fuzz(func(t *testing.T, line, output string, exitCode int) {
		dialect := []Dialect{Posix, PowerShell, WindowsPowerShell, WrappedPowerShell, Cmd}[len(output)%5]
		for _, o := range readIn(dialect, Unwrap(line), "/nowhere").Outcomes(Report{Output: output, ExitCode: &exitCode}, func(*Step) *Capture { return nil }) {
			if len(o.Argv) == 0 || o.Fate != Exited && o.Why == "" {
				t.Errorf("%q has an outcome without a command or a reason: %+v", line, o)
			}
		}
	})
}
