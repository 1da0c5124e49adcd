package receipt

import (
	"strings"
	"testing"
)

func TestWhatAWrappersOutputShows(t *testing.T) {
	const (
		goFailed     = "--- FAIL: TestB (0.00s)\nFAIL\nFAIL\tm/a\t0.1s\n"
		vitestFailed = " FAIL  a.test.js > b\n"
		pytestFailed = "t/test_a.py .F [100%]\nFAILED t/test_a.py::test_b - assert 1 == 2\n"
	)
	for name, c := range map[string]struct {
		narrow, theirs, own string
		failed, want        bool
	}{
		"the package passes":               {"go test ./a", "ok  \tm/a\t0.1s\n", "ok  \tm/a\t(cached)\nok  \tm/b\t0.1s\n", false, true},
		"another package passes":           {"go test ./a", "ok  \tm/a\t0.1s\n", "ok  \tm/b\t0.1s\n", false, false},
		"the package ran no test":          {"go test ./a", "ok  \tm/a\t0.1s\n", "ok  \tm/a\t0.1s [no tests to run]\n", false, false},
		"the check had another option":     {"go test -tags x ./a", "ok  \tm/a\t0.1s\n", "ok  \tm/a\t0.1s\n", false, false},
		"the failed test is not named":     {"go test ./a", goFailed, "ok  \tm/a\t0.1s\n", true, false},
		"the failed test passes":           {"go test ./a", goFailed, "--- PASS: TestB (0.00s)\nok  \tm/a\t0.1s\n", true, true},
		"the failed test is skipped":       {"go test ./a", goFailed, "--- SKIP: TestB (0.00s)\nok  \tm/a\t0.1s\n", true, false},
		"its namesake passes":              {"go test ./a", goFailed, "ok  \tm/a\t0.1s\n--- PASS: TestB (0.00s)\nok  \tm/b\t0.1s\n", true, false},
		"a build failure has no name":      {"go test ./a", "FAIL\tm/a [build failed]\n", "--- PASS: TestB (0.00s)\nok  \tm/a\t0.1s\n", true, false},
		"the file passes":                  {"pytest -q t/test_a.py", ".. [100%]\n", "t/test_a.py .. [100%]\n", false, true},
		"a quiet run of a folder":          {"pytest -q t", ".. [100%]\n", "t/test_a.py .. [100%]\n", false, false},
		"dots do not name a failed test":   {"pytest t/test_a.py", pytestFailed, "t/test_a.py .. [100%]\n", true, false},
		"Vitest took only the failed file": {"vitest run a", vitestFailed + " Test Files  1 failed (1)\n", " ✓ a.test.js > b 4ms\n", true, true},
		"Vitest took another, unnamed":     {"vitest run a", vitestFailed + " Test Files  1 failed | 1 passed (2)\n", " ✓ a.test.js > b 4ms\n", true, false},
		"pytest names the failed test":     {"pytest t/test_a.py", pytestFailed, "t/test_a.py::test_b PASSED [100%]\n", true, true},
	} {
		root := t.TempDir()
		wrapper, narrow := PurposeOf([]string{"make", "test"}, root), PurposeOf(strings.Fields(c.narrow), root)
		got := wrapper.MayShow(narrow) && wrapper.Shows(Output{Stdout: []byte(c.own)})(narrow, Output{Stdout: []byte(c.theirs)}, c.failed)
		if got != c.want {
			t.Errorf("%s: %t", name, got)
		}
	}
}

func TestATypoGivesWayToAWrapperOfItsRunner(t *testing.T) {
	wrapper, typo := PurposeOf([]string{"make", "test"}, "/p"), PurposeOf([]string{"pytest", "nowhere.py"}, "/p")
	for runner, want := range map[string]bool{"pytest": true, "go test": false} {
		if wrapper.Follows(typo, true, &Tests{Runner: runner}) != want {
			t.Errorf("%s: want %t", runner, want)
		}
	}
}

func TestNoWeakerThan(t *testing.T) {
	a := []string{"a"}
	for name, c := range map[string]struct{ weaker, stronger Terms }{
		"only":       {Terms{Only: a}, Terms{}},
		"less only":  {Terms{Only: a}, Terms{Only: []string{"a", "b"}}},
		"also":       {Terms{}, Terms{Also: a}},
		"ignore":     {Terms{Ignore: a}, Terms{}},
		"artifact":   {Terms{}, Terms{Artifacts: a}},
		"junit":      {Terms{}, Terms{JUnit: "a"}},
		"ok-exit":    {Terms{OKExits: []int{0, 1}}, Terms{}},
		"trust-exit": {Terms{TrustExit: true}, Terms{}},
	} {
		if c.weaker.NoWeakerThan(c.stronger) || !c.stronger.NoWeakerThan(c.weaker) || !c.weaker.NoWeakerThan(c.weaker) {
			t.Errorf("%s is compared wrongly", name)
		}
	}
}

func TestWhichWrittenFilesAreABuilds(t *testing.T) {
	p := Open(Options{Root: t.TempDir()})
	for file, want := range map[writtenFile]bool{
		{name: "app.txt", isNew: true}:                         true,
		{name: "app.txt", sameBytes: true}:                     true,
		{name: "app.txt", changedBefore: true}:                 true,
		{name: "dist/app.js"}:                                  true,
		{name: "gen.go", changedBefore: true, sameBytes: true}: true,
		{name: "gen.go", builtBefore: true}:                    true,
		{name: "settings.json"}:                                false,
		{name: "new.go", isNew: true}:                          false,
		{name: "build/new.go", isNew: true}:                    false,
		{name: "new.go", changedBefore: true}:                  false,
	} {
		if p.isBuilt(file) != want {
			t.Errorf("%+v: want %t", file, want)
		}
	}
}
