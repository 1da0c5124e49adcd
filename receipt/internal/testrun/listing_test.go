package testrun

import (
	"maps"
	"testing"
)

func TestRunnersReportEachTestToTheSink(t *testing.T) {
	for output, want := range map[string]map[TestName]Outcome{
		"--- FAIL: TestA (0.00s)\n    --- SKIP: TestA/b (0.00s)\nFAIL\tm/a\t0.1s\n":                {{"m/a", "TestA"}: Failed, {"m/a", "TestA/b"}: Skipped},
		`{"Time":"1","Action":"pass","Package":"m/a","Test":"TestA/\"b\"","Elapsed":0}`:            {{"m/a", `TestA/"b"`}: Passed},
		"test a::b ... ok\ntest c ... ignored, slow\ntest d ... FAILED\n":                          {{"", "a::b"}: Passed, {"", "c"}: Skipped, {"", "d"}: Failed},
		"rootdir: /r\nt.py::test_a[x y] PASSED [ 50%]\nt.py::test_b SKIPPED (ERROR here) [100%]\n": {{"/r/t.py", "test_a[x y]"}: Passed, {"/r/t.py", "test_b"}: Skipped},
		"[gw1] [ 66%] PASSED t.py::test_a \nFAILED t.py::test_b[a - b] - assert 0\n":               {{"/p/t.py", "test_a"}: Passed, {"/p/t.py", "test_b[a - b]"}: Failed},
		"FAIL ./a.test.js\n  ✓ adds (1 ms)\n  ○ skipped waits\n  ● group › breaks\n":               {{"/p/a.test.js", "adds"}: Passed, {"/p/a.test.js", "waits"}: Skipped, {"/p/a.test.js", "breaks"}: Failed},
		" RUN  v4.1.12 /r\n ✓ a.test.ts > g > adds 2ms\n FAIL  a.test.ts > breaks\n":               {{"/r/a.test.ts", "g > adds"}: Passed, {"/r/a.test.ts", "breaks"}: Failed},
	} {
		if got := List([]byte(output), nil, "/p").Tests; !maps.Equal(got, want) {
			t.Errorf("%q: got %v", output, got)
		}
	}
}

func TestAFailureWithoutATestIsNotAllNamed(t *testing.T) {
	for name, want := range map[string]bool{
		"go-fail": true, "go-fail-json": true, "pytest-fail": true, "jest-fail": true, "vitest-fail": true,
		"go-build": false, "go-build-json": false, "pytest-collect-error": false, "vitest-broken": false,
	} {
		stdout, stderr := sample(t, name)
		if _, areAll := List([]byte(stdout), []byte(stderr), "/project").Failures(); areAll != want {
			t.Errorf("%s: got %t", name, areAll)
		}
	}
}
