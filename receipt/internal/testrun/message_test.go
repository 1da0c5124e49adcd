package testrun

import (
	"os"
	"strings"
	"testing"
)

func TestAFailuresMessageHasItsPlace(t *testing.T) {
	sample := func(name string) string {
		output, err := os.ReadFile("testdata/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		return string(output)
	}
	for _, c := range []struct{ output, want string }{
		{sample("go-fail"), "x_test.go:4: no"},
		{sample("go-fail-json"), "x_test.go:4: no"},
		{sample("go-build"), "broken/x_test.go:3:27: undefined: missing"},
		{sample("cargo-build"), "src/lib.rs:6: error[E0425]: cannot find function `missing` in this scope"},
		{sample("cargo-fail"), "src/lib.rs:4:20: assertion `left == right` failed"},
		{sample("unittest-fail"), "unit.py:10: AssertionError: None"},
		{sample("vitest-fail"), "bad.test.js:1: AssertionError: expected 1 to be 2"},
		{"=== RUN   TestA\n    a_test.go:3: only a log\n--- PASS: TestA\n=== RUN   TestB\n    b_test.go:7: wrong\n--- FAIL: TestB\n", "b_test.go:7: wrong"},
		{">       assert add(1) == 3\nE       assert 2 == 3\n\ntest_add.py:5: AssertionError\n", "test_add.py:5: assert 2 == 3"},
		{"src/a.ts(3,5): error TS2304: Cannot find name 'x'.\n", "src/a.ts(3,5): error TS2304"},
		{"\nsrc/a.js\n  1:1  warning  Unused\n  3:5  error  'x' is not defined  no-undef\n", "src/a.js: 3:5 error 'x' is not defined"},
		{"a.go\nb.go\nc.go\nd.go\ne.go\n", "a.go"},
		{"Checking formatting...\n[warn] src/a.ts\n", "[warn] src/a.ts"},
	} {
		if got := Messages([]byte(c.output)); len(got) == 0 || !strings.Contains(got[0], c.want) {
			t.Errorf("got %q, want first %q", got, c.want)
		}
	}
	if got := Messages([]byte(sample("gradle-fail"))); got != nil {
		t.Errorf("an output without a message gives %q", got)
	}
}
