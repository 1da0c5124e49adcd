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

	"example.com/devstate.git/cmd/internal/code"
	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/lock"
)

func (f *Findings) examineHosts(ctx context.Context, project, program string) {
	if _, err := exec.LookPath(host.ProgramOnPath); err != nil {
		f.warn(code.NotOnPath, "devstate is not on PATH, where agents look for it: add the folder of %s", program)
	}
	hosts := detect(project)
	if len(hosts) == 0 {
		f.warn(code.NoHost, "no agent host is on PATH or has settings here; to set one up: devstate install HOST")
	}
	for _, h := range hosts {
		f.examineHooks(ctx, h, project, program)
	}
}

func (f *Findings) examineHooks(ctx context.Context, h host.Host, project, program string) {
	s, err := readSettings(h, project, program)
	var entries []entry
	if err == nil {
		entries, err = s.entries()
	}
	if err != nil {
		f.fail(code.SettingsInvalid, "%s: %v; correct it, then: devstate install %s", h.Title, err, h.Name)
		return
	}
	if obstacle := s.obstacle(); obstacle != "" {
		f.fail(code.SettingsUnread, "%s", obstacle)
	}
	entries = append(entries, entriesInHome(h, project, program)...)
	for _, event := range eventsFor(h, Features{}) {
		if !hasEvent(entries, event) {
			f.warn(code.HookMissing, "%s has no %s hook of ours; to add it: devstate install %s", h.Title, event, h.Name)
		}
	}
	eventsOf := map[string][]string{}
	var lines []string
	for i, e := range entries {
		if hasEvent(entries[:i], e.event) {
			f.warn(code.HookDoubled, "%s has our %s hook more than once, counting ~/%s; devstate install %s leaves one in the project", h.Title, e.event, h.SettingsFile, h.Name)
		}
		if eventsOf[e.command] == nil {
			lines = append(lines, e.command)
		}
		eventsOf[e.command] = append(eventsOf[e.command], e.event)
	}
	for _, line := range lines {
		f.examineLine(ctx, h, project, line, strings.Join(eventsOf[line], ", "))
	}
}

func entriesInHome(h host.Host, project, program string) []entry {
	home, err := os.UserHomeDir()
	if err != nil || lock.SameFile(settingsPath(h, home), settingsPath(h, project)) {
		return nil
	}
	s, err := readSettings(h, home, program)
	if err != nil {
		return nil
	}
	entries, _ := s.entries()
	return entries
}

// examineLine runs only this binary or the one on PATH: settings come with a clone, and may name anything.
func (f *Findings) examineLine(ctx context.Context, h host.Host, project, line, events string) {
	what := fmt.Sprintf("%s: %s (for %s)", h.Title, line, events)
	program, ours := programOf(h, line)
	self, _ := os.Executable()
	_, missing := exec.LookPath(program)
	switch {
	case ours && missing != nil:
		f.fail(code.HookFailed, "%s cannot start: %v; to point it at this binary: devstate install %s", what, missing, h.Name)
	case !ours || program != host.ProgramOnPath && !lock.SameFile(program, self):
		f.warn(code.HookNotRun, "%s may call another program, so it was not tried; to point it at this binary: devstate install %s", what, h.Name)
	default:
		if err := rehearse(ctx, h, project, line); err != nil {
			f.fail(code.HookFailed, "%s failed on a made-up event: %v; to point it at this binary: devstate install %s", what, err, h.Name)
			return
		}
		f.note(code.HookAnswers, "%s answers a made-up event. That does not show that the host calls it: %s", what, h.TrustStep)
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
