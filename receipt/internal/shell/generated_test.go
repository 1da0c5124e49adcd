package shell

import (
	"flag"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
)

var generatedScripts = flag.Int("scripts", 100, "how many sound scripts to try in each real shell")

// The grammar mixes the constructs of all three shells. Each % is another statement.
var (
	leaves = []string{
		"one", "one", "one", "one", "two", "two", "two", "true", "false", "echo x", "exit", "exit 0", "exit 1", "exit 1", "exit $?", "exit $rc",
		"rc=$?", "rc=0", "rc=1", "export rc=$?", "local rc=$?", "declare rc=0", "readonly rc", "rc=0 :", "unset rc", ": $((rc=0))", ": ${rc:=0}",
		"rc=$((rc+1))", "printf -v rc 0", "read rc", "((rc++))", "let rc=0", "rc+=0", "[ $? -ne 0 ]", "[ $? = 0 ]", "[ $? == 0 ]", "[ $rc -eq 0 ]",
		"[[ $? -ne 0 ]]", "[[ $rc == 0 ]]", "((rc == 0))", "(($? != 0))", "exit ${PIPESTATUS[0]}", "exit $PIPESTATUS", "exit ${pipestatus[1]}",
		"set -e", "set +e", "set -o pipefail", "set -n", "setopt errexit", "builtin set -e", "command set -e", "shopt -s lastpipe",
		"trap 'exit 1' ERR", "trap 'exit 0' EXIT", "trap 'exit' EXIT", "trap 'rc=1' ERR", "trap - ERR", "trap two EXIT", "trap 'exit $rc' EXIT",
		"return", "return 1", "break", "continue", "break 2", "f", "f", "wait", "wait $!", "exec one", "exec true", "command one", "one &>log",
		"eval 'one; two'", "eval 'one && two'", "sh -ec 'one; two'", "echo $(one)", "true $(one)", "export x=$(one)", "two <(one)", "one | cat",
	}
	branches = []string{
		"%; %", "%; %", "% && %", "% && %", "% || %", "% || exit", "% || exit 1", "% || rc=1", "%; rc=$?", "% | %", "% | cat", "! { %; }", "! one",
		"( % )", "{ %; }", "{ % & }", "x=$( % )", "time { %; }", "if %; then %; fi", "if %; then %; else %; fi", "if %; then %; else exit 1; fi",
		"for i in 1 2; do %; done", "while %; do %; break; done", "case $? in 0) %;; *) %;; esac", "case $rc in 0) %;; *) exit 1;; esac",
	}
	openings = []string{"", "", "set -e; ", "set -e; ", "rc=0; ", "f() { %; }; ", "set -e; f() { %; }; ", "trap 'exit 1' ERR; ", "set -eo pipefail; "}
	closings = []string{"", "", "", "; exit $rc", "; %", "; %"}
)

func generate(random *rand.Rand) string {
	pick := func(choices []string) string { return choices[random.IntN(len(choices))] }
	script := pick(openings) + "%" + pick(closings)
	for range random.IntN(5) {
		parts := strings.Split(script, "%")
		at := 1 + random.IntN(len(parts)-1)
		script = strings.Join(parts[:at], "%") + pick(branches) + strings.Join(parts[at:], "%")
		if !strings.Contains(script, "%") {
			break
		}
	}
	for strings.Contains(script, "%") {
		script = strings.Replace(script, "%", pick(leaves), 1)
	}
	return script
}

func TestWhatIsCalledSoundHidesNoFailure(t *testing.T) {
	for _, shell := range []string{"dash", "bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(err)
			}
			r := newRig(t)
			random := rand.New(rand.NewPCG(1, 2))
			for tried := 0; tried < *generatedScripts; {
				argv := []string{shell, "-c", generate(random)}
				mayNeverEnd := strings.Contains(argv[2], "while") && (strings.Contains(argv[2], "continue") || strings.Contains(argv[2], "set -n"))
				if !strings.Contains(argv[2], "one") || mayNeverEnd || findHazard(argv) != nil {
					continue
				}
				tried++
				if r.hides(t, argv) {
					t.Errorf("%q hid a failure", argv[2])
				}
			}
		})
	}
}
