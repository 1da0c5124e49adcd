package command

import "testing"

// A cover is how far a wide command stands for a narrow one.
type cover int

const (
	never cover = iota
	unlessFailed
	always
)

func coverOf(root, wide, narrow string, environment ...string) cover {
	wideLine, narrowLine := Read(argv(wide), root), Read(argv(narrow), root)
	switch {
	case wideLine.Includes(narrowLine, environment, true):
		return always
	case wideLine.Includes(narrowLine, environment, false):
		return unlessFailed
	}
	return never
}

func TestAFailureIsCoveredOnlyIfItCannotHaveBeenSkipped(t *testing.T) {
	root := project(t, map[string]string{
		"go.mod": "module m\n\nignore ./web\n", "pkg/a.go": "", "web/a.go": "", "_old/a.go": "", "src/a.js": "",
		"package.json": `{"name": "top", "scripts": {"test": "jest", "lint": "eslint ."}}`,
	})
	for _, c := range []struct {
		wide, narrow string
		want         cover
	}{
		{"go test ./...", "go test -run TestB ./pkg", always},
		{"go build ./...", "go build m/pkg", always},
		{"go test ./...", "go test ./web", never},
		{"go test ./...", "go test ./_old", never},
		{"go test ./...", "go test m/v2", never},
		{"go test ./...", "env GOTRACEBACK=all go test ./pkg", always},
		{"go test ./...", "env npm_config_cache=/tmp/c go test ./pkg", always},
		{"go test ./...", "env USE_CACHE=0 go test ./pkg", never},
		{"go test ./...", "env PATH=/old go test ./pkg", never},
		{"make test", "make test DEBUG=1", never},

		{"go vet ./...", "go vet ./pkg", unlessFailed},
		{"golangci-lint run", "golangci-lint run ./pkg", unlessFailed},
		{"eslint .", "eslint src/a.js", unlessFailed},
		{"eslint .", "eslint src", unlessFailed},
		{"eslint", "eslint -f json .", always},
		{"eslint src/a.js src/b.js", "eslint src/a.js", always},
		{"npm run lint", "npm run lint -- src/a.js", unlessFailed},
		{"ruff check .", "ruff check a.py", unlessFailed},
		{"mypy .", "mypy a.py", unlessFailed},
		{"prettier --check .", "prettier --check src/a.js", unlessFailed},
		{"tsc --noEmit", "tsc --noEmit a.ts", never},
		{"bash -o pipefail -c 'eslint src | tail'", "sh -c 'eslint src | tail'", always},

		{"npm test", "npm test -- src/a.test.js", always},
		{"npm test", "npm test -- -t one", unlessFailed},
		{"jest -o --ci", "jest -o --ci src/a.test.js", unlessFailed},
		{"vitest run", "vitest run -t one", unlessFailed},
		{"mocha", "mocha -g one", unlessFailed},
		{"node --test", "node --test src/a.test.js", always},
		{"bun test", "bun test src/a.test.js", unlessFailed},
		{"pnpm -r test", "pnpm -F api test", always},
		{"pnpm -r test", "pnpm -F top test", never},
		{"pnpm -r test", "pnpm -F ...api test", never},
		{"rspec spec/a_spec.rb", "rspec spec/a_spec.rb:7", unlessFailed},
		{"mvn test", "mvn test -Dtest=ParserTest", unlessFailed},
		{"gradle test", "gradle :core:test", unlessFailed},
		{"tox", "tox -- slow/test_a.py", unlessFailed},
	} {
		if got := coverOf(root, c.wide, c.narrow); got != c.want {
			t.Errorf("%s over %s: got %d, want %d", c.wide, c.narrow, got, c.want)
		}
	}
}

func TestPytestsSettings(t *testing.T) {
	const table = "[tool.pytest.ini_options]\n"
	for _, c := range []struct {
		file, text string
		want       cover
	}{
		{"pyproject.toml", "[project]\nname = 'p'\n", always},
		{"pyproject.toml", table + "testpaths = [\n 'tests', # quick\n 'slow',\n]\n", always},
		{"pyproject.toml", table + "testpaths = 'tests slow'\naddopts = '-q --cov tests'\n", always},
		{"pyproject.toml", table + "# testpaths = ['tests', 'slow']\ntestpaths = ['tests']\n", never},
		{"pyproject.toml", table + "testpaths = [\n 'tests',\n # 'slow',\n]\n", never},
		{"pyproject.toml", "[tool]\npytest.testpaths = ['tests']\n", never},
		{"pyproject.toml", table + "testpaths = [", never},
		{"pyproject.toml", table + "addopts = ['--ignore', 'nothing']\n", never},
		{"pyproject.toml", table + "addopts = '-q tests'\n", never},
		{"pyproject.toml", table + "python_files = 'check_*.py'\n", never},
		{"pyproject.toml", table + "# norecursedirs = 'slow'\n", always},
		{".pytest.toml", "[pytest]\nnorecursedirs = ['slow']\n", never},
		{"pytest.ini", "[pytest]\ntestpaths =\n  tests\n  slow\n", always},
		{"pytest.ini", "[pytest]\ntestpaths =\n  tests\n  ; slow\n", never},
		{"pytest.ini", "[pytest] # ours\r\ntestpaths: tests\r\n", never},
		{"pytest.ini", "[pytest]\nnonsense\n", never},
		{"tox.ini", "[flake8]\ntestpaths = tests\n", always},
		{"setup.cfg", "[tool:pytest]\naddopts = -o testpaths=tests\n", never},
		{"slow/pytest.ini", "", never},
		{"slow/pyvenv.cfg", "", never},
		{"conftest.py", "collect_ignore_glob = ['slow/*']\n", never},
	} {
		root := project(t, map[string]string{"tests/test_a.py": "", "slow/test_b.py": "", c.file: c.text})
		if got := coverOf(root, "pytest", "pytest slow/test_b.py"); got != c.want {
			t.Errorf("%s with %q: got %d, want %d", c.file, c.text, got, c.want)
		}
	}
}

func TestPytestsSearchIsSteeredFromElsewhere(t *testing.T) {
	root := project(t, map[string]string{"pytest.ini": "[pytest]\naddopts = -vk quick\n", "pyproject.toml": "[tool.pytest]\ntestpaths = ['slow']\n", "slow/test_b.py": ""})
	below := project(t, map[string]string{"pytest.ini": "[pytest]\nnorecursedirs = slow\n", "api/slow/test_b.py": ""}) + "/api"
	for name, got := range map[string]cover{
		"a variable":            coverOf(root, "pytest", "pytest slow", "PYTEST_ADDOPTS=-q --ignore=slow"),
		"an option of both":     coverOf(root, "pytest --ignore=slow", "pytest --ignore=slow slow"),
		"other settings":        coverOf(root, "pytest -c ci.ini", "pytest -c ci.ini slow"),
		"a -k in the settings":  coverOf(root, "pytest", "pytest -k slow"),
		"a hook that sees -k":   coverOf(project(t, map[string]string{"conftest.py": "def pytest_collection_modifyitems(): pass"}), "pytest", "pytest -k a"),
		"settings from farther": coverOf(below, "pytest", "pytest slow"),
	} {
		if got != never {
			t.Errorf("%s: got %d", name, got)
		}
	}
}

func TestCargosWorkspace(t *testing.T) {
	const all, b = "[workspace]\nmembers = ['crates/*']\n", "[package]\nname = 'b'\n"
	for _, c := range []struct {
		top, member, wide, narrow string
		want                      cover
	}{
		{all, b, "cargo test", "cargo test -p b --lib", always},
		{all, b, "cargo clippy", "cargo clippy -p b", unlessFailed},
		{all + "# default-members = ['crates/a']\n", b, "cargo test", "cargo test -p b", always},
		{all + "default-members = ['crates/b']\n", b, "cargo test", "cargo test -p b", always},
		{all + "default-members = ['crates/a']\n", b, "cargo test", "cargo test -p b", never},
		{all + "default-members = ['crates/a']\n", b, "cargo test --workspace", "cargo test -p b", always},
		{all + "exclude = ['crates/b']\n", b, "cargo test", "cargo test -p b", never},
		{all + "exclude = ['crates/b']\n", b, "cargo test --workspace", "cargo test -p b", never},
		{all + "[package]\nname = 'top'\n", b, "cargo test", "cargo test -p b", never},
		{all + "[", b, "cargo test --workspace", "cargo test -p b", never},
		{all, b, "cargo test --workspace", "cargo test -p serde", never},
		{all, b + "[features]\nstd = []\n", "cargo test", "cargo test -p b", never},
		{all, b + "[[test]]\nname = 'slow'\ntest = false\n", "cargo test", "cargo test --test slow", never},
		{all, b + "[lib]\ndoctest = false\n", "cargo test", "cargo test --doc", never},
		{all, b, "cargo test --bins", "cargo test --bins --lib", never},
		{all, b, "cargo test --manifest-path crates/a/Cargo.toml", "cargo test --manifest-path crates/a/Cargo.toml -p b", never},
	} {
		root := project(t, map[string]string{"Cargo.toml": c.top, "crates/a/Cargo.toml": "[package]\nname = 'a'\n", "crates/b/Cargo.toml": c.member})
		if got := coverOf(root, c.wide, c.narrow); got != c.want {
			t.Errorf("%s over %s, with %q and %q: got %d, want %d", c.wide, c.narrow, c.top, c.member, got, c.want)
		}
	}
}
