//go:build live

// Package runners tests the verdicts on real projects with their real test runners:
//
//	selftest/runners/install.sh && go test -tags live -v ./selftest/runners
package runners

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

var installed = filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache")), "devstate-runners")

// quietTools keeps the runners from prompts, daemons and the network.
var quietTools = strings.Fields(`npm_config_update_notifier=false LANG=C.UTF-8 TURBO_TELEMETRY_DISABLED=1 NX_DAEMON=false MISE_YES=1 MISE_OFFLINE=1
	DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 MSBUILDDISABLENODEREUSE=1`)

// TestMain puts what install.sh installed first on PATH, but for Gradle, whose folder has another Java.
func TestMain(m *testing.M) {
	var path []string
	for _, bin := range strings.Fields("git/bin python/bin rust/bin node/bin npm/node_modules/.bin bun/bin tools/bin gotestsum/bin dotnet/lib/dotnet") {
		path = append(path, filepath.Join(installed, bin))
	}
	// rustup's proxies would not find their toolchain from a scratch HOME.
	if sysroot, err := exec.Command("rustc", "--print", "sysroot").Output(); err == nil {
		path = append(path, filepath.Join(strings.TrimSpace(string(sysroot)), "bin"))
	}
	os.Setenv("PATH", strings.Join(append(path, os.Getenv("PATH"), filepath.Join(installed, "gradle/bin")), string(os.PathListSeparator)))
	rig.Main(m, rig.AsReleased)
}

// A checkout is a project in a Git repository, with a session, before any test has run.
type checkout struct {
	*rig.Project
	project
}

func checkOut(t *testing.T, source project) checkout {
	if _, err := exec.LookPath(strings.Fields(source.test)[0]); err != nil {
		t.Fatalf("%v; run selftest/runners/install.sh", err)
	}
	p := rig.NewRepository(t).With(quietTools...).With("GRADLE_USER_HOME=" + t.TempDir())
	archive, err := txtar.ParseFile(filepath.Join("testdata", source.archive+".txtar"))
	p.Check(err)
	for _, file := range archive.Files {
		p.Write(file.Name, string(file.Data))
	}
	p.Write(".git/info/exclude", "node_modules\n")
	if source.usesNodeModules {
		p.Check(os.Symlink(filepath.Join(installed, "npm/node_modules"), p.Path("node_modules")))
	}
	if source.setUp != "" {
		p.Command("sh", "-c", source.setUp).End().Exits(0)
	}
	p.Write("test.sh", "set -f\n"+source.test+" \"$@\"\nexit 0\n")
	p.Commit()
	p.Run("init")
	return checkout{p, source}
}

func (c checkout) replace(file, old, with string) {
	c.Write(file, strings.Replace(c.Read(file), old, with, 1))
}

func (c checkout) breakSource() { c.replace(c.source, "a + b", "a - b ") } // another size, for Python's sake

// verify runs a command for a new item, which done must then accept only if it is FRESH.
func (c checkout) verify(item string, want model.Verdict, reason string, args ...string) judge.Check {
	c.Helper()
	c.Run("add", item, item)
	answer := c.Try(append([]string{"verify", "--item", item}, args...)...)
	checks := c.Status().Checks
	i := slices.IndexFunc(checks, func(check judge.Check) bool { return slices.Contains(check.ItemIDs, item) })
	if i < 0 {
		c.Fatalf("%s: no check was recorded\n%s", item, answer.Stderr)
	}
	got := checks[i]
	if got.Verdict != want || !strings.Contains(got.Reason, reason) {
		c.Errorf("%s: %s (%s), want %s (%s)\n%s%s", item, got.Verdict, got.Reason, want, reason, answer.Stdout, answer.Stderr)
	}
	if accepted := c.Try("done", item).Code == 0; accepted != (want == model.Fresh) {
		c.Errorf("%s: done accepted it: %t", item, accepted)
	}
	c.Logf("%s: %s", item, answer.Stderr[max(0, strings.Index(answer.Stderr, "devstate: ")):])
	return got
}

// remarks returns the codes that say how a check turned green.
func remarks(check judge.Check) (codes []model.RemarkCode) {
	for _, remark := range check.Remarks {
		if remark.FailedIn != "" {
			codes = append(codes, remark.Code)
		}
	}
	return codes
}

func (c checkout) testEmptySelection() {
	const nothingRan = " ran" // "no test ran" or, of a workspace tool, "nothing ran"
	filter := strings.Fields(c.noMatch)
	// A wrapper hides the exit code with which some runners refuse an empty selection.
	c.verify("wrapped-filter", model.Unknown, nothingRan, append([]string{"--", "sh", "test.sh"}, filter...)...)
	want, reason := model.Unknown, nothingRan
	if c.noMatchFails {
		want, reason = model.Failed, "exit "
	}
	c.verify("filter", want, reason, append(strings.Fields("-- "+c.test), filter...)...)
}

func (c checkout) testTurns() {
	test := strings.Fields("-- " + c.test)
	c.breakSource()
	c.Commit()
	failure := c.verify("failure", model.Failed, " failed", test...)
	if failure.Tests == nil || !strings.Contains(strings.ToLower(strings.Join(failure.Tests.FirstFailures, "")), "adds") {
		c.Errorf("the failing test is not named: %s", failure.Reason)
	}
	c.verify("wrapper", model.Unknown, "exit code", "--", "sh", "test.sh")

	// Where tests and code share a file, nothing can be told.
	var weakened, proven []model.RemarkCode
	if c.testFile != c.source {
		weakened, proven = []model.RemarkCode{model.TestsWeakened}, []model.RemarkCode{model.FixProven}
	}
	c.replace(c.testFile, "5", "-1")
	if got := remarks(c.verify("weakened", model.Fresh, "", test...)); !slices.Equal(got, weakened) {
		c.Errorf("after the test was changed: %v, want %v", got, weakened)
	}
	c.replace(c.testFile, "-1", "5")
	c.replace(c.source, "a - b ", "a + b")
	if got := remarks(c.verify("mended", model.Fresh, "", test...)); !slices.Equal(got, proven) {
		c.Errorf("after the code was mended: %v, want %v", got, proven)
	}
}

func TestVerdicts(t *testing.T) {
	for _, source := range projects {
		t.Run(source.name, func(t *testing.T) {
			t.Parallel()
			c := checkOut(t, source)
			if c.firstRunWrites != "" {
				c.verify("first-run", model.Stale, "changed during the run: "+c.firstRunWrites, strings.Fields("-- "+c.test)...)
			}
			if pass := c.verify("wrapped-pass", model.Fresh, "", "--", "sh", "test.sh"); pass.Tests == nil {
				c.Errorf("the runner's output was not recognised")
			}
			if c.noMatch != "" {
				c.testEmptySelection()
			}
			c.testTurns()
		})
	}
}

func TestJUnit(t *testing.T) {
	c := checkOut(t, pytestProject)
	// With -qq pytest prints no counts, so they can only come from the report.
	args := []string{"--junit", "report.xml", "--", "pytest", "-qq", "--junitxml=report.xml"}
	if tests := c.verify("pass", model.Fresh, "", args...).Tests; tests == nil || tests.Passed == nil || *tests.Passed != 2 {
		t.Errorf("the report's counts are missing: %+v", tests)
	}
	c.verify("old-report", model.Unknown, "report.xml", "--junit", "report.xml", "--", "pytest", "-qq")
	c.breakSource()
	c.verify("failure", model.Failed, "1 of 2 failed", args...)

	java := checkOut(t, projects[1])
	maven := strings.Fields("--junit target/surefire-reports -- mvn --quiet test")
	if tests := java.verify("folder", model.Fresh, "", maven...).Tests; tests == nil || tests.Passed == nil || *tests.Passed != 2 {
		t.Errorf("the folder's counts are missing: %+v", tests)
	}
}

func TestRunsThatOnlyLookWrongOrRight(t *testing.T) {
	python := checkOut(t, pytestProject)
	python.Write("test_exit.py", "import os\ndef test_a(): assert 1 == 2\ndef test_b(): os._exit(0)\n")
	python.verify("died", model.Unknown, "pytest", "--", "pytest", "-v", "test_exit.py")
	python.verify("died-quietly", model.Unknown, "pytest", "--", "pytest", "-qq", "test_exit.py")
	python.verify("collected", model.Unknown, "no test ran", "--", "pytest", "--collect-only")
	python.verify("lookalike", model.Fresh, "", "--", "echo", "0 errors, 2 warnings in 0.52s")
	python.Write("test_skip.py", `import unittest
class A(unittest.TestCase):
    def test_a(self): pass
class B(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise unittest.SkipTest("no")
    def test_b(self): pass
`)
	python.verify("skipped-class", model.Fresh, "", "--", "python3", "-m", "unittest", "test_skip")

	written, err := os.Stat(python.Path(python.source))
	python.Check(err)
	python.verify("imported", model.Fresh, "", "--", "pytest", "-k", "adds")
	python.Write(python.source, strings.Replace(python.Read(python.source), "a + b", "a - b", 1))
	python.Check(os.Chtimes(python.Path(python.source), written.ModTime(), written.ModTime()))
	python.verify("old-bytecode", model.Unknown, "Python goes by mtime", "--", "pytest", "-k", "adds")

	packages := checkOut(t, workspace("pnpm", "pnpm", ""))
	packages.verify("no-package", model.Unknown, "nothing ran", "--", "pnpm", "--filter", "no_such_package", "test")

	golang := checkOut(t, goProject)
	golang.Write("sh/sh.go", "package sh\n\nfunc F() int { return 1 }\n")
	golang.verify("listed", model.Unknown, "no test ran", "--", "go", "test", "-list", ".", ".")
	golang.verify("compiled", model.Unknown, "no test ran", "--", "go", "test", "-c", "-o", os.DevNull)
	golang.verify("covered", model.Unknown, "no test ran", "--", "go", "test", "-json", "-cover", "-run", "NoSuchTest", "./...")
	golang.verify("no-shell", model.Fresh, "", "--", "go", "test", ".", "./sh", "-count=1", "-run", "Test|Other")

	rust := checkOut(t, rustProject)
	rust.Write(".gitignore", "/target\nCargo.lock\n")
	rust.Write("Cargo.toml", rust.Read("Cargo.toml")+"\n[[test]]\nname = \"own\"\nharness = false\n")
	rust.Write("src/lib.rs", "")
	rust.Write("tests/own.rs", `fn main() { println!("1 scenario passed") }`)
	rust.verify("own-harness", model.Fresh, "", "--", "cargo", "test", "--offline")
}

func TestAnOptionalIgnoreFileIsWatched(t *testing.T) {
	p := rig.NewRepository(t).Settled()
	p.Write(p.Outside("ignore"), "hidden.txt\n")
	p.Git("config", "core.excludesFile", ":(optional)"+p.Outside("ignore"))
	p.Write("hidden.txt", "one")
	p.Run("init")
	p.Run("verify", "--", "fake")
	p.Write("hidden.txt", "two")
	p.Expect(model.Fresh)
	p.Write(p.Outside("ignore"), "")
	p.Expect(model.Stale)
}
