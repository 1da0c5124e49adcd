package selftest_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"example.com/devstate.git/selftest"
	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/fault"
)

func TestMain(m *testing.M) { rig.Main(m, rig.AsReleased) }

type data struct{ Steps []selftest.Step }

func named(steps []selftest.Step, outcome selftest.Outcome) (names []string) {
	for _, step := range steps {
		if step.Outcome == outcome {
			names = append(names, step.Name)
		}
	}
	return names
}

func withTemporary(p *rig.Project, dir string) *rig.Project {
	return p.With("TMPDIR="+p.Path(dir), "TMP="+p.Path(dir), "TEMP="+p.Path(dir))
}

func TestPassesAloneAndLeavesNothing(t *testing.T) {
	p := rig.NewFolder(t)
	p.Check(os.Mkdir(p.Path("tmp"), 0o755))
	steps := rig.Parse[data](withTemporary(p, "tmp").With("PATH=").Run("selftest", "--json")).Data.Steps
	if len(named(steps, selftest.Passed)) != 6 || !slices.Equal(named(steps, selftest.Skipped), []string{"freshness in Git", "capture"}) {
		t.Errorf("without any other program: %v", steps)
	}
	if left, _ := os.ReadDir(p.Path("tmp")); len(left) > 0 || p.Exists("DEV_STATE") {
		t.Errorf("left behind: %v", left)
	}
}

func TestIgnoresItsSurroundings(t *testing.T) {
	p := rig.NewRepository(t)
	p.Write(".gitignore", "*.txt\n")
	p.Write("tmp/keep", "")
	p.Run("init", "--goal", "the caller's own")
	p.Write("DEV_STATE/config.json", "broken")
	before := p.Listing("DEV_STATE") + p.Listing(".git")
	inside := withTemporary(p, "tmp").With("DEVSTATE_SESSION=other", "CODEX_SESSION_ID=a", "CLAUDE_CODE_SESSION_ID=b", "GEMINI_CLI=1",
		"CLAUDE_PROJECT_DIR="+p.Dir, "GIT_DIR="+p.Path(".git"), "GIT_INDEX_FILE="+p.Path(".git/index"))
	inside.Run("selftest").Says("PASSED   freshness in Git")
	inside.With("PATH=").Run("selftest").Says("SKIPPED  freshness in Git")
	if left, _ := os.ReadDir(p.Path("tmp")); len(left) != 1 || p.Listing("DEV_STATE")+p.Listing(".git") != before {
		t.Errorf("the caller's project changed; tmp holds %v", left)
	}
}

func TestFailureExitsOne(t *testing.T) {
	p := withTemporary(rig.NewFolder(t), "missing")
	r := rig.Parse[data](p.Try("selftest", "--json").Exits(1).Says("TMPDIR"))
	if r.Status != fault.StatusFailed || r.Diagnostics[0].Code != "SELFTEST_FAILED" {
		t.Errorf("%+v", r)
	}
}

func TestEveryStepFailsForAnotherProgram(t *testing.T) {
	steps, err := selftest.Run(t.Context(), rig.Bin("fake"))
	if err != nil || len(named(steps, selftest.Failed)) < 6 || named(steps, selftest.Passed) != nil {
		t.Errorf("%v, %v", steps, err)
	}
}

// Each wrong program is the real program with one fault. Exactly the expected steps must fail.
func TestStepsFindTheirFaults(t *testing.T) {
	rig.Need(t, "sh", "sed", "git", "bash")
	for fault, c := range map[string]struct {
		script string
		want   []string
	}{
		"lost write":     {`[ "$2" != 'writer 0' ] || exit 0`, []string{"locks"}},
		"no repair":      {`[ "$1" != recover ] || exit 0`, []string{"replacement"}},
		"lost exit code": {`[ "$1" != verify ] || { real "$@"; exit 0; }`, []string{"child process"}},
		"always fresh":   {`[ "$1" != status ] || [ "$2" != --json ] || { real "$@" | sed s/STALE/FRESH/g; exit; }`, []string{"freshness", "freshness in Git"}},
		"no cap":         {`[ "$2" != --compact ] || set -- status --full`, []string{"size cap"}},
		"silent hook":    {`[ "$1" != hook ] || { echo {}; exit; }`, []string{"hook"}},
		"no functions":   {`[ "$1" != shell-init ] || exit 0`, []string{"capture"}},
	} {
		t.Run(fault, func(t *testing.T) {
			p := rig.NewFolder(t)
			p.Write("wrong", fmt.Sprintf("#!/bin/sh\nreal() { '%s' \"$@\"; }\n%s\nreal \"$@\"\n", rig.Bin("devstate"), c.script))
			p.Check(os.Chmod(p.Path("wrong"), 0o755))
			t.Parallel() // only now, since a script cannot start while another test's fork has it open for writing
			steps, err := selftest.Run(t.Context(), p.Path("wrong"))
			if err != nil || !slices.Equal(named(steps, selftest.Failed), c.want) {
				t.Errorf("%v, %v", steps, err)
			}
		})
	}
}

func TestBinaryLinksNoTestLibrary(t *testing.T) {
	rig.Need(t, "go")
	list := exec.Command("go", "list", "-deps", "./cmd/devstate")
	list.Dir = rig.ModuleRoot()
	out, err := list.Output()
	packages := strings.Fields(string(out))
	if err != nil || !slices.Contains(packages, "example.com/devstate.git/selftest") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for _, name := range packages {
		for _, library := range []string{"testing", "github.com/rogpeppe/go-internal/test", "pgregory.net/rapid", "example.com/devstate.git/selftest/internal"} {
			if strings.HasPrefix(name, library) {
				t.Errorf("devstate links %s", name)
			}
		}
	}
}
