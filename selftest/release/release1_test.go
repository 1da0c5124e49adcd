//go:build live && unix

package release

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

// release1 is the commit of the first release, which reads only format 1.
const release1 = "0742e05"

func TestMain(m *testing.M) { rig.Main(m, rig.AsReleased) }

func buildRelease1(t *testing.T) string {
	if exec.Command("git", "-C", rig.ModuleRoot(), "cat-file", "-e", release1).Run() != nil {
		t.Skip("release 1 is built from Git's history, which this checkout lacks")
	}
	dir := t.TempDir()
	script := `git -C "$1" archive "$2" | tar -x && go build -buildvcs=false -o devstate-1 ./cmd/devstate`
	build := exec.Command("sh", "-ec", script, "sh", rig.ModuleRoot(), release1)
	build.Dir = dir
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return filepath.Join(dir, "devstate-1")
}

func TestRelease1RefusesAnUpgradedSessionUntouched(t *testing.T) {
	program := buildRelease1(t)
	p := rig.NewRepository(t)
	old := func(line string) rig.Answer { return p.Command(program, strings.Fields(line)...).End() }
	for _, line := range []string{"init --goal Goal", "add a First", "verify --item a -- true"} {
		old(line).Exits(0)
	}
	p.Run("done", "a")
	before := p.Listing("DEV_STATE")
	for _, line := range []string{"status", "check", "note text", "init", "recover", "verify -- true", "adopt local --session other"} {
		if answer := old(line).Says("upgrade devstate"); answer.Code == 0 {
			t.Errorf("%s succeeded", line)
		}
	}
	old("gc").Says("left session local alone")
	if p.Listing("DEV_STATE") != before {
		t.Error("release 1 changed a file")
	}
	p.Write(rig.LocalSession+"/current.json", "{")
	old("recover").Exits(1).Says("upgrade devstate")
	p.Run("recover").Says("Nothing was lost")
	p.Run("check")
}
