//go:build linux

package faults

import (
	"fmt"
	"os"
	"os/exec"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/model"
)

// endingGit lets one more run end whenever it is asked for its settings, as it is in each look at the files.
const endingGit = `#!/bin/sh
case "$*" in *' config '*)
	for run in "$RUNS"/*.up; do
		[ ! -e "$run.go" ] || continue
		touch "$run.go"
		until [ -e "$run.ended" ]; do sleep 0.02; done
		break
	done
esac
exec "$REAL_GIT" "$@"
`

const waitingRun = `devstate verify -- sh -ec 'touch "$0"; until [ -e "$0.go" ]; do sleep 0.02; done' "$0"; touch "$0.ended"`

func TestARunThatEndsDuringEachLookIsNotCalledInterrupted(t *testing.T) {
	const runs = 12 // more than a reader has tries
	p := rig.NewRepository(t)
	p.Run("init")
	p.Run("verify", "--", "fake")
	p.Write(p.Outside("runs/git"), endingGit)
	p.Check(os.Chmod(p.Outside("runs/git"), 0o755))
	waiting := map[string]*rig.Process{}
	for i := range runs {
		marker := p.Outside(fmt.Sprint("runs/", i, ".up"))
		waiting[marker] = p.Command("sh", "-c", waitingRun, marker).Begin()
		p.Await(marker)
	}
	realGit, err := exec.LookPath("git")
	p.Check(err)

	seen := p.With("RUNS="+p.Outside("runs"), "REAL_GIT="+realGit, "PATH="+p.Outside("runs")+":"+os.Getenv("PATH")).Status()

	for marker, run := range waiting {
		p.Write(marker+".go", "")
		run.End().Exits(0)
	}
	fresh := 0
	for _, check := range seen.Checks {
		if check.Verdict == model.Fresh {
			fresh++
		} else if !check.Running {
			t.Errorf("a reader saw %s as %s: %s", check.ID, check.Verdict, check.Reason)
		}
	}
	if fresh < 2 || fresh > runs {
		t.Errorf("%d checks are FRESH; some runs should have ended meanwhile, and some not", fresh)
	}
}
