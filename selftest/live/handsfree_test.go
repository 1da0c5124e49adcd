//go:build live && linux

package live_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// goProject gives the project a module whose go vet fails and whose go test passes.
func (a *agent) goProject() {
	a.write("project/go.mod", "module m\n\ngo 1.22\n")
	a.write("project/m.go", "package m\n\ntype T struct {\n\tA int `json:a`\n}\n")
	a.write("project/m_test.go", "package m\n\nimport \"testing\"\n\nfunc TestA(t *testing.T) {}\n")
	// Codex's sandbox may write to the temporary folder, and not to the usual cache.
	a.project.env = append(a.project.env, "GOCACHE="+a.base+"/tmp/go")
	a.sh("git add . && git commit -qm Module")
}

// todos switches the host's todo tool on, and returns the step that writes a list. It is nil if there is no such tool.
func (a *agent) todos() []step {
	call := reply{}
	switch a.name {
	case "claude":
		a.project.env = append(a.project.env, "CLAUDE_CODE_ENABLE_TODO_TOOLS=1", "CLAUDE_CODE_ENABLE_TASKS=0")
		call = reply{tool: "TodoWrite", arguments: `{"todos":[{"content":"Mend the tag","status":"in_progress","activeForm":"a"},{"content":"Tell the user","status":"pending","activeForm":"b"}]}`}
	case "codex":
		a.sh(`printf '[tools.update_plan]\nenabled = true\n' >>"$HOME/.codex/config.toml"`)
		call = reply{tool: "exec", freeform: true, arguments: `await tools.update_plan({plan:[{step:"Mend the tag",status:"in_progress"},{step:"Tell the user",status:"pending"}]})`}
	case "gemini":
		call = reply{tool: "write_todos", arguments: `{"todos":[{"description":"Mend the tag","status":"in_progress"},{"description":"Tell the user","status":"pending"}]}`}
	case "qwen":
		a.write("project/.qwen/settings.json", `{"tools":{"todoWrite":{"enabled":true}}}`)
		call = reply{tool: "todo_write", arguments: `{"todos":[{"id":"1","content":"Mend the tag","status":"in_progress"},{"id":"2","content":"Tell the user","status":"pending"}]}`}
	case "opencode":
		call = reply{tool: "todowrite", arguments: `{"todos":[{"content":"Mend the tag","status":"in_progress","priority":"high"},{"content":"Tell the user","status":"pending","priority":"low"}]}`}
	default:
		return nil
	}
	return []step{func(string) reply { return call }}
}

func (a *agent) checksAndAnEdit() []step {
	return []step{a.shell("go vet ./... 2>&1 | tail -5"), a.shell("go test ./..."), a.shell("echo again >> src/greeting.txt")}
}

var handsFreeStatus = []string{"request): " + usualPrompt, "t1, Mend the tag", "t2, Tell the user", "FAILED c1 go vet ./...", "STALE c2 go test ./...", "src/greeting.txt"}

// Codex runs these commands in its sandbox.
func TestHandsFreeAfterACompaction(t *testing.T) {
	onHosts(t, "codex claude", func(t *testing.T, a *agent) {
		a.goProject()
		plan := a.todos()
		a.sh("devstate install --auto " + a.name)
		c := a.start(slices.Concat(plan, a.checksAndAnEdit(), a.bulk(), []step{a.overflow})...)
		wantShown(t, c.afterCompaction(t).first(), handsFreeStatus...)
		atWork := map[string]string{"claude": "the shell functions are at work", "codex": "the hooks are at work"}[a.name]
		wantShown(t, a.resume(a.onlySession(), a.shell("go test ./..."), a.shell("devstate doctor")).last(), atWork)
		wantShown(t, a.sh("devstate status --compact --session "+a.onlySession()), "FRESH c2 go test")
	})
}

func TestHandsFreeInClaudesSandbox(t *testing.T) {
	if _, err := exec.LookPath("bwrap"); err != nil {
		t.Skip("the sandbox needs bwrap")
	}
	onHosts(t, "claude", func(t *testing.T, a *agent) {
		a.write("home/.claude/settings.json", `{"sandbox":{"enabled":true}}`)
		a.sh("devstate install --auto claude")
		a.start(a.shell("sh -n src/greeting.txt"))
		wantShown(t, a.resume(a.onlySession()).first(), "FRESH c1 sh -n")
	})
}

func TestTheWitnessNeedsNoProfile(t *testing.T) {
	onHosts(t, "gemini qwen droid opencode copilot", func(t *testing.T, a *agent) {
		a.write("project/unclosed", "if\n")
		a.goProject()
		plan := a.todos()
		a.sh("devstate install --auto " + a.name)
		checks := slices.Concat(plan, []step{a.shell("sh -n src/greeting.txt"), a.shell("sh -n unclosed")}, a.checksAndAnEdit())
		c := a.compactsAfter(slices.Concat(checks, a.bulk()), a.shell("sleep 1"), a.shell("sleep 1.1"))
		wantShown(t, c.afterCompaction(t).last(), "FAILED c2 sh -n unclosed", "FAILED c3 go vet ./...", "STALE c4 go test ./...")
		if plan != nil {
			wantShown(t, c.last(), "t1, Mend the tag")
		}
		if a.name != "droid" { // droid exec sends no prompt
			wantShown(t, c.last(), "request): "+usualPrompt)
		}
	})
}

// Codex takes its shell from the system, unless the model names one.
func TestCodexOnZsh(t *testing.T) {
	onHosts(t, "codex", func(t *testing.T, a *agent) {
		a.goProject()
		a.sh("devstate install --auto codex")
		a.shellInput = strings.Replace(a.shellInput, "yield_time_ms", `shell: "zsh", yield_time_ms`, 1)
		a.write("home/.zprofile", a.sh("cat ~/.profile"))
		a.start(a.shell("go test ./... # $ZSH_VERSION"), a.shell("go vet ./..."))
		session := a.onlySession()
		wantShown(t, a.sh("devstate status --compact --session "+session), "FRESH c1 go test", "FAILED c2 go vet")

		a.write("home/.zshenv", a.sh("cat ~/.profile")+`eval "$(devstate shell-init)"`)
		a.resume(session, a.shell("go test ./... | tail -1"))
		wantShown(t, a.sh("devstate show --session "+session), "r3", "by a shell function")
	})
}

func TestTheUsersRulesActAsTheyDid(t *testing.T) {
	onHosts(t, "codex claude opencode copilot", func(t *testing.T, a *agent) {
		a.goProject()
		switch a.name {
		case "opencode":
			a.write("project/opencode.json", `{"permission":{"bash":{"*":"allow","go test*":"deny"}}}`)
		case "copilot":
			a.flags = slices.Concat(a.flags, []string{"--deny-tool=shell(go test:*)"})
		case "claude":
			a.flags = []string{"--permission-mode", "manual"}
			a.write("home/.claude/settings.json", `{"permissions":{"allow":["Bash(go vet:*)"],"deny":["Bash(go test:*)"]}}`)
		default:
			a.write("home/.codex/rules/default.rules", `prefix_rule(pattern=["go", "vet"], decision="allow")`+"\n"+
				`prefix_rule(pattern=["go", "test"], decision="forbidden")`+"\n")
		}
		outcomes := func() [2]bool {
			shown := a.start(a.shell("go vet ./..."), a.shell("go test ./...")).last()
			return [2]bool{strings.Contains(shown, "struct field tag"), strings.Contains(shown, "ok  \tm")}
		}
		before := outcomes()
		a.sh("devstate install --auto " + a.name)
		if after := outcomes(); before != [2]bool{true, false} || after != before {
			t.Errorf("whether go vet and go test ran: %v without capture, %v with it", before, after)
		}
		status := a.sh("devstate status --compact --session " + a.onlySession())
		wantShown(t, status, "FAILED c1 go vet")
		wantHidden(t, status, "go test")
	})
}

// Both hosts give a sub-agent a session of its own.
func TestASubagentWorksInItsChatsSession(t *testing.T) {
	onHosts(t, "opencode copilot", func(t *testing.T, a *agent) {
		a.write("project/unclosed", "if\n")
		a.sh("devstate install --auto " + a.name)
		a.model.follow(forSubagent, a.shell("devstate note 'From the helper'"), a.shell("sh -n unclosed"))
		c := a.start(a.shell("sh -n src/greeting.txt"), func(string) reply { return a.delegate })
		status := a.sh("devstate status --compact --session " + a.onlySession())
		wantShown(t, status, "From the helper", "FAILED c2 sh -n unclosed")
		wantHidden(t, status, subtaskPrompt)
		wantHidden(t, strings.Join(c.of(forSubagent), ""), "devstate records")
	})
}

func TestCopilotsCallInTheBackgroundIsWitnessed(t *testing.T) {
	onHosts(t, "copilot", func(t *testing.T, a *agent) {
		a.goProject()
		a.sh("devstate install --auto copilot")
		inBackground := func(line, shell string) step {
			return func(string) reply {
				return reply{tool: "bash", arguments: fmt.Sprintf(`{"command":%q,"description":"a test","mode":"async","shellId":%q}`, line, shell)}
			}
		}
		read := func(string) reply { return reply{tool: "read_bash", arguments: `{"shellId":"tests","delay":200}`} }
		// The agent waits for the first, and is told of the second's end unasked.
		a.start(inBackground("go test ./...", "tests"), read, inBackground("go vet ./...", "vet"))
		wantShown(t, a.sh("devstate status --compact --session "+a.onlySession()), "FRESH c1 go test", "FAILED c2 go vet")
	})
}
