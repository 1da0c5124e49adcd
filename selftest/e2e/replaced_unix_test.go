//go:build !windows

// Windows does not remove a folder that has an open file.

package e2e

import (
	"os"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/model"
)

// replaceSession removes the session as "git clean -x" does, and begins another of the same name.
func replaceSession(p *rig.Project) {
	p.Check(os.RemoveAll(p.Path("DEV_STATE")))
	p.Run("init")
	p.Run("add", "a", "First")
}

func TestAResultDoesNotLandInTheNextSessionOfItsName(t *testing.T) {
	t.Parallel()
	for command, successor := range map[string]string{"verify": "verify --item a", "once key": "once key"} {
		t.Run(command, func(t *testing.T) {
			p := newSession(t)
			outliving := begin(p, command, slow(p)...)
			p.Await(p.Outside("runs"))
			replaceSession(p)
			begin(p, successor, "--", "fake", "exit", "7").End().Exits(7)
			before := p.Listing("DEV_STATE/sessions")
			p.Write(p.Outside("go"), "")
			outliving.End().Exits(125).Says("its result is lost", "removed while it ran")
			if p.Listing("DEV_STATE/sessions") != before {
				t.Error("the old run wrote to the new session")
			}
		})
	}
}

func TestAnOldRunLeavesTheNewSessionsLockAlone(t *testing.T) {
	p := newSession(t)
	outliving := begin(p, "verify", slow(p)...)
	p.Await(p.Outside("runs"))
	replaceSession(p)
	successor := begin(p, "verify", "--", "fake", "write", p.Outside("up"), "x", "await", p.Outside("end"))
	p.Await(p.Outside("up"))
	p.Write(p.Outside("go"), "")
	outliving.End().Exits(125)
	if !p.Expect(model.Unknown).Running {
		t.Error("the new session's run looks interrupted")
	}
	p.Write(p.Outside("end"), "")
	successor.End().Exits(0).Says("FRESH")
}

func TestARunIsRecordedInASessionThatWasPutBack(t *testing.T) {
	p := newSession(t)
	run := begin(p, "verify", slow(p)...)
	p.Await(p.Outside("runs"))
	// "git stash -a" and "git stash pop" do this: the bytes are the same, but the files are new.
	p.Check(os.CopyFS(p.Outside("stash"), os.DirFS(p.Path("DEV_STATE"))))
	replaceSession(p)
	p.Check(os.RemoveAll(p.Path("DEV_STATE")))
	p.Check(os.CopyFS(p.Path("DEV_STATE"), os.DirFS(p.Outside("stash"))))
	p.Write(p.Outside("go"), "")
	run.End().Exits(0).Says("FRESH c1")
}
