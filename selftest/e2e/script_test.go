// Package e2e tests the built binary as its users run it: as scripts in testdata, and as Go
// tests where a scenario needs loops, signals or several processes.
package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/judge"
)

func TestMain(m *testing.M) {
	// The tests often wait for the disk or for a timeout, so two at a time would leave a small machine idle.
	// The flag -parallel is parsed later, and overrides this.
	_ = flag.Set("test.parallel", strconv.Itoa(max(runtime.GOMAXPROCS(0), 4)))
	rig.Main(m, rig.LikeTests)
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			// HOME and the temporary folder lie outside $WORK, which is the project.
			scratch := t.TempDir()
			env.Vars = slices.Concat(env.Vars, rig.Env(scratch), []string{"TMPDIR=" + scratch, "OUT=" + scratch, "MODULE=" + rig.ModuleRoot()})
			return nil
		},
		Condition: func(name string) (bool, error) {
			switch name {
			case "wine":
				return isUnderWine(), nil
			case "linuxcode":
				return rig.HasLinuxCode(), nil
			}
			return false, errors.New("unknown condition")
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "verdict": verdict, "result": result, "conforms": conforms, "repository": repository, "await": await,
		},
	})
}

// exits CODE PROGRAM ARGS... is exec, where the exact exit code is the contract.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err, code := ts.Exec(args[1], args[2:]...), 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// verdict CHECK VERDICT [PATH...] compares a check's verdict and its changed paths.
func verdict(ts *testscript.TestScript, _ bool, args []string) {
	_ = ts.Exec("devstate", "status", "--json")
	result(ts, false, nil)
	var status rig.Result[judge.Assessment]
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &status))
	i := slices.IndexFunc(status.Data.Checks, func(c judge.Check) bool { return c.ID == args[0] })
	if i < 0 {
		ts.Fatalf("no check %s", args[0])
	}
	if c := status.Data.Checks[i]; string(c.Verdict) != args[1] || !slices.Equal(c.ChangedPaths, args[2:]) {
		ts.Fatalf("%s is %s (%s) with paths %q", c.ID, c.Verdict, c.Reason, c.ChangedPaths)
	}
}

// result [STATUS [CODE]] checks stdout against the result schema, and compares its status and
// the code of its first diagnostic.
func result(ts *testscript.TestScript, _ bool, args []string) {
	stdout := ts.ReadFile("stdout")
	ts.Check(rig.CheckResult(stdout))
	var r rig.Result[struct{}]
	ts.Check(json.Unmarshal([]byte(stdout), &r))
	got := []string{string(r.Status), ""}
	if len(r.Diagnostics) > 0 {
		got[1] = r.Diagnostics[0].Code
	}
	if !slices.Equal(got[:len(args)], args) {
		ts.Fatalf("the result is %s", strings.Join(got, " "))
	}
}

// conforms checks what is stored against the schemas.
func conforms(ts *testscript.TestScript, _ bool, _ []string) {
	files, err := rig.CheckStored(ts.MkAbs("."))
	ts.Check(err)
	if files == 0 {
		ts.Fatalf("nothing is stored")
	}
}

// repository [DIR] makes a Git repository with everything committed.
func repository(ts *testscript.TestScript, _ bool, args []string) {
	dir := filepath.Join(append([]string{"."}, args...)...)
	for _, step := range [][]string{{"init", "-q", "-b", "main"}, {"add", "-A"}, {"commit", "-q", "-m", "first"}} {
		ts.Check(ts.Exec("git", append([]string{"-C", dir}, step...)...))
	}
}

// await PATH waits until a background command has made a file.
func await(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("fake", "await", args[0]))
	_, err := os.Stat(ts.MkAbs(args[0]))
	ts.Check(err)
}
