//go:build live

package runners

import (
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

type files = map[string]string

// begin makes a project with an active item.
func begin(t *testing.T, sources ...files) *rig.Project {
	p := rig.NewRepository(t).With(quietTools...).With("PYTHONDONTWRITEBYTECODE=1")
	p.Write(".gitignore", "target\nCargo.lock\nnode_modules\n")
	for _, source := range sources {
		for name, text := range source {
			p.Write(name, text)
		}
	}
	p.Commit()
	p.Run("init")
	p.Run("add", "a", "First")
	p.Run("start", "a")
	return p
}

func verify(p *rig.Project, line string) rig.Answer {
	return p.Try(strings.Fields("verify -- " + line)...)
}

// In each of these projects, the test "breaks" fails while it says "1 == 2".
var (
	pythonTests = files{"tests/test_a.py": "def test_holds(): pass\n", "slow/test_b.py": "def test_breaks(): assert 1 == 2\n"}
	rustTests   = files{
		"a/Cargo.toml": "[package]\nname = 'a'\nedition = '2021'\n[dependencies]\nb = { path = '../b' }\n", "a/src/lib.rs": "#[test] fn holds() {}\n",
		"b/Cargo.toml": "[package]\nname = 'b'\nedition = '2021'\n", "b/src/lib.rs": "#[test] fn breaks() { assert!(1 == 2) }\n",
	}
	scriptTests = files{"package.json": "{}", "test/a.test.js": "it('holds', () => {})\nit('breaks', () => { if (!(1 == 2)) throw Error() })\n"}
)

func TestAWiderRunThatSkipsAFailureDoesNotCoverIt(t *testing.T) {
	const pytestTable, workspace = "[tool.pytest.ini_options]\n", "[workspace]\nresolver = '2'\n"
	for name, c := range map[string]struct {
		tests                        files
		file, settings, narrow, wide string
	}{
		"commented testpaths": {pythonTests, "pyproject.toml", pytestTable + "# testpaths = ['tests', 'slow']\ntestpaths = ['tests']\n", "pytest slow", "pytest"},
		"commented path":      {pythonTests, "tox.ini", "[pytest]\ntestpaths =\n  tests\n  # slow\n", "pytest slow", "pytest"},
		"path in addopts":     {pythonTests, "pytest.ini", "[pytest]\naddopts = tests\n", "pytest slow", "pytest"},
		"collect_ignore":      {pythonTests, "conftest.py", "collect_ignore = ['slow']\n", "pytest slow/test_b.py", "pytest"},
		"excluded crate":      {rustTests, "Cargo.toml", workspace + "members = ['a']\nexclude = ['b']\n", "cargo test --offline -p b", "cargo test --offline --workspace"},
		"default-members":     {rustTests, "Cargo.toml", workspace + "members = ['a', 'b']\ndefault-members = ['a']\n", "cargo test --offline -p b", "cargo test --offline"},
		"Jest's pattern":      {scriptTests, "jest.config.js", "module.exports = {testNamePattern: 'holds'}\n", "jest -t breaks", "jest --verbose"},
		"Vitest's pattern":    {scriptTests, "vitest.config.mjs", "export default {test: {globals: true, testNamePattern: 'holds'}}\n", "vitest run -t breaks", "vitest run"},
		"Mocha's grep":        {scriptTests, ".mocharc.json", `{"grep": "holds"}`, "mocha -g breaks", "mocha"},
	} {
		t.Run(name, func(t *testing.T) {
			p := begin(t, c.tests, files{c.file: c.settings})
			if failed := verify(p, c.narrow); failed.Code == 0 || !strings.Contains(failed.Stderr, "breaks") {
				t.Fatalf("the narrow run did not fail its test:\n%s%s", failed.Stdout, failed.Stderr)
			}
			verify(p, c.wide).Exits(0).Says("FRESH c2")
			p.Try("done", "a").Exits(1).Says("FAILED c1")
		})
	}
}

func TestAWiderRunThatTakesAMendedTestCoversIt(t *testing.T) {
	for name, c := range map[string]struct {
		tests                                files
		file, settings, broken, narrow, wide string
	}{
		"by testpaths":       {pythonTests, "setup.cfg", "[tool:pytest]\ntestpaths = tests slow\n", "slow/test_b.py", "pytest slow", "pytest -q"},
		"by pytest's output": {pythonTests, "conftest.py", "collect_ignore = []\n", "slow/test_b.py", "pytest slow", "pytest -v"},
		"by a member glob":   {rustTests, "Cargo.toml", "[workspace]\nmembers = ['?']\n", "b/src/lib.rs", "cargo test --offline -p b", "cargo test --offline -q"},
		"by Cargo's output":  {rustTests, "Cargo.toml", "[workspace]\nmembers = ['a']\n", "b/src/lib.rs", "cargo test --offline -p b", "cargo test --offline"},
		"by Jest's output":   {scriptTests, "package.json", `{"scripts": {"test": "jest --verbose"}}`, "test/a.test.js", "npm test -- -t breaks", "npm test"},
	} {
		t.Run(name, func(t *testing.T) {
			p := begin(t, c.tests, files{c.file: c.settings})
			verify(p, c.narrow).Says("FAILED c1")
			p.Write(c.broken, strings.Replace(p.Read(c.broken), "1 == 2", "22 == 22", 1))
			verify(p, c.wide).Exits(0).Says("covers c1")
			p.Run("done", "a")
		})
	}
}
