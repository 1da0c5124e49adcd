//go:build linux

// Package faults subjects the built binary to real kills, races and failing surroundings.
// DEVSTATE_LONG=1 selects the long version.
package faults

import (
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m, rig.AsReleased) }

// passedOnce returns a repository whose session has the item a, with a FRESH check that
// fails once the file "ok" outside the project is gone.
func passedOnce(t *testing.T) *rig.Project {
	t.Helper()
	p := rig.NewRepository(t)
	p.Write(p.Outside("ok"), "")
	p.Run("init")
	p.Run("add", "a", "First")
	p.Run(theCheck(p)...)
	return p
}

func theCheck(p *rig.Project) []string {
	return []string{"verify", "--item", "a", "--", "fake", "write", p.Outside("ran"), "x", "out", "text", "need", p.Outside("ok")}
}
