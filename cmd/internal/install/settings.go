package install

import (
	"bytes"
	"encoding/json"
	"slices"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/install/jsonedit"
)

// Features are the hooks that a user opts into.
type Features struct {
	Gate      bool
	Subagents bool
	Auto      bool
}

// eventsFor lists the events that the host must call us for, in the order in which they are installed.
func eventsFor(h host.Host, features Features) []string {
	events := []string{host.SessionStart}
	if h.ReminderEvent != "" {
		events = append(events, h.ReminderEvent)
	}
	if features.Gate {
		events = append(events, h.StopEvent)
	}
	if features.Subagents && h.ReportsSubagents {
		events = append(events, host.SubagentStart, host.SubagentStop)
	}
	if features.Auto && h.PromptEvent != "" && h.PromptEvent != h.ReminderEvent {
		events = append(events, h.PromptEvent)
	}
	if features.Auto {
		events = append(events, h.TodoEvent)
	}
	return events
}

// A hookGroup has a matcher only for tools: a list of sources would miss new ones, and Gemini reads a list as one name.
type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookHandler `json:"hooks"`
}

type hookHandler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// An entry is one of our hooks, as found in a settings file.
type entry struct {
	event   string
	command string
	group   jsonedit.Path
	handler jsonedit.Path
}

// settings is a host's settings file, seen through the command line that we would install in it.
type settings struct {
	host     host.Host
	command  string
	document *jsonedit.Document
}

func (s settings) eventsPath() jsonedit.Path {
	if s.host.HooksKey == "" {
		return nil
	}
	return jsonedit.Path{s.host.HooksKey}
}

func below(path jsonedit.Path, names ...string) jsonedit.Path { return slices.Concat(path, names) }

// entries finds our hooks, in the order of the file.
func (s settings) entries() ([]entry, error) {
	events, err := s.document.Children(s.eventsPath())
	if err != nil {
		return nil, err
	}
	var entries []entry
	for _, event := range events {
		groups, err := s.document.Children(below(s.eventsPath(), event))
		if err != nil {
			return nil, err
		}
		for _, group := range groups {
			found, err := s.entriesIn(event, below(s.eventsPath(), event, group))
			if err != nil {
				return nil, err
			}
			entries = append(entries, found...)
		}
	}
	return entries, nil
}

func (s settings) entriesIn(event string, group jsonedit.Path) ([]entry, error) {
	handlers, err := s.document.Children(below(group, "hooks"))
	if err != nil {
		return nil, err
	}
	var entries []entry
	for _, index := range handlers {
		handler := below(group, "hooks", index)
		command, err := s.document.String(below(handler, "command"))
		if err != nil {
			return nil, err
		}
		if command == s.command || callsOurHook(s.host, command) {
			entries = append(entries, entry{event, command, group, handler})
		}
	}
	return entries, nil
}

// install leaves one entry for each event, wanted now or before. Entries keep their places,
// and new ones go last, because Codex ties its trust in a hook to the hook's position.
func (s settings) install(features Features) error {
	entries, err := s.entries()
	if err != nil {
		return err
	}
	for i, e := range slices.Backward(entries) {
		switch {
		case hasEvent(entries[:i], e.event):
			err = s.remove(e)
		case e.command != s.command:
			err = s.document.SetString(below(e.handler, "command"), s.command)
		}
		if err != nil {
			return err
		}
	}
	for _, event := range eventsFor(s.host, features) {
		if hasEvent(entries, event) {
			continue
		}
		group := hookGroup{Hooks: []hookHandler{{"command", s.command, s.host.HookTimeout}}}
		if event == s.host.TodoEvent {
			group.Matcher = s.host.TodoTools
		}
		encoded, err := encodeJSON(group)
		if err != nil {
			return err
		}
		if err := s.document.Append(below(s.eventsPath(), event), encoded); err != nil {
			return err
		}
	}
	return nil
}

func (s settings) uninstall() error {
	entries, err := s.entries()
	if err != nil {
		return err
	}
	for _, e := range slices.Backward(entries) { // so that the paths still to come stay true
		if err := s.remove(e); err != nil {
			return err
		}
	}
	return nil
}

func (s settings) remove(e entry) error {
	handlers, err := s.document.Children(below(e.group, "hooks"))
	if err != nil {
		return err
	}
	if len(handlers) == 1 {
		return s.document.Remove(e.group)
	}
	return s.document.Remove(e.handler)
}

func hasEvent(entries []entry, event string) bool {
	return slices.ContainsFunc(entries, func(e entry) bool { return e.event == event })
}

// encodeJSON leaves &, < and > as they are, for the people who read commands in settings and logs.
func encodeJSON(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}
