package install

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
)

func (f *Findings) examineHosts(ctx context.Context, here scope) {
	if !isOnPath() {
		f.warn(fault.NotOnPath, "devstate is not on PATH, where agents look for it: add the folder of %s", here.binary)
	}
	hosts := detect(here.where, false)
	for _, h := range host.All() {
		isDetected := slices.ContainsFunc(hosts, func(found host.Host) bool { return found.Name == h.Name })
		if !isDetected && slices.Contains(chat.GlobalHosts(), h.Name) {
			hosts = append(hosts, h)
		}
	}
	if len(hosts) == 0 {
		f.warn(fault.NoHost, "no agent host is on PATH or has settings here; to set one up: devstate install HOST")
	}
	for _, h := range hosts {
		f.examineHooks(ctx, here.read(h, host.Features{}))
	}
}

// examineHooks reports our hooks that are missing, doubled or switched off, and tries the others.
func (f *Findings) examineHooks(ctx context.Context, u *setup) {
	h := u.host
	if u.target.problem != nil {
		f.fail(fault.SettingsInvalid, "%s: %s: %v; correct it, then: devstate install %s", h.Title, u.target.name, u.target.problem, h.Name)
		return
	}
	live := u.live()
	f.examineSources(u, live)
	f.examinePlugins(u)
	for _, cause := range u.switchedOff(live) {
		if live == nil { // only a warning, since the user may not use this host here
			f.warn(fault.HooksOff, "%s would run no hook of ours, since %s", h.Title, cause)
		} else {
			f.fail(fault.HooksOff, "%s does not run our hooks, since %s", h.Title, cause)
		}
	}
	for _, hook := range h.Plan(u.where, host.Features{MCP: u.hasServer()}).Hooks {
		if !hasEvent(live, hook.Event) {
			f.warn(fault.HookMissing, "%s has no %s hook of ours; to add it: %s", h.Title, hook.Event, u.installCommand())
		}
	}
	f.examineRepeats(u, live)
	eventsOf := map[string][]string{}
	var lines []string
	for _, e := range live {
		line := withoutGuard(e.command)
		if eventsOf[line] == nil {
			lines = append(lines, line)
		}
		eventsOf[line] = append(eventsOf[line], string(e.event))
		if line == e.command && e.in.Folder == u.Folder && e.event == u.BlockingEvent {
			f.warn(fault.HookUnguarded, "%s would block the work of a teammate who lacks devstate; to fix %s: devstate install %s", h.Title, e.in.name, h.Name)
		}
	}
	for _, line := range lines {
		isGlobal := slices.ContainsFunc(live, func(e entry) bool { return e.isGlobal() && withoutGuard(e.command) == line })
		f.examineLine(ctx, u, line, strings.Join(eventsOf[line], ", "), isGlobal)
	}
}

func (u *setup) installCommand() string {
	command := "devstate install " + u.host.Name
	if slices.Contains(chat.GlobalHosts(), u.host.Name) {
		return command + " --global"
	}
	if u.hasServer() {
		command += " --mcp"
	}
	if u.UsesMainCheckout {
		command += ", both here and in the main checkout, " + u.where.Main
	}
	return command
}

// examineSources reports the files whose hooks the host would not read.
func (f *Findings) examineSources(u *setup, live []entry) {
	for _, s := range u.sources {
		switch obstacle := s.obstacle(); {
		case s.problem != nil:
			f.warn(fault.SettingsInvalid, "%s: %s: %v; so its hooks and switches are not known", u.host.Title, s.name, s.problem)
		case obstacle != "" && (s.Path == u.target.Path || s.ours != nil):
			f.fail(fault.SettingsUnread, "%s", obstacle)
		case s.Unread != "" && s.ours != nil && live == nil, s.IsHidden && s.children(s.pathOf()) != nil:
			f.warn(fault.SettingsUnread, "the hooks in %s do not run: %s", s.name, s.Unread)
		}
	}
}

func (f *Findings) examineRepeats(u *setup, live []entry) {
	for i, e := range live {
		earlier := slices.IndexFunc(live[:i], func(other entry) bool {
			runsOnce := u.RunsRepeatsOnce && other.command == e.command && other.name == e.name || other.isGlobal() != e.isGlobal()
			return other.event == e.event && !runsOnce && (other.seesAllOf(e) || e.seesAllOf(other))
		})
		switch {
		case earlier < 0:
		case live[earlier].in.Path == e.in.Path:
			f.warn(fault.HookDoubled, "%s has our %s hook more than once in %s; take one out", u.host.Title, e.event, e.in.name)
		default:
			f.warn(fault.HookDoubled, "%s has our %s hook more than once, in %s and in %s; take one out", u.host.Title, e.event, live[earlier].in.name, e.in.name)
		}
	}
}

// examineLine tries a hook's line, but only if it calls this binary or the one on PATH. Settings come with a clone, and may name anything.
func (f *Findings) examineLine(ctx context.Context, u *setup, line, events string, isGlobal bool) {
	h := u.host
	what := fmt.Sprintf("%s: %s (for %s)", h.Title, line, events)
	program, ours := programOf(h, line)
	repoint, trustStep := "devstate install "+h.Name, u.TrustStep
	if isGlobal {
		repoint, trustStep = repoint+globalFlag, u.Global.TrustStep
	}
	_, missing := exec.LookPath(program)
	switch {
	case ours && missing != nil:
		f.fail(fault.HookFailed, "%s cannot start: %v; to point it at this binary: %s", what, missing, repoint)
	case !ours || program != host.ProgramOnPath && !lock.SameFile(program, u.binary):
		f.warn(fault.HookNotRun, "%s may call another program, so it was not tried; to point it at this binary: %s", what, repoint)
	default:
		if err := rehearse(ctx, h, u.where.Project, line); err != nil {
			f.fail(fault.HookFailed, "%s failed on a made-up event: %v; to point it at this binary: %s", what, err, repoint)
			return
		}
		f.note(fault.HookAnswers, "%s answers a made-up event. That does not show that the host calls it: %s", what, cmp.Or(trustStep, "ask the agent what devstate has told it"))
	}
}

// rehearse sends a made-up event, for which the hook writes nothing, through the shell as the host would.
func rehearse(ctx context.Context, h host.Host, project, line string) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	var stderr bytes.Buffer
	cmd := shellCommand(ctx, h, line)
	cmd.Dir = project
	cmd.Stdin = bytes.NewReader(host.Rehearsal(project))
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	output, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("%w, with %.200q", err, stderr.String())
	}
	if !host.AnswersRehearsal(output) {
		return fmt.Errorf("it answered %.200q", slices.Concat(output, stderr.Bytes()))
	}
	return nil
}
