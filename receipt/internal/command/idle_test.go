package command

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestWhyIdle(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"package.json": `{"scripts": {"lint": "eslint ."}}`, "Makefile": ".PHONY: all \\\n lint\ntest:\n\t@./run\nlint:\n\t@./run\n", "test": "", "lint": "",
		"test_only.py":  "import sys\nsys.path.insert(0, '.')\n\ndef test_a():\n    assert False\n",
		"test_main.py":  "def test_a(): pass\n\nif __name__ == '__main__':\n    run()\n",
		"test_calls.py": "def test_a(): pass\n\ntest_a()\n",
		"test_bare.py":  "assert 1 == 1\n",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ line, output, want string }{
		{"make test", "make: 'test' is up to date.\n", "make found test"},
		{"make check", "make: Nothing to be done for `check'.\n", "make found check"},
		{"make -s test", "", "make found test"},
		{"make -s lint", "", ""},
		{"make test", "all is well\n", ""},
		{"make build", "make: 'build' is up to date.\n", ""},
		{"make build check", "make: 'build' is up to date.\nok\n", ""},
		{"make check", "make[1]: Nothing to be done for 'check'.\nok\n", ""},
		{"npm test --if-present", "", "no script test"},
		{"pnpm run --if-present test", "", "no script test"},
		{"npm run lint --if-present", "", ""},
		{"npm test --workspaces --if-present", "", "no script test"},
		{"npm test --workspaces --if-present", "> a@1 test\n", ""},
		{"python3 test_only.py", "", "only defines tests"},
		{"python3 test_main.py", "", ""},
		{"python3 test_calls.py", "", ""},
		{"python3 test_bare.py", "", ""},
	} {
		got := Read(strings.Fields(c.line), folder).WhyIdle(c.output, false)
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s, printing %q: got %q, want %q", c.line, c.output, got, c.want)
		}
	}
}

func TestIgnoredError(t *testing.T) {
	for output, want := range map[string]bool{
		"make: [Makefile:2: test] Error 1 (ignored)\n":                                 true,
		"pytest\nmake[2]: [test] Error 2 (ignored)\n":                                  true,
		"rm: cannot remove 'x': No such file\nmake: [Makefile:2: t] Error 1 (ignored)": false,
		"test a ... (ignored)\n":                                                       false,
	} {
		if got := IgnoredError(output) != ""; got != want {
			t.Errorf("%q: got %v, want %v", output, got, want)
		}
	}
}

func TestReports(t *testing.T) {
	for line, want := range map[string][]string{
		"go test -coverprofile=c.out ./...": {"c.out"},
		"go test -coverprofile c.out ./...": {"c.out"},
		"pytest --junitxml=out/r.xml --cov": {filepath.Join("out", "r.xml"), ".coverage", "coverage.xml"},
		"go test -run Cover ./...":          nil,
	} {
		if got := Read(strings.Fields(line), ".").Reports(); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
