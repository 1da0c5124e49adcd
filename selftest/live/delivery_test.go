//go:build live && linux

package live_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	everyHost = "codex claude gemini qwen droid opencode copilot"
	// opencode run exits at the end of the turn, so only a server's agent can be sent back.
	hostsThatSendBack = "codex claude gemini qwen droid copilot"
	goal              = "Greet the whole world"
	check             = "grep -q hello src/greeting.txt"
)

// devstate is the step in which the model runs devstate commands. Like a real one it
// passes --session only if the hook's latest text did.
func (a *agent) devstate(commands ...string) step {
	return func(shown string) reply { return a.shell(devstateLine(shown, commands))(shown) }
}

func devstateLine(shown string, commands []string) string {
	session := ""
	if told := regexp.MustCompile(`devstate \w+ .*?(--session [\w.-]+\w)`).FindAllStringSubmatch(shown, -1); told != nil {
		session = told[len(told)-1][1]
	}
	var lines []string
	for _, command := range commands {
		name, rest, _ := strings.Cut(command, " ")
		lines = append(lines, strings.Join([]string{"devstate", name, session, rest}, " "))
	}
	return strings.Join(lines, " && ")
}

func (a *agent) finishOneItem() step {
	return a.devstate("init --goal '"+goal+"'", "add greet Greet", "start greet", "verify -- "+check, "done greet")
}

// bulk gives a summary something to be smaller than.
func (a *agent) bulk() []step {
	var steps []step
	for i := range 3 {
		steps = append(steps, a.shell(fmt.Sprintf("seq %d000000 %[1]d001000", i+1)))
	}
	return steps
}

func (p *project) sessions() []string {
	p.t.Helper()
	entries, err := os.ReadDir(filepath.Join(p.base, "project", "DEV_STATE", "sessions"))
	if err != nil {
		p.t.Fatalf("the agent began no session: %v", err)
	}
	var ids []string
	for _, entry := range entries {
		ids = append(ids, entry.Name())
	}
	return ids
}

func (p *project) onlySession() string {
	p.t.Helper()
	ids := p.sessions()
	if len(ids) != 1 || ids[0] == "local" {
		p.t.Fatalf("sessions %q, want one named by the host", ids)
	}
	return ids[0]
}

func wantShown(t *testing.T, shown string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(shown, text) {
			t.Errorf("the model was not shown %q", text)
		}
	}
}

func wantHidden(t *testing.T, shown string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(shown, text) {
			t.Errorf("the model was shown %q", text)
		}
	}
}

func TestStatusArrivesOnResume(t *testing.T) {
	onHosts(t, "codex claude gemini qwen opencode copilot", func(t *testing.T, a *agent) {
		a.sh("devstate install " + a.name)
		opening := a.start(a.finishOneItem()).first()
		wantShown(t, opening, "devstate init")
		if told := strings.Contains(opening, "--session "+a.onlySession()); told != (a.name == "gemini") {
			t.Errorf("told to pass --session: %v", told)
		}

		// What passed in the host's shell must hold for the hook, which runs outside any sandbox.
		session := a.onlySession()
		a.sh("devstate check --session " + session)
		a.sh("devstate update --next 'Wave goodbye' --session " + session)
		resumed := a.resume(session).first()
		wantShown(t, resumed, "Goal: "+goal, "Next: Wave goodbye", "greet (FRESH")
		wantHidden(t, resumed, "STALE c1")

		a.write("project/src/greeting.txt", "hello again\n")
		wantShown(t, a.resume(session).first(), "STALE c1", "src/greeting.txt")
	})
}

func TestAForkIsOfferedItsParentsSession(t *testing.T) {
	onHosts(t, "droid", func(t *testing.T, a *agent) {
		a.sh("devstate install " + a.name)
		opening := a.start(a.devstate("init --goal '"+goal+"'", "add greet Greet", "verify --item greet -- "+check)).first()
		wantShown(t, opening, "devstate init")
		wantHidden(t, opening, "--session")
		parent := a.onlySession()
		a.sh("devstate update --next 'Wave goodbye' --session " + parent)

		fork := a.resume(parent, a.devstate("adopt "+parent, "status --compact"))
		wantShown(t, fork.first(), "devstate adopt "+parent)
		wantHidden(t, fork.first(), "Wave goodbye")
		wantShown(t, fork.last(), "Next: Wave goodbye")
		if ids := a.sessions(); len(ids) != 2 || slices.Contains(ids, "local") {
			t.Errorf("sessions %q, want the parent's and the fork's", ids)
		}
	})
}

func (c conversation) afterCompaction(t *testing.T) conversation {
	t.Helper()
	i := slices.IndexFunc(c, func(r request) bool { return r.purpose == forAgent && strings.Contains(r.text, summaryMark) })
	if i < 0 {
		t.Fatal("the host did not compact")
	}
	return c[i:]
}

func TestStatusArrivesAfterCompaction(t *testing.T) {
	onHosts(t, "codex claude qwen opencode", func(t *testing.T, a *agent) {
		a.sh("devstate install " + a.name)
		// The model never asks for the status, so only the hook can have brought it.
		script := slices.Concat([]step{a.finishOneItem(), a.shell("echo again >> src/greeting.txt")}, a.bulk(), []step{a.overflow, a.shell("sh -c 'sleep 1'")})
		after := a.start(script...).afterCompaction(t)
		shown := after.first()
		if a.name == "qwen" { // its first request can go out before the hook's answer is in
			shown = after.last()
		}
		wantShown(t, shown, "Goal: "+goal, "STALE c1", "not yet saved")
	})
}

// These hosts call no hook after a compaction, so the status comes with the result of the next tool.
func TestStatusArrivesWithTheNextToolAfterCompaction(t *testing.T) {
	onHosts(t, "gemini droid copilot", func(t *testing.T, a *agent) {
		a.sh("devstate install " + a.name)
		work := slices.Concat([]step{a.finishOneItem(), a.shell("echo again >> src/greeting.txt")}, a.bulk())
		after := a.compactsAfter(work, a.shell("sleep 1"), a.shell("sleep 1.1"), a.devstate("note Kept")).afterCompaction(t)
		wantShown(t, after.of(forAgent)[1], "Goal: "+goal, "STALE c1", "not yet saved")
		if told := strings.Count(after.last(), "not yet saved"); told != 1 {
			t.Errorf("the model was briefed %d times", told)
		}
		wantShown(t, a.sh("devstate status --session "+a.onlySession()), "Kept") // the shell has kept its session
	})
}

// compactsAfter does some work, has the host compact, and goes on with further steps.
func (a *agent) compactsAfter(work []step, further ...step) conversation {
	a.t.Helper()
	further = append([]step{a.overflow}, further...) // these sleep, since hosts compact and write their transcripts meanwhile
	if a.name != "gemini" {
		return a.start(slices.Concat(work, further)...)
	}
	a.start(work...) // Gemini cuts its history only at a prompt, so it takes a second one
	return a.resume(a.onlySession(), further...)
}

func TestGateBlocksExactlyOnce(t *testing.T) {
	const blocked = "devstate: evidence does not support"
	onHosts(t, hostsThatSendBack, func(t *testing.T, a *agent) {
		a.sh("devstate install --gate " + a.name)
		c := a.start(a.finishOneItem(), a.shell("echo again >> src/greeting.txt"))
		// Two steps, the attempt to stop, and one answer to the block.
		if asked := len(c.of(forAgent)); asked != 4 {
			t.Errorf("the model was asked %d times, want 4", asked)
		}
		wantHidden(t, c.of(forAgent)[2], blocked)
		wantShown(t, c.last(), blocked, "STALE c1", "-- "+check)
		if a.name != "droid" {
			if asked := len(a.resume(a.onlySession()).of(forAgent)); asked != 1 {
				t.Errorf("on the next prompt the model was asked %d times, want 1", asked)
			}
		}
	})
}

func TestGateLetsFreshWorkStop(t *testing.T) {
	onHosts(t, everyHost, func(t *testing.T, a *agent) {
		a.sh("devstate install --gate " + a.name)
		if asked := len(a.start(a.finishOneItem()).of(forAgent)); asked != 2 {
			t.Errorf("the model was asked %d times, want 2", asked)
		}
		a.sh("devstate check --strict --session " + a.onlySession())
	})
}

func TestALiveSubagentIsInTheStatus(t *testing.T) {
	const listed = "Sub-agent"
	await := func(file string) string { return "until [ -e $TMPDIR/" + file + " ]; do sleep 0.1; done" }
	onHosts(t, "codex claude qwen", func(t *testing.T, a *agent) {
		a.sh("devstate install --subagents " + a.name)
		a.model.follow(forSubagent, a.shell("touch $TMPDIR/begun; "+await("seen")))
		c := a.start(
			a.finishOneItem(),
			func(string) reply { return a.delegate },
			a.shell(await("begun")+"; devstate status --compact > $TMPDIR/during; touch $TMPDIR/seen"),
			a.shell("for i in $(seq 200); do devstate status --compact | grep -q "+listed+" || break; sleep 0.1; done"),
		)
		wantShown(t, a.sh("cat $TMPDIR/during"), listed, `on "helper"`)
		wantHidden(t, a.sh("devstate status --compact --session "+a.onlySession()), listed)
		wantHidden(t, strings.Join(c.of(forSubagent), ""), "Goal: "+goal)
	})
}

func TestOneHostInsideAnother(t *testing.T) {
	for _, pair := range [][2]string{
		{"claude", "codex"}, {"codex", "claude"}, {"claude", "gemini"}, {"claude", "droid"}, {"droid", "qwen"},
		{"claude", "copilot"}, {"copilot", "claude"}, {"copilot", "opencode"},
	} {
		t.Run(pair[1]+" in "+pair[0], func(t *testing.T) {
			outerDriver, innerDriver := driverNamed(t, pair[0]), driverNamed(t, pair[1])
			if outerDriver.name == "codex" { // the inner host needs its model, which the sandbox would cut off
				outerDriver.flags = slices.Concat(outerDriver.flags, []string{"--sandbox", "danger-full-access"})
			}
			p := newProject(t)
			outer, inner := p.agentOn(outerDriver), p.agentOn(innerDriver)
			p.sh("devstate install " + outer.name + " " + inner.name)
			inner.model.follow(forAgent, inner.shell("devstate note 'Meant for the inner session'"), func(shown string) reply {
				wantShown(t, shown, "give --session ID")
				return inner.devstate("init --goal Inner")(shown)
			})
			const dummyKey = "ANTHROPIC_API_KEY=dummy " // Copilot CLI passes no such variable to its shell
			outer.start(outer.devstate("init --goal Outer"), outer.shell(dummyKey+"'"+strings.Join(inner.commandLine(), "' '")+"' </dev/null"))

			var goals []string
			for _, id := range p.sessions() {
				status := p.sh("devstate status --compact --session " + id)
				wantHidden(t, status, "Meant for the inner session")
				goals = append(goals, regexp.MustCompile(`Goal: \w+`).FindString(status))
			}
			slices.Sort(goals)
			if !slices.Equal(goals, []string{"Goal: Inner", "Goal: Outer"}) {
				t.Errorf("the sessions hold %q, want one goal each", goals)
			}
		})
	}
}

// Codex's sandbox puts an empty .git, among others, in the folder where it starts.
func TestCodexSandboxInASubfolder(t *testing.T) {
	onHosts(t, "codex", func(t *testing.T, a *agent) {
		a.sh("devstate install codex")
		a.dir = filepath.Join(a.dir, "src")
		wantShown(t, a.start(a.shell("devstate init; devstate doctor")).last(), "read-only", "start Codex in")
		a.sh("test ! -e DEV_STATE")
	})
}

func TestCodexSandboxOutsideGit(t *testing.T) {
	onHosts(t, "codex", func(_ *testing.T, a *agent) {
		a.sh("rm -rf .git && devstate install codex")
		a.flags = slices.Concat(a.flags, []string{"--skip-git-repo-check", "--sandbox", "workspace-write"})
		a.start(a.finishOneItem())
		a.sh("devstate check --strict --session " + a.onlySession())
	})
}

// Claude Code's optional sandbox mounts /dev/null on some twenty names in the work tree.
func TestClaudeSandbox(t *testing.T) {
	for _, program := range []string{"bwrap", "socat"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("the sandbox needs %s", program)
		}
	}
	onHosts(t, "claude", func(t *testing.T, a *agent) {
		a.write("home/.claude/settings.json", `{"sandbox":{"enabled":true}}`)
		a.sh("devstate install claude")
		wantShown(t, a.start(a.finishOneItem(), a.shell("stat -c %F .bashrc")).last(), "character special file")
		wantShown(t, a.resume(a.onlySession()).first(), "greet (FRESH")
	})
}
