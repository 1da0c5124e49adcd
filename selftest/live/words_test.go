//go:build live && linux

package live_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"testing"
)

// approvesAPlan plays the host's own way of having a plan approved.
func (a *agent) approvesAPlan(session, plan string) {
	if a.name == "codex" { // its screen sends this prompt, and exec has no plan mode
		a.write("tmp/approved-plan.md", plan)
		a.says = "Read the approved plan at " + a.base + "/tmp/approved-plan.md and implement it."
		a.resume(session)
		return
	}
	a.model.follow(forAgent,
		func(shown string) reply {
			path := regexp.MustCompile(`/\S+/plans/\S+\.md`).FindString(shown)
			return reply{tool: "Write", arguments: fmt.Sprintf(`{"file_path":%q,"content":%s}`, path, quoted(plan))}
		},
		func(string) reply { return reply{tool: "ExitPlanMode", arguments: "{}"} },
	)
	a.agreesToEveryDialog("Plan the exporter", "--permission-mode", "plan", "--resume", session)
	a.model.takeRequests()
}

// agreesToEveryDialog runs one prompt on Claude Code, and answers for the person through its SDK's channel.
func (a *agent) agreesToEveryDialog(prompt string, flags ...string) {
	ctx, cancel := context.WithTimeout(a.t.Context(), hostPatience)
	defer cancel()
	flags = append(flags, "-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json", "--permission-prompt-tool=stdio")
	cmd := exec.CommandContext(ctx, a.commandLine()[0], flags...)
	cmd.Dir, cmd.Env = a.dir, a.project.env
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		a.t.Fatal(err)
	}
	fmt.Fprintf(stdin, `{"type":"user","message":{"role":"user","content":%q}}`+"\n", prompt)
	for events := json.NewDecoder(stdout); ; {
		var event struct {
			Type string
			ID   string `json:"request_id"`
		}
		if events.Decode(&event) != nil || event.Type == "result" {
			break
		}
		if event.Type == "control_request" {
			fmt.Fprintf(stdin, `{"type":"control_response","response":{"subtype":"success","request_id":%q,"response":{"behavior":"allow","updatedInput":{}}}}`+"\n", event.ID)
		}
	}
	if err := errors.Join(stdin.Close(), cmd.Wait()); err != nil {
		a.t.Fatal(err)
	}
}

func TestARuleAndAnApprovedPlanOutlastACompaction(t *testing.T) {
	onHosts(t, "codex claude", func(t *testing.T, a *agent) {
		a.sh("cd && devstate install --global " + a.name)
		a.start(a.shell("sh -n src/greeting.txt"))
		session := a.newestSession()
		a.says = "Never touch the vendor folder"
		a.resume(session)
		a.approvesAPlan(session, "# Exporter\n\n1. Quote the commas\n2. Stream the rows\n")
		a.says = "go on"
		after := a.resume(session, append(a.bulk(), a.overflow)...).afterCompaction(t).first()
		wantShown(t, after, ": Never touch the vendor folder\n", "the agent's plan, approved", "2. Stream the rows\n")
	})
}
