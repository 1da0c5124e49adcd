package host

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
)

func (f *Findings) examineHosts(ctx context.Context, project, program string) {
	if _, err := exec.LookPath(ProgramOnPath); err != nil {
		f.warn("NOT_ON_PATH", "devstate is not on PATH, where agents look for it: add the folder of %s", program)
	}
	hosts := Detect(project)
	if len(hosts) == 0 {
		f.warn("NO_HOST", "no agent host is on PATH or has settings here; to set one up: devstate install HOST")
	}
	for _, h := range hosts {
		f.examineHooks(ctx, h, project, program)
	}
}

func (f *Findings) examineHooks(ctx context.Context, h Host, project, program string) {
	s, err := h.readSettings(project, program)
	var entries []entry
	if err == nil {
		entries, err = s.entries()
	}
	if err != nil {
		f.fail("SETTINGS_INVALID", "%s: %v; correct it, then: devstate install %s", h.Title, err, h.Name)
		return
	}
	if obstacle := s.obstacle(); obstacle != "" {
		f.fail("SETTINGS_UNREAD", "%s", obstacle)
	}
	entries = append(entries, h.entriesInHome(project, program)...)
	for _, event := range h.events(Features{}) {
		if !hasEvent(entries, event) {
			f.warn("HOOK_MISSING", "%s has no %s hook of ours; to add it: devstate install %s", h.Title, event, h.Name)
		}
	}
	eventsOf := map[string][]string{}
	var lines []string
	for i, e := range entries {
		if hasEvent(entries[:i], e.event) {
			f.warn("HOOK_DOUBLED", "%s has our %s hook more than once, counting ~/%s; devstate install %s leaves one in the project", h.Title, e.event, h.SettingsFile, h.Name)
		}
		if eventsOf[e.command] = append(eventsOf[e.command], e.event); len(eventsOf[e.command]) == 1 {
			lines = append(lines, e.command)
		}
	}
	for _, line := range lines {
		f.examineLine(ctx, h, project, line, strings.Join(eventsOf[line], ", "))
	}
}

func (h Host) entriesInHome(project, program string) []entry {
	home, err := os.UserHomeDir()
	if err != nil || sameFile(h.settingsPath(home), h.settingsPath(project)) {
		return nil
	}
	s, err := h.readSettings(home, program)
	if err != nil {
		return nil
	}
	entries, _ := s.entries()
	return entries
}

// examineLine runs only this binary or the one on PATH: settings come with a clone, and may name anything.
func (f *Findings) examineLine(ctx context.Context, h Host, project, line, events string) {
	what := fmt.Sprintf("%s: %s (for %s)", h.Title, line, events)
	program, ours := h.programOf(line)
	self, _ := os.Executable()
	_, missing := exec.LookPath(program)
	switch {
	case ours && missing != nil:
		f.fail("HOOK_FAILED", "%s cannot start: %v; to point it at this binary: devstate install %s", what, missing, h.Name)
	case !ours || program != ProgramOnPath && !sameFile(program, self):
		f.warn("HOOK_NOT_RUN", "%s may call another program, so it was not tried; to point it at this binary: devstate install %s", what, h.Name)
	default:
		if err := h.rehearse(ctx, project, line); err != nil {
			f.fail("HOOK_FAILED", "%s failed on a made-up event: %v; to point it at this binary: devstate install %s", what, err, h.Name)
			return
		}
		f.note("HOOK_ANSWERS", "%s answers a made-up event. That does not show that the host calls it: %s", what, h.TrustStep)
	}
}

// rehearse sends a SessionStart, which writes nothing, through the shell as the host would.
func (h Host) rehearse(ctx context.Context, project, line string) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	input, err := encodeJSON(event{Name: sessionStart, SessionID: "devstate-doctor", Cwd: project, Source: "startup"})
	if err != nil {
		return err
	}
	var stderr bytes.Buffer
	cmd := h.shellCommand(ctx, line)
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = project, bytes.NewReader(input), &stderr, time.Second
	output, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("%w, with %.200q", err, stderr.String())
	}
	var got answer
	if json.Unmarshal(output, &got) != nil || got.Context == nil || got.Context.Event != sessionStart {
		return fmt.Errorf("it answered %.200q", slices.Concat(output, stderr.Bytes()))
	}
	return nil
}
