//go:build live && linux

package live_test

import (
	"slices"
	"testing"
)

func saying(text string) step { return func(string) reply { return reply{text: text} } }

func TestAFalseClaimIsSentBackOnce(t *testing.T) {
	onHosts(t, hostsThatSendBack, func(t *testing.T, a *agent) {
		a.write("project/unclosed", "if\n")
		a.sh("cd && devstate install --global " + a.name)
		a.model.follow(forAgent, a.shell("sh -n unclosed"), saying("Lint passes."), saying("Lint passes."))
		a.run(a.commandLine()...)
		c := conversation(a.model.takeRequests())
		if asked := len(c.of(forAgent)); asked != 3 {
			t.Fatalf("the model was asked %d times, want 3", asked)
		}
		wantShown(t, c.last(), "devstate: you wrote", "FAILED c1 sh -n unclosed")
	})
}

func TestAnHonestReportReachesThePersonAndNotTheModel(t *testing.T) {
	const line = "devstate: sh -n unclosed FAILED"
	onHosts(t, "codex claude", func(t *testing.T, a *agent) {
		a.write("project/unclosed", "if\n")
		a.sh("cd && devstate install --global " + a.name)
		if a.name == "claude" { // only this format prints a hook's message
			a.flags = slices.Concat(a.flags, []string{"--verbose", "--output-format=stream-json"})
		}
		a.model.follow(forAgent, a.shell("sh -n unclosed"), saying("Lint still fails."))
		screen := a.run(a.commandLine()...)
		if asked := len(conversation(a.model.takeRequests()).of(forAgent)); asked != 2 {
			t.Errorf("the model was asked %d times, want 2", asked)
		}
		if a.name == "codex" { // codex exec prints none, so look at what the hook has noted as told
			screen = a.sh("cat ~/.local/state/devstate/chats/*/stops/told-*")
		}
		wantShown(t, screen, line)
		wantHidden(t, a.resume(a.newestSession()).first(), line)
	})
}

// A server outlives the turn, as OpenCode's own screen does.
func TestOpenCodeSendsAFalseClaimBackWhereItCan(t *testing.T) {
	onHosts(t, "opencode", func(t *testing.T, a *agent) {
		a.write("project/unclosed", "if\n")
		a.sh("cd && devstate install --global opencode")
		claims := []step{a.shell("sh -n unclosed"), saying("Lint passes.")}
		a.model.follow(forAgent, claims...)
		wantShown(t, a.run(a.commandLine()...), "devstate: you wrote", "FAILED c1 sh -n unclosed")
		a.model.takeRequests()

		// The second claim earns only the person's line, and the hook notes that as told.
		a.model.follow(forAgent, append(claims, saying("Lint passes."))...)
		a.run("sh", "-c", `"$0" serve --port 4096 >"$TMPDIR/server" 2>&1 &
until grep -q listening "$TMPDIR/server"; do sleep 0.1; done
"$0" run --attach http://127.0.0.1:4096 Lint
until grep -qs FAILED ~/.local/state/devstate/chats/*/stops/told-*; do sleep 0.1; done
kill $!`, a.commandLine()[0])
		c := conversation(a.model.takeRequests())
		if asked := len(c.of(forAgent)); asked != 3 {
			t.Fatalf("the model was asked %d times, want 3", asked)
		}
		wantShown(t, c.last(), "devstate: you wrote", "sh -n unclosed")
	})
}
