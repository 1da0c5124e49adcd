//go:build live

// Package runners tests the verdicts on real projects with their real test runners:
//
//	selftest/runners/install.sh && go test -tags live -v ./selftest/runners
package runners

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state"
)

// TestMain puts what install.sh installed first on PATH.
func TestMain(m *testing.M) {
	installed := filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache")), "devstate-runners")
	var path []string
	for _, bin := range []string{"git/bin", "python/bin", "rust/bin", "node/bin", "npm/node_modules/.bin"} {
		path = append(path, filepath.Join(installed, bin))
	}
	// rustup's proxies would not find their toolchain from a scratch HOME.
	if sysroot, err := exec.Command("rustc", "--print", "sysroot").Output(); err == nil {
		path = append(path, filepath.Join(strings.TrimSpace(string(sysroot)), "bin"))
	}
	os.Setenv("PATH", strings.Join(append(path, os.Getenv("PATH")), string(os.PathListSeparator)))
	rig.Main(m, rig.AsReleased)
}

// A checkout is a project in a Git repository, with a session, before any test has run.
type checkout struct {
	*rig.Project
	project
}

func checkOut(t *testing.T, source project) checkout {
	for _, program := range []string{"git", "sh", source.version[0], source.test[0]} {
		if _, err := exec.LookPath(program); err != nil {
			t.Fatalf("%v; run selftest/runners/install.sh", err)
		}
	}
	p := rig.NewRepository(t).With("npm_config_update_notifier=false")
	for name, text := range source.files {
		p.Write(name, text)
	}
	p.Write("test.sh", strings.Join(source.test, " ")+"\nexit 0\n")
	p.Commit()
	p.Run("init")
	return checkout{p, source}
}

func (c checkout) breakSource() {
	c.Write(c.source, strings.Replace(c.Read(c.source), "a + b", "a - b ", 1)) // another size, for Python's sake
}

// verify runs a command for a new item, which done must then accept only if it is FRESH.
func (c checkout) verify(item string, want state.Verdict, reason string, args ...string) state.Check {
	c.Helper()
	c.Run("add", item, item)
	answer := c.Try(append([]string{"verify", "--item", item}, args...)...)
	checks := c.Status().Checks
	i := slices.IndexFunc(checks, func(check state.Check) bool { return slices.Contains(check.ItemIDs, item) })
	if i < 0 {
		c.Fatalf("%s: no check was recorded\n%s", item, answer.Stderr)
	}
	got := checks[i]
	if got.Verdict != want || !strings.Contains(got.Reason, reason) {
		c.Errorf("%s: %s (%s), want %s (%s)\n%s%s", item, got.Verdict, got.Reason, want, reason, answer.Stdout, answer.Stderr)
	}
	if accepted := c.Try("done", item).Code == 0; accepted != (want == state.Fresh) {
		c.Errorf("%s: done accepted it: %t", item, accepted)
	}
	c.Logf("%s: %s", item, answer.Stderr[max(0, strings.Index(answer.Stderr, "devstate: ")):])
	return got
}

// verdicts returns the project's row of the table.
func (c checkout) verdicts() string {
	test := append([]string{"--"}, c.test...)
	if c.firstRunWrites != "" {
		c.verify("first-run", state.Stale, "changed during the run: "+c.firstRunWrites, test...)
	}
	pass := c.verify("pass", state.Fresh, "", test...)
	if pass.Tests == nil {
		c.Errorf("the runner's output was not recognised")
	}

	// A wrapper hides the exit code with which some runners refuse an empty selection.
	filtered := slices.Concat(c.test, c.noMatch)
	c.Write("filtered.sh", strings.Join(filtered, " ")+"\nexit 0\n")
	c.verify("wrapped-filter", state.Unknown, "no test ran", "--", "sh", "filtered.sh")
	want, reason := state.Unknown, "no test ran"
	if c.noMatchFails {
		want, reason = state.Failed, "exit 5"
	}
	noMatch := c.verify("filter", want, reason, append([]string{"--"}, filtered...)...)
	c.verify("wrapped-pass", state.Fresh, "", "--", "sh", "test.sh")

	c.breakSource()
	failure := c.verify("failure", state.Failed, "1 failed", test...)
	if failure.Tests == nil || !strings.Contains(strings.ToLower(strings.Join(failure.Tests.FirstFailures, "")), "adds") {
		c.Errorf("the failing test is not named: %s", failure.Reason)
	}
	piped := c.verify("pipe", state.Unknown, "pipe", "--", "sh", "-c", strings.Join(c.test, " ")+" 2>&1 | tail -1")
	wrapped := c.verify("wrapper", state.Unknown, "exit code", "--", "sh", "test.sh")
	return fmt.Sprintf("%s | %s | %s | %s, %s", pass.Verdict, failure.Verdict, noMatch.Verdict, piped.Verdict, wrapped.Verdict)
}

func TestVerdicts(t *testing.T) {
	table := "| Project | Version | Pass | Failure | No match | Swallowed: pipe, wrapper |\n|---|---|---|---|---|---|\n"
	for _, source := range projects {
		t.Run(source.name, func(t *testing.T) {
			c := checkOut(t, source)
			version := c.Command(source.version[0], source.version[1:]...).End().Exits(0).Stdout
			table += fmt.Sprintf("| %s | %s | %s |\n", source.name, strings.TrimSpace(version), c.verdicts())
		})
	}
	t.Log("\n" + table)
}

func TestJUnit(t *testing.T) {
	c := checkOut(t, pytestProject)
	// With -qq pytest prints no counts, so they can only come from the report.
	args := []string{"--junit", "report.xml", "--", "pytest", "-qq", "--junitxml=report.xml"}
	if tests := c.verify("pass", state.Fresh, "", args...).Tests; tests == nil || tests.Passed == nil || *tests.Passed != 1 {
		t.Errorf("the report's counts are missing: %+v", tests)
	}
	c.verify("old-report", state.Unknown, "report.xml", "--junit", "report.xml", "--", "pytest", "-qq")
	c.breakSource()
	c.verify("failure", state.Failed, "1 of 1 failed", args...)
}

func TestRunsThatOnlyLookWrongOrRight(t *testing.T) {
	python := checkOut(t, pytestProject)
	python.Write("test_exit.py", "import os\ndef test_a(): assert 1 == 2\ndef test_b(): os._exit(0)\n")
	python.verify("died", state.Unknown, "pytest", "--", "pytest", "-v", "test_exit.py")
	python.verify("died-quietly", state.Unknown, "pytest", "--", "pytest", "-qq", "test_exit.py")
	python.verify("collected", state.Unknown, "no test ran", "--", "pytest", "--collect-only")
	python.verify("lookalike", state.Fresh, "", "--", "echo", "0 errors, 2 warnings in 0.52s")
	python.Write("test_skip.py", `import unittest
class A(unittest.TestCase):
    def test_a(self): pass
class B(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise unittest.SkipTest("no")
    def test_b(self): pass
`)
	python.verify("skipped-class", state.Fresh, "", "--", "python3", "-m", "unittest", "test_skip")

	written, err := os.Stat(python.Path(python.source))
	python.Check(err)
	python.verify("imported", state.Fresh, "", "--", "pytest", "-k", "adds")
	python.Write(python.source, strings.Replace(python.Read(python.source), "a + b", "a - b", 1))
	python.Check(os.Chtimes(python.Path(python.source), written.ModTime(), written.ModTime()))
	python.verify("old-bytecode", state.Unknown, "Python goes by mtime", "--", "pytest", "-k", "adds")

	golang := checkOut(t, goProject)
	golang.Write("sh/sh.go", "package sh\n\nfunc F() int { return 1 }\n")
	golang.verify("listed", state.Unknown, "no test ran", "--", "go", "test", "-list", ".", ".")
	golang.verify("compiled", state.Unknown, "no test ran", "--", "go", "test", "-c", "-o", os.DevNull)
	golang.verify("covered", state.Unknown, "no test ran", "--", "go", "test", "-json", "-cover", "-run", "NoSuchTest", "./...")
	golang.verify("no-shell", state.Fresh, "", "--", "go", "test", ".", "./sh", "-count=1", "-run", "Test|Other")

	rust := checkOut(t, rustProject)
	rust.Write(".gitignore", "/target\nCargo.lock\n")
	rust.Write("Cargo.toml", rust.Read("Cargo.toml")+"\n[[test]]\nname = \"own\"\nharness = false\n")
	rust.Write("src/lib.rs", "")
	rust.Write("tests/own.rs", `fn main() { println!("1 scenario passed") }`)
	rust.verify("own-harness", state.Fresh, "", "--", "cargo", "test", "--offline")
}

func TestAnOptionalIgnoreFileIsWatched(t *testing.T) {
	p := rig.NewRepository(t).Settled()
	p.Write(p.Outside("ignore"), "hidden.txt\n")
	p.Git("config", "core.excludesFile", ":(optional)"+p.Outside("ignore"))
	p.Write("hidden.txt", "one")
	p.Run("init")
	p.Run("verify", "--", "fake")
	p.Write("hidden.txt", "two")
	p.Expect(state.Fresh)
	p.Write(p.Outside("ignore"), "")
	p.Expect(state.Stale)
}
