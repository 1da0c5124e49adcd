package testrun

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"
)

// describe gives "runner passed/failed/skipped", then the flags and the names.
func describe(s *Summary) string {
	if s == nil {
		return "unknown"
	}
	var counts []string
	for _, n := range []*int{s.Passed, s.Failed, s.Skipped} {
		if n == nil {
			counts = append(counts, "?")
		} else {
			counts = append(counts, strconv.Itoa(*n))
		}
	}
	text := s.Runner + " " + strings.Join(counts, "/")
	if s.NoTests {
		text += " none"
	}
	if s.Failures {
		text += " failures"
	}
	if s.Unfinished && !s.Failures {
		text += " unfinished"
	}
	if len(s.FirstFailures) > 0 {
		text += ": " + strings.Join(s.FirstFailures, "; ")
	}
	return text
}

// read feeds both streams at once, in writes of the given size.
func read(stdout, stderr string, size int) *Summary {
	r := NewReader("")
	var group sync.WaitGroup
	for w, text := range map[io.Writer]string{r.Stdout(): stdout, r.Stderr(): stderr} {
		group.Go(func() {
			for chunk := range slices.Chunk([]byte(text), size) {
				_, _ = w.Write(chunk)
			}
		})
	}
	group.Wait()
	return r.Summary()
}

func sample(t testing.TB, name string) (stdout, stderr string) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	_, streams, _ := strings.Cut(string(data), "-- stdout --\n")
	stdout, stderr, _ = strings.Cut(streams, "-- stderr --\n")
	return stdout, stderr
}

const pytestFailures = "test_bad.py::test_bad[a - b]; test_bad.py::test_error"

var samples = map[string]string{
	"go-pass go-cached go-cover go-bench go-fuzz": "go test ?/0/?",
	"go-bench-none":          "go test ?/0/?", // it looks exactly like a pass
	"go-bench-json":          "go test 0/0/0",
	"go-v go-json":           "go test 2/0/1",
	"go-noisy go-noisy-json": "go test 1/0/0",
	"go-fail":                "go test ?/2/? failures: TestBad; TestWorse",
	"go-fail-v go-fail-json": "go test 1/2/0 failures: TestBad; TestWorse",
	"go-panic":               "go test ?/1/? failures: TestPanic",
	"go-build go-build-json": "go test ?/?/? failures",
	"go-skips":               "go test 0/0/1 none",
	"go-empty go-cover-empty go-cover-filter go-local-filter": "go test 0/0/0 none",
	"go-filter go-filter-v go-filter-json go-filter-sub":      "go test 0/0/0 none",

	"pytest-pass pytest-q pytest-v":                 "pytest 2/0/1",
	"pytest-retry pytest-noisy":                     "pytest 1/0/0",
	"pytest-fail pytest-colour pytest-xdist":        "pytest 1/2/0 failures: " + pytestFailures,
	"pytest-rs":                                     "pytest 1/1/0 failures: TestA.test_bad",
	"pytest-qq":                                     "pytest ?/?/? failures: " + pytestFailures,
	"pytest-collect-error":                          "pytest 0/1/0 failures: test_broken.py",
	"pytest-filter pytest-none pytest-collect-only": "pytest 0/0/0 none",
	"pytest-skips":                                  "pytest 0/0/1 none",

	"unittest-pass":                       "unittest 1/0/1",
	"unittest-fail":                       "unittest 1/2/0 failures: test_error (unit.Bad.test_error); test_bad (unit.Bad.test_bad)",
	"unittest-subtests":                   "unittest ?/2/0 failures: test_sub (unit.Sub.test_sub) (i=0); test_sub (unit.Sub.test_sub) (i=1)",
	"unittest-skips":                      "unittest 0/0/1 none",
	"unittest-filter unittest-old-filter": "unittest 0/0/0 none",

	"cargo-pass cargo-q":                   "cargo test 2/0/1",
	"cargo-fail cargo-fail-q cargo-colour": "cargo test 2/1/2 failures: bad",
	"cargo-build cargo-abort":              "cargo test ?/?/? failures",
	"cargo-filter":                         "cargo test 0/0/0 none",

	"node20-tap-pass node20-spec-pass node26-tap-pass node26-spec-pass":               "node --test 2/0/2",
	"node20-tap-fail node20-spec-fail node26-tap-fail node26-spec-fail node26-colour": "node --test 1/1/0 failures: breaks",
	"node20-tap-filter node20-spec-filter":                                            "node --test 0/0/6 none",
	"node26-tap-filter node26-spec-filter node26-spec-none node26-spec-plain":         "node --test 0/0/0 none",
	"node26-spec-filter-some":                                                         "node --test 1/0/0",

	"jest-pass":              "Jest 2/0/2",
	"jest-retry":             "Jest 1/0/0",
	"jest-fail":              "Jest 3/1/2 failures: group › breaks",
	"jest-colour jest-agent": "Jest 1/1/0 failures: group › breaks",
	"jest-broken":            "Jest 2/?/2 failures",
	"jest-filter":            "Jest 0/0/4 none",
	"jest-none":              "Jest 0/0/0 none",

	"vitest-pass":                "Vitest 1/0/2",
	"vitest-retry":               "Vitest 1/0/0",
	"vitest-fail":                "Vitest 2/1/2 failures: bad.test.js > group > breaks",
	"vitest-colour vitest-agent": "Vitest 1/1/0 failures: bad.test.js > group > breaks",
	"vitest-broken":              "Vitest 0/?/0 failures: broken.test.js",
	"vitest-unhandled":           "Vitest 1/?/0 failures",
	"vitest-filter":              "Vitest 0/0/4 none",
	"vitest-none":                "Vitest 0/0/0 none",

	"mocha-pass":               "Mocha 2/0/1",
	"mocha-fail mocha-dot":     "Mocha 1/1/1 failures: sums adds",
	"mocha-skips":              "Mocha 0/0/1 none",
	"mocha-none mocha-nofiles": "Mocha 0/0/0 none",

	"ava-pass":  "AVA 2/0/1",
	"ava-fail":  "AVA ?/1/1 failures: adds",
	"ava-skips": "AVA 0/0/1 none",
	"ava-none":  "AVA 0/0/0 none",

	"bun-pass":                      "bun test 2/0/1",
	"bun-fail bun-agent bun-colour": "bun test 1/1/1 failures: sums > adds",
	"bun-skips":                     "bun test 0/0/1 none",
	"bun-none bun-nofiles":          "bun test 0/0/0 none",

	"playwright-pass":                 "Playwright 2/0/1",
	"playwright-fail playwright-dot":  "Playwright 1/1/1 failures: add.spec.js › adds",
	"playwright-skips":                "Playwright 0/0/1 none",
	"playwright-none playwright-list": "Playwright 0/0/0 none",

	"bats-pass":         "TAP 2/0/1",
	"bats-fail ava-tap": "TAP 1/1/1 failures: adds",
	"mocha-tap":         "TAP 1/1/1 failures: sums adds",
	"bats-skips":        "TAP 0/0/1 none",
	"bats-none":         "TAP 0/0/0 none",

	"rspec-pass":           "RSpec 2/0/1",
	"rspec-fail rspec-doc": "RSpec 1/1/1 failures: sums adds",
	"rspec-broken":         "RSpec 0/?/0 failures",
	"rspec-skips":          "RSpec 0/0/1 none",
	"rspec-none":           "RSpec 0/0/0 none",

	"minitest-pass":            "Minitest 2/0/1",
	"minitest-fail minitest-v": "Minitest 1/1/1 failures: AddTest#test_adds",
	"minitest-skips":           "Minitest 0/0/1 none",
	"minitest-none":            "Minitest 0/0/0 none",

	"phpunit-pass":  "PHPUnit 2/0/1",
	"phpunit-ok":    "PHPUnit 1/0/0",
	"phpunit-fail":  "PHPUnit 1/1/1 failures: AddTest::test_adds",
	"phpunit-skips": "PHPUnit 0/0/1 none",
	"phpunit-none":  "PHPUnit 0/0/0 none",

	"maven-pass":                       "Maven 2/0/1",
	"maven-fail maven-q maven-ignored": "Maven 1/1/1 failures: adds(AddTest)",
	"maven-skips":                      "Maven 0/0/1 none",
	"maven-none maven-nofiles maven-nosources maven-skipped": "Maven 0/0/0 none",

	"gradle-pass":                "Gradle ?/?/?",
	"gradle-skips":               "Gradle ?/?/?", // it looks exactly like a pass
	"gradle-fail gradle-ignored": "Gradle 1/1/1 failures: AddTest > adds",
	"gradle-q":                   "Gradle 1/1/1 failures",
	"gradle-none":                "Gradle 0/0/0 none",
	"gradle-nofiles":             "Gradle ?/?/? none",

	"dotnet-pass":          "dotnet test 2/0/1",
	"dotnet-fail dotnet-v": "dotnet test 1/1/1 failures: AddTest.adds",
	"dotnet-tl":            "dotnet test 1/1/1 failures",
	"dotnet-skips":         "dotnet test 0/0/1 none",
	"dotnet-none":          "dotnet test 0/0/0 none",

	"nextest-pass":               "cargo nextest 2/0/1",
	"nextest-fail nextest-retry": "cargo nextest 1/1/1 failures: add adds",
	"nextest-skips nextest-none": "cargo nextest 0/0/3 none",

	"ctest-pass":            "CTest 2/0/1",
	"ctest-fail":            "CTest 1/1/1 failures: adds",
	"ctest-skips":           "CTest 0/0/1 none",
	"ctest-none ctest-list": "CTest 0/0/0 none",

	"gotestsum-pass": "gotestsum 2/0/1",
	"gotestsum-fail gotestsum-v gotestsum-names": "gotestsum 1/1/1 failures: TestAdds",
	"gotestsum-rerun": "gotestsum ?/?/1 failures: TestAdds",
	"gotestsum-build": "gotestsum 0/1/0 failures",
	"gotestsum-skips": "gotestsum 0/0/1 none",
	"gotestsum-none":  "gotestsum 0/0/0 none",

	"pnpm-pass turbo-pass nx-pass mise-pass": "Vitest, Mocha 2/0/0",
	"pnpm-fail turbo-fail nx-fail mise-fail": "Vitest, Mocha 1/1/0 failures: adds",
	"nx-static":                              "Mocha 0/1/0 failures: adds",
}

func TestRealRuns(t *testing.T) {
	for names, want := range samples {
		for name := range strings.FieldsSeq(names) {
			stdout, stderr := sample(t, name)
			crlf := strings.NewReplacer("\n", "\r\n")
			for form, got := range map[string]*Summary{
				"whole":        read(stdout, stderr, 1<<20),
				"byte by byte": read(stdout, stderr, 1),
				"CRLF":         read(crlf.Replace(stdout), crlf.Replace(stderr), 7),
				"merged":       read(stderr+stdout, "", 100),
			} {
				if describe(got) != want {
					t.Errorf("%s, %s:\n got %s\nwant %s", name, form, describe(got), want)
				}
			}
		}
	}
}

func TestTailKeepsTheVerdict(t *testing.T) {
	for names, whole := range samples {
		for name := range strings.FieldsSeq(names) {
			stdout, stderr := sample(t, name)
			lines := slices.Collect(strings.Lines(stdout + stderr))
			shortest := 1
			if !strings.HasPrefix(name, "go") && !strings.HasPrefix(name, "py") && !strings.HasPrefix(name, "unit") {
				shortest = 5 // these end with lines that hold no result
			}
			if !slices.Contains([]string{"go", "pytest", "unittest", "cargo", "node20", "node26", "jest", "vitest"}, strings.Split(name, "-")[0]) {
				continue // the totals of the others come too long before the end
			}
			if name == "go-build" || strings.HasPrefix(name, "vitest") { // their errors come first
				lines = slices.Collect(strings.Lines(stderr + stdout))
			}
			if strings.HasPrefix(name, "vitest") {
				shortest = 6
			}
			for n := shortest; n <= len(lines); n++ {
				got := read(strings.Join(lines[len(lines)-n:], ""), "", 64)
				failed := got != nil && got.Failures
				if failed != strings.Contains(whole, "failures") && !strings.Contains(name, "noisy") {
					t.Errorf("%s | tail -%d: %s", name, n, describe(got))
				}
			}
		}
	}
}

func TestPrefixesChangeNothing(t *testing.T) {
	for names, want := range samples {
		for name := range strings.FieldsSeq(names) {
			stdout, stderr := sample(t, name)
			for _, prefix := range []string{"packages/web test: ", "@org/web:test: ", "[test:unit] ", "web-1  | ", "api-1 | web: "} {
				var output strings.Builder
				for line := range strings.Lines(stderr + stdout) {
					output.WriteString(prefix + line + "db-1   | ready\n")
				}
				if got := describe(read(output.String(), "", 100)); got != want {
					t.Errorf("%s behind %q:\n got %s\nwant %s", name, prefix, got, want)
				}
			}
		}
	}
}

// readAs reads a sample as the output of a known tool.
func readAs(t *testing.T, tool, name string) (*Reader, *Summary) {
	stdout, stderr := sample(t, name)
	r := NewReader(tool)
	_, _ = io.WriteString(r.Stdout(), stdout)
	_, _ = io.WriteString(r.Stderr(), stderr)
	return r, r.Summary()
}

func TestAFilterThatChoseNothing(t *testing.T) {
	for name, want := range map[string]string{
		"pnpm-none": "pnpm", "pnpm-notask": "pnpm", "turbo-none": "turbo", "nx-none": "nx", "pnpm-pass": "", "turbo-pass": "", "nx-pass": "",
	} {
		if r, _ := readAs(t, "", name); r.EmptyChooser != want {
			t.Errorf("%s: %q chose nothing, want %q", name, r.EmptyChooser, want)
		}
	}
}

func TestLinesThatCountOnlyFromAKnownTool(t *testing.T) {
	for _, row := range [][3]string{{"bats", "bats-pretty", "TAP 1/1/1 failures"}, {"", "bats-pretty", "unknown"}, {"gotestsum", "gotestsum-rerun", "gotestsum ?/?/1"}} {
		if _, summary := readAs(t, row[0], row[1]); describe(summary) != row[2] {
			t.Errorf("%q: got %s", row, describe(summary))
		}
	}
}

func TestARunThatIsCutShortIsUnfinished(t *testing.T) {
	for name, lastLine := range map[string]string{
		"mocha": "other", "bun": "(b", "playwright": "› later", "bats": "adds", "minitest": "Running:", "phpunit": "(100%)",
		"maven": "T E S T S", "dotnet": "restore...", "nextest": "add adds", "ctest": "Start 2",
	} {
		stdout, stderr := sample(t, name+"-pass")
		start, _, _ := strings.Cut(stdout+stderr, lastLine)
		r := NewReader(map[string]string{"mocha": "mocha", "dotnet": "dotnet test"}[name])
		_, _ = io.WriteString(r.Stdout(), start+lastLine)
		if summary := r.Summary(); summary == nil || !summary.Unfinished {
			t.Errorf("%s: %s", name, describe(summary))
		}
	}
}

func TestSeveralRuns(t *testing.T) {
	for names, want := range map[string]string{
		"go-v pytest-q":              "go test, pytest 4/0/2",
		"go-pass pytest-none":        "go test, pytest ?/0/?",
		"go-filter pytest-none":      "go test, pytest 0/0/0 none",
		"cargo-pass cargo-filter":    "cargo test 2/0/1",
		"cargo-abort cargo-pass":     "cargo test 2/?/1 failures",
		"pytest-fail pytest-pass":    "pytest 3/2/1 failures: " + pytestFailures,
		"go-build jest-pass go-v":    "go test, Jest 4/?/3 failures",
		"bats-fail bats-pass":        "TAP 3/1/2 failures: adds",
		"bats-pass node26-tap-pass":  "node --test, TAP 4/0/3",
		"ctest-pass ctest-skips":     "CTest 2/0/2",
		"go-fail gotestsum-pass":     "gotestsum 2/?/1 failures",
		"node26-tap-filter go-noisy": "go test, node --test 1/0/0",
	} {
		var output string
		for name := range strings.FieldsSeq(names) {
			stdout, stderr := sample(t, name)
			output += stdout + stderr
		}
		if got := describe(read(output, "", 512)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", names, got, want)
		}
	}
}

func TestUnusualOutput(t *testing.T) {
	const crashed = "=== RUN   TestA\nFAIL\ta\t0.1s\n"
	for _, c := range []struct{ name, output, want string }{
		{"nothing", "", "unknown"},
		{"no runner", "ok\nFAIL\nOK\nERROR no luck\nFAILED to connect\n3 files in 0.50s\nnot ok 1 - bats\n✖ 2 problems\n", "unknown"},
		{"no last newline", "1 passed in 61.00s (0:01:01)", "pytest 1/0/0"},
		{"huge line", strings.Repeat("x", 1<<20) + "FAIL\ta\t1s\n1 passed in 0.01s\n", "pytest 1/0/0"},
		{"only expected failures", "1 xfailed in 0.01s\n", "pytest 0/0/0"},
		{"crash", crashed, "go test ?/?/? failures"},
		{"crash, then a namesake passes", crashed + "=== RUN   TestA\n--- PASS: TestA (0.00s)\nok  \tb\t0.1s\n", "go test ?/?/? failures"},
		{"parallel", "=== RUN   TestA\n=== PAUSE TestA\n=== RUN   TestB\n=== PAUSE TestB\n=== CONT  TestA\n=== CONT  TestB\n" +
			"--- FAIL: TestB (0.00s)\n--- PASS: TestA (0.00s)\n", "go test 1/1/0 failures: TestB"},
		{"pytest within pytest", "== test session starts ==\n== test session starts ==\nFAILED a.py::b\n== 1 failed in 0.01s ==\n" +
			"== 1 passed in 0.02s ==\n", "pytest 1/0/0"},
		{"suite named as a file", "▶ a.js\n  ✔ b (1.1ms)\n✔ a.js (1.5ms)\nℹ pass 1\n", "node --test 1/?/?"},
		{"a linter's summary", "0 errors, 2 warnings in 0.52s\n1 error, 2 warnings in 0.52s\n2 warnings in 0.52s\n", "unknown"},
		{"a script that counts its tests", "running 2 tests\nall is well\n", "unknown"},
		{"pytest dies", "== test session starts ==\na.py::a PASSED\n", "pytest ?/?/? unfinished"},
		{"pytest is told to exit", "!!! _pytest.outcomes.Exit: enough !!!\n1 passed in 0.01s\n", "pytest 1/0/0 unfinished"},
		{"go test dies", "=== RUN   TestA\nok  \tm\t0.1s\n", "go test ?/0/? unfinished"},
		{"a Go test prints half a line", "=== RUN   TestA\nhalf--- PASS: TestA (0.00s)\nPASS\nok  \tm\t0.1s\n", "go test ?/0/?"},
		{"a Go test prints TAP", "=== RUN   TestA\n1..1\nnot ok 1\n--- PASS: TestA (0.00s)\nPASS\n", "go test 1/0/0"},
		{"a Maven module does not compile", "[INFO] No tests to run.\n[ERROR] Failed to execute goal x: Compilation failure\n", "Maven 0/?/0 failures"},
		{"go test lists", "TestA\nTestB\nok  \tm\t0.1s\n", "go test 0/0/0 none"},
		{"cargo dies", "     Running unittests src/lib.rs (target/debug/deps/r-1)\nrunning 2 tests\n", "cargo test ?/?/? unfinished"},
		{"cargo lists", "a: test\n1 test, 0 benchmarks\n", "cargo test 0/0/0 none"},
		{"cargo compiles", "  Executable unittests src/lib.rs (target/debug/deps/r-1)\n", "cargo test 0/0/0 none"},
		{"cargo runs another harness", "     Running unittests src/lib.rs (target/debug/deps/r-1)\nrunning 0 tests\n" +
			"test result: ok. 0 passed; 0 failed\n     Running tests/own.rs (target/debug/deps/own-1)\n", "cargo test ?/0/0"},
		{"Jest dies", "  ●  process.exit called with \"0\"\n", "Jest ?/?/? unfinished"},
		{"Vitest dies", " RUN  v4.1.12 /p\n", "Vitest ?/?/? unfinished"},
		{"Vitest in JSON", `{"numTotalTestSuites":1,"numPassedTests":0,"numFailedTests":0,"numPendingTests":2,"numTodoTests":0,"x":1}`, "Vitest 0/0/2 none"},
		{"unittest skips a class", ".s\n" + strings.Repeat("-", 70) + "\nRan 1 test in 0.000s\n\nOK (skipped=1)\n", "unittest 1/0/1"},
		{"links and charsets", "\x1b]8;;x\x1b\\1 passed\x1b]8;;\a\x1b(B in 0.01s\n", "pytest 1/0/0"},
	} {
		if got := describe(read(c.output, "", 1000)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func checkNames(t *testing.T, s *Summary) {
	t.Helper()
	if len(s.FirstFailures) > maxNames {
		t.Errorf("%d names", len(s.FirstFailures))
	}
	for _, name := range s.FirstFailures {
		if !utf8.ValidString(name) {
			t.Errorf("bad name %q", name)
		}
	}
}

func TestNamesAreBounded(t *testing.T) {
	var output strings.Builder
	for i := range 30 {
		fmt.Fprintf(&output, "--- FAIL: Test%d\xff%s (0.00s)\n", i, strings.Repeat("é", 200))
	}
	s := read(output.String(), "", 100)
	if *s.Failed != 30 || len(s.FirstFailures) != maxNames {
		t.Errorf("got %s", describe(s))
	}
	checkNames(t, s)
}

var ordinaryOutput = map[string]string{
	"go-v":     "=== RUN   TestParseHeader\n--- PASS: TestParseHeader (0.00s)\n",
	"pytest-v": "tests/test_parse.py::test_header[case-12] PASSED                         [ 42%]\n",
	"go-json": `{"Time":"2026-01-02T03:04:05.678901234Z","Action":"run","Package":"example.com/p","Test":"TestA"}
{"Time":"2026-01-02T03:04:05.678901234Z","Action":"output","Package":"example.com/p","Test":"TestA","Output":"=== RUN   TestA\n"}
{"Time":"2026-01-02T03:04:05.678901234Z","Action":"pass","Package":"example.com/p","Test":"TestA","Elapsed":0}
`,
	"coloured": "tests/test_parse.py::test_header[case-12] \x1b[32mPASSED\x1b[0m\x1b[32m                         [ 42%]\x1b[0m\n",
}

func TestOrdinaryLinesAllocateNothing(t *testing.T) {
	for name, lines := range ordinaryOutput {
		w, chunk := NewReader("").Stdout(), bytes.Repeat([]byte(lines), 100)
		if n := testing.AllocsPerRun(10, func() { _, _ = w.Write(chunk) }); n > 0 {
			t.Errorf("%s: %v allocations", name, n)
		}
	}
}

func BenchmarkReader(b *testing.B) {
	for name, lines := range ordinaryOutput {
		b.Run(name, func(b *testing.B) {
			w, chunk := NewReader("").Stdout(), bytes.Repeat([]byte(lines), 64<<10/len(lines))
			b.SetBytes(int64(len(chunk)))
			for b.Loop() {
				_, _ = w.Write(chunk)
			}
		})
	}
}

func FuzzReader(f *testing.F) {
	for name := range strings.FieldsSeq("go-fail-v go-build-json pytest-colour unittest-fail cargo-fail-q node20-tap-fail node26-spec-fail jest-fail vitest-broken " +
		"mocha-fail ava-fail bun-fail playwright-fail ava-tap rspec-fail minitest-fail phpunit-fail maven-q gradle-fail dotnet-v nextest-retry ctest-fail gotestsum-v mise-fail") {
		stdout, stderr := sample(f, name)
		f.Add(stdout+stderr, uint8(3))
	}
	f.Fuzz(func(t *testing.T, output string, size uint8) {
		List([]byte(output), nil, "/p")
		whole, split := read(output, "", len(output)+1), read(output, "", int(size)+1)
		if describe(whole) != describe(split) {
			t.Fatalf("whole %s, split %s", describe(whole), describe(split))
		}
		if whole != nil {
			checkNames(t, whole)
		}
	})
}

func TestReplays(t *testing.T) {
	for output, want := range map[string]string{
		" Tasks:    2 successful, 2 total\nCached:    1 cached, 2 total\n":                   "turbo",
		"Cached:    0 cached, 2 total\n":                                                     "",
		"> nx run app:test  [local cache]\n":                                                 "nx",
		"> nx run app:test\n":                                                                "",
		"> Task :app:test FROM-CACHE\n":                                                      "Gradle",
		"> Task :app:compileJava UP-TO-DATE\n3 actionable tasks: 1 executed, 2 up-to-date\n": "",
		"3 actionable tasks: 3 up-to-date\n":                                                 "Gradle",
	} {
		r := NewReader("")
		_, _ = io.WriteString(r.Stdout(), output)
		r.Summary()
		if got := r.Replayer; got != want {
			t.Errorf("%q was replayed by %q, want %q", output, got, want)
		}
	}
}
