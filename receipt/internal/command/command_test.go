package command

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// argv splits a line at its spaces. After -c, the rest is one script.
func argv(line string) []string {
	shell, script, isScript := strings.Cut(line, " -c '")
	if isScript {
		return append(strings.Fields(shell), "-c", strings.TrimSuffix(script, "'"))
	}
	return strings.Fields(line)
}

func TestKinds(t *testing.T) {
	for kind, lines := range map[Kind][]string{
		Test: {
			"go test ./...", "go -C api test -run X .", "env CGO_ENABLED=0 timeout 60 go test", "cargo +nightly test -p core", "pytest -xvs a.py",
			"uv run --frozen pytest", "python3 -m pytest", "python -m unittest discover", "python manage.py test", ".venv/bin/pytest", "tox -e py312",
			"npm test", "npm t", "npm run test:unit -- --run", "pnpm -r test", "yarn jest", "npx -y vitest run", "bun test", "node --test",
			"make test", "make -C api -j4 test", "mise run test:unit", "just e2e", "./gradlew :core:test", "mvn -q verify", "dotnet test",
			"bundle exec rspec spec/a_spec.rb:7", "bin/rails test", "rake spec", "bats t", "./scripts/run-tests.sh", "bash test.sh",
			"sh -c 'cd api && go test ./... | tail'", "bash -c 'gofmt -w . && go test ./...'", "jest --watchAll=false",
			"gotestsum -f dots -- -race ./...", "cargo nextest run -p core", "ctest --test-dir build", "php vendor/bin/phpunit", "nx run-many -t=lint,test",
			"ruby -Itest test/a_test.rb", "gtimeout 60 go test", "gmake test", "py -m pytest", "arch -x86_64 make test", "xcrun --sdk macosx swift test", "fastlane ios test",
			"xcodebuild -scheme App clean test", "xcrun xcodebuild test-without-building -only-testing:App/A",
		},
		Lint: {
			"go vet ./...", "golangci-lint run", "cargo clippy -- -D warnings", "ruff check .", "npm run lint", "npx eslint src", "make check",
			"bash -n a.sh", "shellcheck a.sh", "rubocop", "node --check a.js", "swiftlint", "swiftlint lint --strict", "xcodebuild analyze",
		},
		Types:  {"cargo check", "mypy src", "npx tsc --noEmit", "pnpm typecheck", "npm run type-check"},
		Build:  {"go build ./...", "cargo build --release", "npm run build", "make build", "tsc -b", "mvn package -DskipTests", "xcodebuild -scheme App"},
		Format: {"gofmt -l .", "cargo fmt --all -- --check", "black --check .", "prettier --check .", "npm run format:check", "gradle spotlessCheck"},
		"": {
			"ls", "test -f a", "/usr/bin/test a", "go run .", "go mod tidy", "gofmt -w .", "gofmt -l -w .", "cargo fmt", "black .", "ruff check --fix",
			"prettier --write .", "eslint --fix .", "jest --watch", "jest -u", "vitest watch", "tsc -w", "make", "make -n test", "npm install",
			"npm run lint:fix", "npm run test:watch", "npm run update-tests", "make deploy-test", "npm run lintFix", "npm run lint -- --fix",
			"pytest --collect-only", "go test -list . .", "npm run format", "sh -c 'echo go test'", "env", "timeout",
			"cargo nextest list", "ctest -N", "gotestsum --watch", "php -v", "nx run-many -t serve",
			"xcodebuild -version", "xcodebuild -project A.xcodeproj -list", "xcodebuild -scheme App clean", "xcodebuild -scheme App build archive",
			"xcrun simctl list", "xcrun --find xctest", "swiftlint --fix", "swiftlint rules", "swiftformat .", "swift test list", "arch",
		},
	} {
		for _, line := range lines {
			if got := Read(argv(line), "/p").Kind; got != kind {
				t.Errorf("%s is of the kind %q, want %q", line, got, kind)
			}
		}
	}
}

// project makes a folder with these files.
func project(t *testing.T, files map[string]string) string {
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestIncludes(t *testing.T) {
	root := project(t, map[string]string{
		"go.mod": "module m\n", "pkg/a.go": "", "tools/go.mod": "module tools\n", "pkg/testdata/x/a.go": "",
		"pyproject.toml": "[tool.pytest.ini_options]\ntestpaths = [\"tests\"]\n", "tests/test_a.py": "", "tests/helper.py": "", "slow/test_b.py": "",
		"Cargo.toml": "[package]\nname = \"top\"\n[workspace]\nmembers = [\"other\"]\n", "other/Cargo.toml": "[package]\nname = \"other\"\n",
		"package.json": `{"scripts": {"test": "vitest run", "test:all": "a && b"}}`,
	})
	for _, c := range []struct {
		wide, narrow string
		want         bool
	}{
		{"go test ./...", "go test -v -run TestB ./pkg", true},
		{"go test -count=1 ./...", "go test m/pkg", true},
		{"go test ./...", "go -C pkg test", true},
		{"go test ./...", "sh -c 'cd pkg && go test . 2>&1 | tail'", true},
		{"timeout 60 go test -race ./...", "go test -race ./pkg/...", true},
		{"python3.12 run_tests.py", "python3.9 run_tests.py", false},
		{"python run_tests.py", "python -u run_tests.py", true},
		{"bash test.sh", "bash -u test.sh", false},
		{"make test", "/opt/old/make test", false},
		{"phpunit", "phpunit --testsuite integration", false},
		{"go test ./...", "go test -tags integration ./pkg", false},
		{"go test ./...", "go test -race ./pkg", false},
		{"go test -short ./...", "go test ./pkg", false},
		{"go test ./...", "go test -count=20 ./pkg", false},
		{"go test ./...", "env CGO_ENABLED=0 go test ./pkg", false},
		{"go test ./...", "go -C tools test ./...", false},
		{"go test ./...", "go test ./tools", false},
		{"go test ./...", "go test ./pkg/testdata/x", false},
		{"go test ./...", "go test other.example/lib", false},
		{"go test ./...", "go vet ./pkg", false},
		{"go test .", "go test ./pkg", false},
		{"go test ./pkg", "go test ./pkg/...", false},
		{"go test -run TestA ./...", "go test ./pkg", false},
		{"go test -run TestA ./...", "go test -run TestB ./pkg", false},
		{"go test -skip TestB ./...", "go test -run TestB ./pkg", false},
		{"go test -unknown ./...", "go test ./pkg", false},
		{"pytest", "python -m pytest -xq tests/test_a.py::test_one", true},
		{"pytest tests", "pytest -k one tests/test_a.py", true},
		{"pytest", "pytest slow/test_b.py", false},
		{"pytest", "pytest tests/helper.py", false},
		{"pytest", "pytest -m slow", false},
		{"pytest --deselect x", "pytest tests/test_a.py", false},
		{"pytest", "python3.9 -m pytest", false},
		{"cargo test", "cargo test -p top parse -- --nocapture", true},
		{"cargo test --workspace", "cargo test -p other", true},
		{"cargo test", "cargo test -p other", false},
		{"cargo test", "cargo test --features x", false},
		{"cargo test", "cargo test -- --ignored", false},
		{"npm test", "npm test -- src/a.test.ts", true},
		{"npm run test:all", "npm run test:all -- src/a.test.ts", false},
		{"npm test", "npm run test:all", false},
		{"npx jest", "npx jest src/a -t one", true},
		{"./gradlew test", "./gradlew :core:test --tests A", true},
		{"mvn test", "mvn test -Dtest=ParserIT", false},
		{"make test", "make test RUN=one", false},
	} {
		if got := Read(argv(c.wide), root).Includes(Read(argv(c.narrow), root), nil, false); got != c.want {
			t.Errorf("%s includes %s: %t", c.wide, c.narrow, got)
		}
	}
}

func TestWidened(t *testing.T) {
	root := project(t, map[string]string{"go.mod": "module m\n"})
	for line, want := range map[string]string{
		"go test -race -run Typo ./pkg": "go test -race ./...",
		"uv run pytest -q -k typo a.py": "uv run pytest -q",
		"cargo test typo":               "cargo test",
		"go test ./...":                 "",
		"go test -unknown ./pkg":        "",
		"make test":                     "",
	} {
		if got := strings.Join(Read(argv(line), root).Widened(), " "); got != want {
			t.Errorf("%s is widened to %q, want %q", line, got, want)
		}
	}
}

func TestAFilterThatReplacesAVariablesOwn(t *testing.T) {
	line := Read(argv("go test -run TestB ."), "/p")
	if !line.overridesVariable([]string{"GOFLAGS=-run=TestA"}) || line.overridesVariable([]string{"GOFLAGS=-tags=x"}) {
		t.Error("only a variable that holds -run is overridden")
	}
}

func TestAReporterIsSeenAmongShortOptions(t *testing.T) {
	for line, want := range map[string]bool{"pytest -qx": true, "pytest -xq": true, "pytest -qk a": true, "pytest -xv": false} {
		if got := Read(argv(line), t.TempDir()).ChoosesReporter; got != want {
			t.Errorf("%s: got %t", line, got)
		}
	}
}

func TestUncachedKeepsTheFolderFirst(t *testing.T) {
	for line, want := range map[string]string{
		"go test ./...":     "go test -count=1 ./...",
		"go test -C a .":    "go test -C a -count=1 .",
		"go test -C=a":      "go test -C=a -count=1",
		"go -C test test .": "go -C test test -count=1 .",
	} {
		if got := strings.Join(Read(argv(line), t.TempDir()).Uncached(), " "); got != want {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func TestAListedFileCountsAfterAScriptHasChangedItsFolder(t *testing.T) {
	for _, line := range []string{"make lint", "sh -c 'test -f a && cd sub && gofmt -l .'"} {
		if got := Read(argv(line), t.TempDir()).ListedFaults("checking a.go\nb.go\n"); len(got) != 1 {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func TestRejected(t *testing.T) {
	for _, c := range []struct {
		line, output string
		want         bool
	}{
		{"npm run test:unti", `npm error Missing script: "test:unti"`, true},
		{"npm test", `npm error Missing script: "test:unit"`, false},
		{"make tests", "make: *** No rule to make target 'tests'.  Stop.", true},
		{"make test", "make: *** No rule to make target 'a.o', needed by 'test'.  Stop.", false},
		{"cargo test --test nope", "error: no test target named `nope` in default-run packages", true},
		{"go test ./pkg", "pkg/a.go:3:8: package nope is not in std", false},
	} {
		if got := Read(argv(c.line), "/p").Rejected(c.output); got != c.want {
			t.Errorf("%s, with %q: %t", c.line, c.output, got)
		}
	}
}
