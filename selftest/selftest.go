// Package selftest is what "devstate selftest" runs: it drives a devstate program in a
// temporary folder, to prove that it works on this machine. It skips a step that needs a missing
// program, and links no test library.
//
// The folders below hold the tests that need the built binary, and are no part of it:
//
//	e2e       scripts and scenarios, as users run them
//	faults    kills, full disks and damaged files
//	live      real agent hosts (build tag live)
//	runners   real test runners (build tag live)
//	release   the archives, and go install (build tag live)
//	bench     benchmarks
//	internal  the rig that they share, and a stand-in for users' commands
package selftest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"example.com/devstate.git/receipt/git"
)

// An Outcome is how a step ended.
type Outcome string

// The outcomes.
const (
	Passed  Outcome = "PASSED"
	Failed  Outcome = "FAILED"
	Skipped Outcome = "SKIPPED"
)

// A Step is the result of one proof.
type Step struct {
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	// Detail says what was proved, or else why not.
	Detail string `json:"detail"`
}

// Run tests the devstate at the absolute path program, and removes everything that it created. An error means that
// the temporary folder could not be created or removed, or that ctx ended.
func Run(ctx context.Context, program string) (steps []Step, err error) {
	hasGit := exec.CommandContext(ctx, "git", "--version").Run() == nil
	top, err := os.MkdirTemp(temporaryFolder(hasGit), "devstate-selftest-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(top)) }()
	scratch := &project{ctx: ctx, program: program, dir: top, env: environment(top)}
	if hasGit && inRepository(top) {
		// Create a repository that ignores everything, so that the projects in it count as outside Git.
		scratch.git("init", "-q")
		scratch.write(".gitignore", "*\n")
		if scratch.err != nil {
			return nil, scratch.err
		}
	}
	for i, proof := range proofs(hasGit) {
		step := Step{proof.name, Passed, proof.claim}
		if proof.obstacle != "" {
			step.Outcome, step.Detail = Skipped, proof.obstacle
		} else if err := scratch.prove(fmt.Sprint("project ", i), proof.run); err != nil {
			step.Outcome, step.Detail = Failed, err.Error()
		}
		if ctx.Err() != nil {
			return steps, context.Cause(ctx)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// temporaryFolder picks a folder for the test. Without Git it avoids repositories, whose files could not be listed.
func temporaryFolder(hasGit bool) string {
	usual, _ := filepath.Abs(os.TempDir())
	if hasGit {
		return usual
	}
	candidates := []string{usual, "/tmp", "/var/tmp", filepath.Join(os.Getenv("SYSTEMROOT"), "Temp")}
	return candidates[max(0, slices.IndexFunc(candidates, func(dir string) bool { return filepath.IsAbs(dir) && !inRepository(dir) }))]
}

func inRepository(dir string) bool {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return git.Top(dir) != ""
}

// environment returns only the variables that programs need to start, so that no variable of a host or of Git
// leads to the caller's session, repository or settings.
func environment(home string) []string {
	env := []string{"HOME=" + home, "USERPROFILE=" + home, "TMPDIR=" + home, "TEMP=" + home, "TMP=" + home, "GIT_CONFIG_NOSYSTEM=1"}
	for _, name := range []string{"PATH", "PATHEXT", "SYSTEMROOT", "LD_LIBRARY_PATH", "GODEBUG", "GORACE"} {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	return env
}
