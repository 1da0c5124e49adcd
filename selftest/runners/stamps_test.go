//go:build live

package runners

import (
	"fmt"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/model"
)

// A stampedProject has one dependency, in the versions 1 and 2, which lie in the home folder.
type stampedProject struct {
	sources      files
	check, setUp string
	// ordinary are steps that must leave a pass FRESH, besides everyProjectsSteps.
	ordinary   []string
	swap, says string
}

var everyProjectsSteps = []string{
	"git add -A; git commit -q --allow-empty -m step", "git checkout -qb other", "touch .gitignore", "git gc -q",
	`PATH=$(dirname "$(command -v devstate)"):/usr/bin:/bin devstate check`,
}

const packNodeDependency = `for n in 1 2; do mkdir ~/dep$n; echo "module.exports = $n" >~/dep$n/index.js
echo '{"name":"dep","version":"'$n'.0.0"}' >~/dep$n/package.json; (cd; npm pack --silent ./dep$n); done; `

const packWheels = `for n in 1 2; do mkdir -p ~/w$n/dep-$n.0.dist-info; (cd ~/w$n; echo "N = $n" >dep.py; cd dep-*
printf 'Metadata-Version: 2.1\nName: dep\nVersion: %s.0\n' $n >METADATA; printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' >WHEEL
touch RECORD; cd ..; python3 -m zipfile -c ../dep-$n.0-py3-none-any.whl *); done; `

// nodeProject installs with a package manager. Its swap restores the files that Git lists, so that only a stamp can tell.
func nodeProject(manager, add, install string) stampedProject {
	return stampedProject{
		sources: files{
			".gitignore": "node_modules\n", "package.json": `{"name": "app", "scripts": {"test": "node --test"}}`,
			"a.test.js": `require("node:test")("dep", () => require("assert").equal(require("dep"), 1))`,
		},
		check: manager + " run test", setUp: packNodeDependency + add + " ~/dep-1.0.0.tgz",
		ordinary: []string{install, "rm -r node_modules; " + install, "mkdir node_modules/.cache; date >node_modules/.cache/x", manager + " run test", "node -e 'require(\"dep\")'"},
		swap:     "rm -r node_modules; git rm -q '*lock*'; sed -i s/dep-1/dep-2/ package.json; " + install + "; git reset -q --hard",
		says:     "installed packages changed: dep",
	}
}

func TestAChangedDependencyMakesAPassStaleAndNothingElseDoes(t *testing.T) {
	const pip = ".venv/bin/pip install -q --no-index "
	for name, c := range map[string]stampedProject{
		"npm":  nodeProject("npm", "npm install --offline", "npm install --offline"),
		"pnpm": nodeProject("pnpm", "pnpm add --offline", "pnpm install --offline"),
		"bun":  nodeProject("bun", "bun add", "bun install"),
		"python": {
			sources: files{".gitignore": ".venv\n", "test_a.py": "import unittest, dep\nclass A(unittest.TestCase):\n  def test_a(self): assert dep.N == 1\n"},
			check:   ".venv/bin/python -m unittest", setUp: packWheels + "python3 -m venv .venv; " + pip + "~/dep-1*.whl",
			ordinary: []string{
				pip + "~/dep-1*.whl", pip + "--force-reinstall ~/dep-1*.whl", ".venv/bin/python -m compileall -qf .venv/lib/*/*/dep.py",
				". .venv/bin/activate; devstate check", "python3 -m venv .venv",
			},
			swap: pip + "~/dep-2*.whl", says: "installed packages changed: dep",
		},
		"go": {
			sources: files{"m_test.go": "package m\n\nimport (\n\t\"dep\"\n\t\"testing\"\n)\n\nfunc TestN(t *testing.T) { _ = dep.N }\n"},
			check:   "go test ./...",
			setUp: `mkdir ~/dep; (cd ~/dep; go mod init dep; printf 'package dep\n\nconst N = 1\n' >dep.go)
go mod init m; go mod edit -require dep@v0.0.0 -replace dep=$HOME/dep`,
			ordinary: []string{"go mod tidy", "go vet ./...", "go clean -testcache", "cd ~/dep; go build ./...; git init -q", "go env"},
			swap:     "sed -i s/1/2/ ~/dep/dep.go", says: "dep/dep.go",
		},
		"cargo": {
			sources: files{"src/lib.rs": "#[test] fn holds() { assert!(dep::N == 1) }\n"},
			check:   "cargo test --offline",
			setUp: `mkdir -p ~/dep/src; echo 'pub const N: u8 = 1;' >~/dep/src/lib.rs; printf "[package]\nname = 'dep'\nedition = '2021'\n" >~/dep/Cargo.toml
printf "[package]\nname = 'app'\nedition = '2021'\n[dependencies]\ndep = { path = '$HOME/dep' }\n" >Cargo.toml`,
			ordinary: []string{"cargo check --offline", "cargo clean", "cargo build --offline", "cd ~/dep; cargo build --offline", "cargo tree --offline"},
			swap:     "sed -i s/1/2/ ~/dep/src/lib.rs", says: "dep/src/lib.rs",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := begin(t, c.sources)
			shell(p, c.setUp)
			verify(p, c.check).Exits(0).Says("FRESH")
			for _, step := range append(c.ordinary, everyProjectsSteps...) {
				shell(p, step)
				if answer := p.Settled().Try("check"); answer.Code != 0 {
					t.Fatalf("a false alarm after %s:\n%s", step, answer.Stdout)
				}
			}
			shell(p, c.swap)
			p.Settled().Try("check").Exits(1).Says("STALE", c.says)
		})
	}
}

func shell(p *rig.Project, script string) { p.Command("bash", "-ec", script).End().Exits(0) }

func TestACoverageProfileDoesNotSpoilItsRun(t *testing.T) {
	p := begin(t, files{"go.mod": "module m\n", "m_test.go": "package m\n\nimport \"testing\"\n\nfunc TestA(*testing.T) {}\n"})
	verify(p, "go test -coverprofile=c.out ./...").Exits(0)
	p.Expect(model.Fresh)
}

func TestADeletedRowIsAWeakenedTestAndARenamedOneIsNot(t *testing.T) {
	const table = "package m\n\nimport \"testing\"\n\nfunc TestDouble(t *testing.T) {\nfor name, n := range map[string]int{\n\"one\": 1,\n%s" +
		"} { t.Run(name, func(t *testing.T) { if Double(n) != 2*n { t.Fail() } }) }\n}\n"
	for _, check := range []string{"go test ./...", "go test -v ./..."} {
		for row, isWeakened := range map[string]bool{"": true, "\"negative\": -1,\n": false} {
			p := begin(t, files{"go.mod": "module m\n", "m.go": "package m\n\nfunc Double(n int) int { return n + 1 }\n", "m_test.go": fmt.Sprintf(table, "\"minus one\": -1,\n")})
			verify(p, check).Exits(1)
			p.Write("m.go", "package m\n\nfunc Double(n int) int { return n + n }\n")
			p.Write("m_test.go", fmt.Sprintf(table, row))
			verify(p, check).Exits(0)
			if got := p.Expect(model.Fresh).HasRemark(model.TestsWeakened); got != isWeakened {
				t.Errorf("%s with the row %q: weakened is %v", check, row, got)
			}
		}
	}
}
