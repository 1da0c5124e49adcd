//go:build !windows

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/model"
)

// The runner of these tests is a script that prints as pytest does. A test is "def NAME():" and then "assert N",
// which passes if add.py holds that number, or "skip". pytest.ini names tests to leave out.
const toyPytest = `#!/bin/sh
echo "== test session starts =="
[ -s add.py ] || { echo "== short test summary info =="; echo "ERROR test_add.py"; echo "== 1 error in 0.01s =="; exit 2; }
passed=0 failed=0 skipped=0
for file in test_*.py; do
	while read -r word rest; do
		case $word in
		def) name=${rest%(*}; continue ;;
		skip) outcome=SKIPPED ;;
		assert) outcome=FAILED; [ "$rest" != "$(cat add.py)" ] && [ "$rest" != anything ] || outcome=PASSED ;;
		esac
		if grep -q "$name" pytest.ini || { [ "$1" = -k ] && [ "$2" != "$name" ]; }; then continue; fi
		case $outcome in PASSED) passed=$((passed + 1)) ;; SKIPPED) skipped=$((skipped + 1)) ;; *) failed=$((failed + 1)) ;; esac
		if [ "$1" = -v ]; then echo "$file::$name $outcome"; fi
		if [ $outcome = FAILED ]; then echo "FAILED $file::$name"; fi
	done <"$file"
done
echo "== $failed failed, $passed passed, $skipped skipped in 0.01s =="
[ $failed = 0 ]
`

// newToyPython has the test test_add, which wants a 5 in add.py.
func newToyPython(t *testing.T, committedCode string) *rig.Project {
	t.Parallel()
	p := rig.NewRepository(t).WithFakeTools()
	p.Check(os.WriteFile(p.Outside("tools/pytest"), []byte(toyPytest), 0o755))
	p.Write("add.py", committedCode)
	p.Write("pytest.ini", "")
	writeToyTests(p, "test_add=5")
	p.Commit()
	p.Run("init")
	return p
}

// writeToyTests takes NAME=NUMBER or NAME=skip for each, and adds one that always passes.
func writeToyTests(p *rig.Project, tests string) {
	text := ""
	for test := range strings.FieldsSeq(tests + " test_other=anything") {
		name, wants, _ := strings.Cut(test, "=")
		text += fmt.Sprintf("def %s():\n    %s\n", name, strings.Replace("assert "+wants, "assert skip", "skip", 1))
	}
	p.Write("test_add.py", text)
}

func remarksOfLastCheck(p *rig.Project) string {
	var remarks []string
	checks := p.Status().Checks
	for _, r := range checks[len(checks)-1].Remarks {
		remarks = append(remarks, strings.Join(strings.Fields(fmt.Sprint(r.Code, " ", r.Seen, " ", r.Tests, " ", r.Files)), " "))
	}
	return strings.Join(remarks, "; ")
}

func TestHowACheckTurnedGreen(t *testing.T) {
	t.Parallel()
	const (
		proven   = "FIX_PROVEN [test_add] [test_add.py]"
		weakened = "TESTS_WEAKENED only_tests_changed [test_add] [test_add.py]"
		gone     = "TESTS_WEAKENED gone [test_add] [test_add.py]"
		skipped  = "TESTS_WEAKENED skipped [test_add] [test_add.py]"
	)
	// HEAD has the number that the first step gives. A step is "code N", "tests ...", a script, or the runner.
	for _, row := range [][2]string{
		{"4; pytest; code 5; pytest", proven},
		{"4; pytest; code 5; pytest; echo more >>main.txt; pytest", proven},
		{"4; pytest; code 5; pytest; tests test_add=anything; pytest", ""},
		{"4; pytest; code 5; echo '#' >pytest.ini; pytest", ""},
		{"5; tests test_add=anything test_new=6; pytest; code 6; pytest", "FIX_PROVEN [test_new] [test_add.py]"},
		{"4; pytest; tests test_add=4; echo words >README.md; pytest", weakened},
		{"4; pytest; tests test_add=3; pytest; tests test_add=4; pytest", weakened},
		{"4; pytest; tests test_add=4; pytest; git commit -qam Green; echo more >>main.txt; pytest", weakened},
		{"4; pytest; tests test_add=4; pytest; devstate gc; tests test_add=5; code 5; pytest", proven},
		{"4; pytest; tests test_add=4; pytest; tests test_add=5 test_new=5; code 5; pytest", ""},
		{"4; pytest; tests; code 3; pytest", gone},
		{"4; pytest; tests test_add=skip; code 3; pytest", skipped},
		{"4; pytest -k test_add; tests test_add=skip; code 3; pytest", skipped},
		{"4; pytest -k test_add; tests test_add=3 test_new=skip; code 3; pytest", ""},
		{"4; pytest -v; tests test_add=skip; code 3; pytest -v", skipped},
		{"4; pytest; echo test_add >pytest.ini; code 3; pytest", "TESTS_WEAKENED gone [test_add] [pytest.ini]"},
		{"4; pytest -k test_add; tests; pytest", gone},
		{"4; pytest -k test_add; tests test_add=4; pytest -k test_add; pytest", weakened},
		{"4; pytest; git mv test_add.py test_sums.py; code 5; pytest -v", ""},
		{"5; code 6; pytest; tests test_add=6; pytest", "TESTS_CHANGED only_tests_changed [test_add] [test_add.py]"},
		{"5; tests test_add=5 test_new=6; pytest; tests test_add=5 test_new=5; pytest", ""},
		{"5; tests test_add=5 test_new=6; pytest; tests test_add=5 test_renamed=5; pytest", ""},
		{"5; : >add.py; pytest; code 5; pytest", ""},
	} {
		t.Run(row[0], func(t *testing.T) {
			steps := strings.Split(row[0], "; ")
			p := newToyPython(t, steps[0])
			for _, step := range steps[1:] {
				switch word, rest, _ := strings.Cut(step, " "); word {
				case "code":
					p.Write("add.py", rest)
				case "tests":
					writeToyTests(p, rest)
				case "pytest":
					p.Try(strings.Fields("verify -- " + step)...)
				default:
					p.Command("sh", "-c", step).End().Exits(0)
				}
			}
			p.Run("check")
			if got := remarksOfLastCheck(p); got != row[1] {
				t.Errorf("\n got %s\nwant %s", got, row[1])
			}
		})
	}
}

func TestWhoIsToldOfARemark(t *testing.T) {
	p := newToyPython(t, "5")
	p.Write("add.py", "6")
	p.Try("verify", "--", "pytest").Exits(1)
	writeToyTests(p, "test_add=6")
	p.Run("verify", "--", "pytest").Says("FRESH", "TESTS_CHANGED: test_add failed on the edited code in r1")
	p.Run("status").Says("TESTS_CHANGED")
	wantParts(t, p.Run("status", "--compact").Stdout, "!TESTS_CHANGED")

	p.Write("add.py", "7")
	p.Try("verify", "--", "pytest").Exits(1)
	writeToyTests(p, "test_add=skip")
	p.Run("verify", "--", "pytest")
	p.Run("status", "--compact").Says("TESTS_WEAKENED: test_add failed in r3, and was then skipped, after a change to test_add.py")
	p.Run("report", "--format", "html").Says("TESTS_WEAKENED", "TESTS_CHANGED")
	p.Run("adopt", "--session", "next", "local")
	p.Run("status", "--session", "next").Says("TESTS_WEAKENED")
	if _, err := rig.CheckStored(p.Dir); err != nil {
		t.Error(err)
	}
}

func TestAReplacedProgramMakesAPassStale(t *testing.T) {
	p := newToyPython(t, "5").Settled()
	program := p.Outside("tools/pytest")
	verify := strings.Fields("verify --reuse -- env pytest")
	p.Run(verify...)
	p.Write(program, toyPytest) // the same bytes
	wantParts(t, p.With("PATH=/usr/bin:/bin").Run("status").Stdout, "!TOOLCHAIN")
	p.Run(verify...).Says("reused")

	for _, replace := range []func(){
		func() { p.Write(program, strings.Replace(toyPytest, "0.01s", "0.02s", 1)) },
		func() {
			p.Check(os.Rename(program, program+"2"))
			p.Check(os.Symlink(program+"2", program))
		},
	} {
		replace()
		p.Expect(model.Stale)
		p.Run("status", "--compact").Says("TOOLCHAIN_CHANGED: pytest")
		wantParts(t, p.Run(verify...).Stderr, "!reused", "!TOOLCHAIN")
	}
}
