package install

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/fault"
)

func (f *Findings) examineHosts(ctx context.Context, where checkout, program string) {
	if _, err := exec.LookPath(host.ProgramOnPath); err != nil {
		f.warn(fault.NotOnPath, "devstate is not on PATH, where agents look for it: add the folder of %s", program)
	}
	hosts := detect(where.project)
	if len(hosts) == 0 {
		f.warn(fault.NoHost, "no agent host is on PATH or has settings here; to set one up: devstate install HOST")
	}
	for _, h := range hosts {
		f.examineHooks(ctx, findSetup(h, where, program))
	}
}

func (f *Findings) examineHooks(ctx context.Context, u setup) {
	h := u.host
	if target := u.target(); target.problem != nil {
		f.fail(fault.SettingsInvalid, "%s: %s: %v; correct it, then: devstate install %s", h.Title, target.name, target.problem, h.Name)
		return
	}
	live := u.sources.live()
	f.examineSources(u, live)
	for _, cause := range u.sources.switchedOff(h, live) {
		if live == nil { // whoever does not use this host here has nothing to mend
			f.warn(fault.HooksOff, "%s would run no hook of ours, since %s", h.Title, cause)
		} else {
			f.fail(fault.HooksOff, "%s does not run our hooks, since %s", h.Title, cause)
		}
	}
	for _, hook := range hooksFor(h, Features{MCP: u.hasServer()}) {
		if !slices.ContainsFunc(live, func(e placedEntry) bool { return e.event == hook.event }) {
			f.warn(fault.HookMissing, "%s has no %s hook of ours; to add it: %s", h.Title, hook.event, u.installCommand())
		}
	}
	f.examineRepeats(h, live)
	eventsOf := map[string][]string{}
	var lines []string
	for _, e := range live {
		line := withoutGuard(e.command)
		if eventsOf[line] == nil {
			lines = append(lines, line)
		}
		eventsOf[line] = append(eventsOf[line], e.event)
		if line == e.command && h.DeniesOnFailure && e.in.inProject && e.event == h.PromptEvent {
			f.warn(fault.HookUnguarded, "%s would refuse every prompt of a teammate who lacks devstate; to mend %s: devstate install %s", h.Title, e.in.name, h.Name)
		}
	}
	for _, line := range lines {
		f.examineLine(ctx, h, u.where.project, line, strings.Join(eventsOf[line], ", "))
	}
}

func (u setup) installCommand() string {
	command := "devstate install " + u.host.Name
	if u.hasServer() {
		command += " --mcp"
	}
	if u.target().FromMainCheckout && u.where.isLinked() {
		command += ", both here and in the main checkout, " + u.where.main
	}
	return command
}

// examineSources tells of the files that do not do what their keeper may think.
func (f *Findings) examineSources(u setup, live []placedEntry) {
	target := u.target()
	for _, s := range u.sources {
		ours, _ := s.entries()
		events, _ := s.document.Children(s.eventsPath())
		switch obstacle := s.obstacle(s.name); {
		case s.problem != nil:
			f.warn(fault.SettingsInvalid, "%s: %s: %v; so its hooks and switches are not known", u.host.Title, s.name, s.problem)
		case obstacle != "" && (s.path == target.path || ours != nil):
			f.fail(fault.SettingsUnread, "%s", obstacle)
		case s.unread != "" && (ours != nil && live == nil || s.Unless != "" && events != nil):
			f.warn(fault.SettingsUnread, "the hooks in %s do not run: %s", s.name, s.unread)
		}
	}
}

func (f *Findings) examineRepeats(h host.Host, live []placedEntry) {
	for i, e := range live {
		earlier := slices.IndexFunc(live[:i], func(other placedEntry) bool {
			runsOnce := h.Sources.RunsRepeatsOnce && other.command == e.command && other.name == e.name
			return other.event == e.event && !runsOnce && (other.seesAllOf(e.entry) || e.seesAllOf(other.entry))
		})
		switch {
		case earlier < 0:
		case live[earlier].in.path == e.in.path:
			f.warn(fault.HookDoubled, "%s has our %s hook more than once in %s; take one out", h.Title, e.event, e.in.name)
		default:
			f.warn(fault.HookDoubled, "%s has our %s hook more than once, in %s and in %s; take one out", h.Title, e.event, live[earlier].in.name, e.in.name)
		}
	}
}

// examineLine runs only this binary or the one on PATH: settings come with a clone, and may name anything.
func (f *Findings) examineLine(ctx context.Context, h host.Host, project, line, events string) {
	what := fmt.Sprintf("%s: %s (for %s)", h.Title, line, events)
	program, ours := programOf(h, line)
	self, _ := os.Executable()
	_, missing := exec.LookPath(program)
	switch {
	case ours && missing != nil:
		f.fail(fault.HookFailed, "%s cannot start: %v; to point it at this binary: devstate install %s", what, missing, h.Name)
	case !ours || program != host.ProgramOnPath && !lock.SameFile(program, self):
		f.warn(fault.HookNotRun, "%s may call another program, so it was not tried; to point it at this binary: devstate install %s", what, h.Name)
	default:
		if err := rehearse(ctx, h, project, line); err != nil {
			f.fail(fault.HookFailed, "%s failed on a made-up event: %v; to point it at this binary: devstate install %s", what, err, h.Name)
			return
		}
		f.note(fault.HookAnswers, "%s answers a made-up event. That does not show that the host calls it: %s", what, h.TrustStep)
	}
}

// rehearse sends a SessionStart, which writes nothing, through the shell as the host would.
func rehearse(ctx context.Context, h host.Host, project, line string) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	input, err := json.Marshal(map[string]string{"hook_event_name": host.SessionStart, "session_id": host.RehearsedSession, "cwd": project, "source": "startup"})
	if err != nil {
		return err
	}
	var stderr bytes.Buffer
	cmd := shellCommand(ctx, h, line)
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = project, bytes.NewReader(input), &stderr, time.Second
	output, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("%w, with %.200q", err, stderr.String())
	}
	var got struct {
		Context struct {
			Event string `json:"hookEventName"`
		} `json:"hookSpecificOutput"`
	}
	err = json.Unmarshal(output, &got)
	if err != nil || got.Context.Event != host.SessionStart {
		return fmt.Errorf("it answered %.200q", slices.Concat(output, stderr.Bytes()))
	}
	return nil
}
