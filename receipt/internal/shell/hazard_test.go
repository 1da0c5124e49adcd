package shell

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// In these scripts, one and two are programs that the tests can make fail.
var soundScripts = []string{
	"one", "one && two", "cd . && one 2>&1", "exec one", "one 'a|b;c' # || true", "time one",
	"set -e; one; two", "set -euo pipefail\none | tail -1\ntwo", "set -o errexit; (one; two); { one; two; }",
	"set +e; set -e; one; two", "set -e; one; exit 0", "set -e; two; one && two",
	"A=1; export B=$(pwd) C; echo start; set -x; one", "echo input | one", "out=$(one) && echo \"$out\"",
	"one || exit 1; two", "one || exit; two", "one || { echo x; exit 1; }; two", "one || false", "one && echo ok || exit $?",
	"die() { echo \"$1\"; exit 1; }; one || die a; two", "f() { one || return 1; two; }; f",
	"one; rc=$?; echo done; rm -f log; exit $rc", "one; exit $?", "one; a=$?; two; exit $((a + $?))",
	"one; rc=$?; if [ \"$rc\" -ne 0 ]; then echo bad; exit 1; fi; two", "one; [[ $? == 0 ]]",
	"one; a=$?; two; b=$?; [ $a = 0 ] && [ $b = 0 ]", "one; case $? in 0) echo ok;; *) exit 1;; esac",
	"rc=0; for i in 1 2; do one || rc=1; done; exit $rc", "n=0; one || ((n++)); two || ((n++)); ((n == 0))",
	"for i in 1 2; do one || exit 1; done", "set -e; for i in 1 2; do one; done",
	"one | tee log; exit ${PIPESTATUS[0]}", "one & job=$!; two || exit; wait $job",
	"if one; then two; else exit 1; fi", "if ! one; then exit 1; fi", "if [ -d . ]; then one; else two; fi",
	"[ -f absent ] && echo found; one", "[ -d . ] || mkdir x && one", "! grep -q x /dev/null && one",
	"trap 'rm -f log' EXIT; one", "trap 'exit 1' ERR; one; two", "sh -ec 'one; two'", "eval 'one && two'",
	"one $(ls | head -1) --jobs=$(pwd)", "export PATH=\"$(pwd)/bin:$PATH\"; one", "f() { local rc=0; one || rc=1; return $rc; }; f",
	"for tool in one two; do $tool || exit; done", ": >.env && . ./.env && one", "tidy() { rm -f log; }; trap tidy EXIT INT; one",
	"has() { [ -f \"$1\" ] || return 1; }; if has x; then one; else two; fi",
}

var hazardousScripts = []struct {
	script   string
	cause    cause
	repaired bool
}{
	{"one | tail -1", causePipeline, true},
	{"one 2>&1 | tee log; two", causePipeline, true},
	{"set -e; one | cat", causePipeline, true},
	{"set -o pipefail; set +o pipefail; one | cat", causePipeline, true},
	{"(set -o pipefail); one | cat", causePipeline, true},
	{"one | cat; echo x; exit ${PIPESTATUS[0]}", causePipeline, true},
	{"timeout 9 sh -c 'one | cat' && two", causePipeline, true},
	{"eval 'one | cat'", causePipeline, true},
	{"one; two", causeList, true},
	{"one\necho $?", causeList, true},
	{"one; set -e; two", causeList, true},
	{"set -e; set +e; one; two", causeList, true},
	{"set -e; sh -c 'one; two'", causeList, true},
	{"for i in 1 2; do one; done; echo", causeList, true},
	{"f() { one; two; }; f", causeList, true},
	{"one; rc=$?; two; exit $rc", causeList, true},
	{"one; echo x; rc=$?; exit $rc", causeList, true},
	{"one; rc=$?; rc=0; exit $rc", causeList, true},
	{"one; exit 256", causeList, true},
	{"one; exit 0", causeExit, true},
	{"trap 'exit 0' EXIT; one", causeExit, false},
	{"set -e; one && two; echo done", causeAndList, true},
	{"one || true", causeOr, true},
	{"one >log || exit 0", causeOr, true},
	{"one && echo ok || echo bad", causeOr, true},
	{"(one | cat) || :; two", causePipeline, true},
	{"one || (exit 1); two", causeOr, true},
	{"one || two", causeOr, false},
	{"test -f absent || echo missing", causeOr, true},
	{"one & two & wait", causeBackground, true},
	{"one & two", causeBackground, false},
	{"false | tail -1", causePipeline, true},
	{"(test -f absent || exit 1) | cat", causePipeline, true},
	{"f() { test -f absent || return 1; }; f; echo", causeList, true},
	{"! one", causeNegation, false},
	{"if one; then echo ok; fi", causeCondition, false},
	{"if [ -f absent ]; then echo ok; else echo bad; fi", causeCondition, false},
	{"set -e; f() { one; two; }; f && echo ok", causeCondition, false},
	{"echo \"$(one)\"", causeSubstitute, false},
	{"export out=$(one)", causeSubstitute, false},
	{"export out=$(one); two", causeSubstitute, false},
	{"two $(one)", causeSubstitute, false},
	{"cat <(one)", causeSubstitute, false},
	{"set -e; ! test -d .; ls", causeNegation, false},
	{"trap one EXIT", causeTrap, false},
	{"for i in 1; do for j in 1; do one; break 2; done; exit 1; done", causeUnknown, false},
	{"one; rc=$?; printf -v rc 0; exit $rc", causeUnknown, false},
	{"rc=0; f() { local rc; one || rc=1; }; f; exit $rc", causeUnknown, false},
	{"set -e; relax='set +e'; $relax; one; two", causeUnknown, false},
	{"set -e; echo 'set +e' >lib.sh; . ./lib.sh; one; two", causeUnknown, false},
}

// A rig runs scripts for real.
type rig struct{ dir string }

func newRig(t *testing.T) rig {
	t.Helper()
	if _, err := exec.LookPath("bash"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs a Unix shell")
	}
	dir := t.TempDir()
	for _, name := range []string{"one", "two"} {
		program := "#!/bin/sh\n[ \"$FAILING\" != " + name + " ] && [ \"$FAILING\" != both ] || { : >failed; exit 3; }\n"
		if err := os.WriteFile(filepath.Join(dir, name), []byte(program), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return rig{dir}
}

// run reports whether argv exits 0, and whether the failing program was reached.
func (r rig) run(t *testing.T, argv []string, failing string) (passed, reached bool) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir = r.dir
	cmd.Env = []string{"FAILING=" + failing, "PATH=" + r.dir + ":" + os.Getenv("PATH")}
	_, err := cmd.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return err == nil, os.Remove(filepath.Join(r.dir, "failed")) == nil
}

func (r rig) hides(t *testing.T, argv []string) bool {
	t.Helper()
	return slices.ContainsFunc([]string{"one", "two", "both"}, func(failing string) bool {
		passed, reached := r.run(t, argv, failing)
		return passed && reached
	})
}

func (r rig) checkSound(t *testing.T, argv []string) {
	t.Helper()
	if hazard := HiddenFailure(argv); hazard != nil {
		t.Errorf("%q: %s", argv, hazard.Reason)
	}
	if r.hides(t, argv) {
		t.Errorf("%q hid a failure", argv)
	}
	if passed, _ := r.run(t, argv, "neither"); !passed && strings.Contains(argv[len(argv)-1], "one") {
		t.Errorf("%q failed though its commands passed", argv)
	}
}

func TestSoundScripts(t *testing.T) {
	r := newRig(t)
	for _, script := range soundScripts {
		r.checkSound(t, []string{"bash", "-c", script})
	}
}

func TestHazardousScripts(t *testing.T) {
	r := newRig(t)
	for _, c := range hazardousScripts {
		if strings.Contains(c.script, "timeout") && runtime.GOOS != "linux" {
			continue
		}
		argv := []string{"bash", "-c", c.script}
		if strings.Contains(c.script, "one") && !r.hides(t, argv) {
			t.Errorf("%q hides nothing", c.script)
		}
		hazard := HiddenFailure(argv)
		if hazard == nil || hazard.Reason != string(c.cause) || (hazard.Sound != nil) != c.repaired {
			t.Errorf("%q: got %+v, want %q, repaired %v", c.script, hazard, c.cause, c.repaired)
		} else if c.repaired {
			r.checkSound(t, hazard.Sound)
		}
	}
}

func TestOtherShells(t *testing.T) {
	for _, shell := range []string{"sh", "dash", "zsh", "ksh"} {
		t.Run(shell, func(t *testing.T) {
			r := newRig(t)
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(err)
			}
			for _, script := range []string{"one | tail -1", "one; two", "one || true", "one && two; echo"} {
				r.checkSound(t, HiddenFailure([]string{shell, "-c", script}).Sound)
			}
		})
	}
}

func TestCommandLines(t *testing.T) {
	// Commas separate the arguments. "sound" is no hazard, and "" one with no repair.
	for line, want := range map[string]string{
		"sh,-c,a | b":                          "bash,-o,pipefail,-c,a | b",
		"/bin/dash,-c,a; b,name,arg":           "/bin/dash,-e,-c,a; b,name,arg",
		"zsh,-lc,a | b; c":                     "zsh,-e,-o,pipefail,-lc,a | b; c",
		`C:\Git\BASH.EXE,--norc,-c,--,a; b`:    `C:\Git\BASH.EXE,--norc,-e,-c,--,a; b`,
		"env,A=1,nice,-n,5,ksh,-c,a || true":   "env,A=1,nice,-n,5,ksh,-c,a",
		"timeout,-s,KILL,9,sh,-c,a &>log":      "timeout,-s,KILL,9,bash,-c,a &>log",
		"bash,-e,+e,-c,a; b":                   "bash,-e,+e,-e,-c,a; b",
		"bash,-ec,a; b":                        "sound",
		"bash,-c,-e,a; b":                      "sound",
		"bash,-euo,pipefail,-c,a | b; c":       "sound",
		"zsh,-c,setopt PIPE_FAIL; a | b":       "sound",
		"bash,-c,until a; do sleep 1; done; b": "sound",
		"bash,script.sh,-c,a; b":               "sound",
		"bash,-c":                              "sound",
		"python,-c,a; b":                       "sound",
		"echo,sh,-c,a; b":                      "sound",
		"dash,-c,a; [[ $? == 0 ]]":             "bash,-c,a; [[ $? == 0 ]]",
		"bash,-nc,a":                           "",
		"fish,-c,a; b":                         "",
		"fish,-c,a && b":                       "sound",
		"tool,./sh,-c,a; b":                    "sound",
		"tool,sh,-count=1,a|b":                 "sound",
		"sh,-c,./test && echo ok; b":           "sh,-c,./test && echo ok || exit; b",
		"sh,-c,if":                             "",
		"sh,-c,f() { f; }; f":                  "",
		"cmd.exe,/C,a && b 2>&1":               "sound",
		`cmd,/c,a -run "x|y"`:                  "sound",
		"cmd,/c,a & b":                         "",
		`cmd,/s,/c,"a | b"`:                    "",
		"pwsh,-Command,a 'x;y' && b":           "sound",
		"powershell,-NoProfile,-c,a; b":        "",
		"pwsh,-EncodedCommand,YQA=":            "",
	} {
		got := "sound"
		if hazard := HiddenFailure(strings.Split(line, ",")); hazard != nil {
			got = strings.Join(hazard.Sound, ",")
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func FuzzHiddenFailure(f *testing.F) {
	for _, script := range soundScripts {
		f.Add(script, false)
	}
	for _, c := range hazardousScripts {
		f.Add(c.script, true)
	}
	f.Fuzz(func(t *testing.T, script string, zsh bool) {
		argv := []string{"sh", "-c", script}
		if zsh {
			argv[0] = "zsh"
		}
		hazard := findHazard(argv)
		if hazard == nil {
			return
		}
		if hazard.Reason == "" || strings.ContainsAny(hazard.Reason, "<>") || HiddenFailure(hazard.Sound) != nil {
			t.Fatalf("%q: %+v", script, hazard)
		}
	})
}

func TestWhatOnlyApplesBashHides(t *testing.T) {
	for script, isRepaired := range map[string]bool{
		"set -e; [[ -d . ]]; one":       true,
		"set -e; one; ((1 == $#)); two": false,
		"trap 'exit 1' ERR; (one); two": true,
	} {
		hazard := HiddenFailure([]string{"bash", "-c", script})
		if hazard == nil || hazard.Reason != string(causeOldBash) || (hazard.Sound != nil) != isRepaired {
			t.Errorf("%q: got %+v", script, hazard)
		} else if isRepaired {
			newRig(t).checkSound(t, hazard.Sound)
		}
		if hazard := HiddenFailure([]string{"zsh", "-c", script}); hazard != nil {
			t.Errorf("%q in zsh: %s", script, hazard.Reason)
		}
	}
}
