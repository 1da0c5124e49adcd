//go:build live && unix

package release

import (
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

// expectWorking uses a program as a newcomer would, in a new repository.
func expectWorking(t *testing.T, program string) {
	p := rig.NewRepository(t)
	devstate := func(args ...string) rig.Answer { return p.Command(program, args...).End() }
	devstate("--version").Exits(0).Says("devstate version " + version + "\n")
	devstate("selftest").Exits(0)

	verify := []string{"verify", "--item", "greet", "--", "grep", "-q", "hello", "main.txt"}
	devstate("init", "--goal", "Greet the reader").Exits(0)
	devstate("add", "greet", "Say hello").Exits(0)
	devstate(verify...).Exits(1).Says("FAILED c1")
	devstate("done", "greet").Exits(1)
	p.Write("main.txt", "hello\n")
	devstate(verify...).Exits(0).Says("FRESH c1")
	devstate("done", "greet").Exits(0)
	devstate("check").Exits(0)
	p.Write("main.txt", "goodbye\n")
	devstate("status", "--compact").Exits(0).Says("Greet the reader", "STALE c1", "main.txt")
	devstate("check").Exits(1)
}
