package install

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/install/jsonedit"
	"example.com/devstate.git/schemas"
)

// Features are the hooks that a user opts into.
type Features struct {
	Gate      bool
	Subagents bool
	Auto      bool
	MCP       bool
}

// A wantedHook is an event that the host must call us for. A matcher limits it to some tools.
type wantedHook struct{ event, matcher string }

// isServedBy reports whether an entry for its event sees all that it must.
func (w wantedHook) isServedBy(e entry) bool {
	return e.matcher == "" || e.matcher == "*" || w.matcher != "" && strings.Contains(e.matcher, w.matcher)
}

// hooksFor lists them in the order in which they are installed.
func hooksFor(h host.Host, features Features) (hooks []wantedHook) {
	want := func(isWanted bool, event, matcher string) {
		isThere := slices.ContainsFunc(hooks, func(w wantedHook) bool { return w.event == event })
		if isWanted && event != "" && !isThere {
			hooks = append(hooks, wantedHook{event, matcher})
		}
	}
	want(true, host.SessionStart, "")
	want(true, h.ReminderEvent, "")
	want(features.Gate, h.StopEvent, "")
	want(features.Subagents && h.ReportsSubagents, host.SubagentStart, "")
	want(features.Subagents && h.ReportsSubagents, host.SubagentStop, "")
	want(features.Auto, h.PromptEvent, "")
	want(features.Auto && h.TellsFill, h.AfterToolEvent, "")
	want(features.Auto, h.AfterToolEvent, h.TodoTools)
	want(features.Subagents && h.SpawnTools != "", h.AfterToolEvent, h.SpawnTools)
	want(features.MCP && h.Naming != host.ByMeta, h.BeforeToolEvent, h.ServerToolPrefix+".*")
	return hooks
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
	event, matcher string
	// name is one that the user has given it, or empty.
	name, command  string
	group, handler jsonedit.Path
}

// settings is a host's settings file, seen through the program that we would install in it.
type settings struct {
	host        host.Host
	program     string
	eventsAtTop bool
	document    *jsonedit.Document
}

func (s settings) eventsPath() jsonedit.Path {
	if s.eventsAtTop {
		return nil
	}
	return jsonedit.Path{"hooks"}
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
		if withoutGuard(command) == bareCommand(s.host, s.program) || callsOurHook(s.host, command) {
			matcher, _ := s.document.String(below(group, "matcher"))
			name, _ := s.document.String(below(handler, "name"))
			entries = append(entries, entry{event: event, matcher: matcher, name: name, command: command, group: group, handler: handler})
		}
	}
	return entries, nil
}

// install leaves no entry twice, and one for each event, wanted now or before.
// Entries keep their places,
// and new ones go last, because Codex ties its trust in a hook to the hook's position.
func (s settings) install(wanted []wantedHook) error {
	entries, err := s.entries()
	if err != nil {
		return err
	}
	for i, e := range slices.Backward(entries) {
		isRepeat := func(earlier entry) bool {
			return earlier.event == e.event && (earlier.seesAllOf(e) || s.hasOurMatcher(earlier) || s.hasOurMatcher(e))
		}
		if slices.ContainsFunc(entries[:i], isRepeat) {
			err = s.remove(e)
		} else {
			err = s.update(e, wanted)
		}
		if err != nil {
			return err
		}
	}
	for _, hook := range wanted {
		if hasEvent(entries, hook.event) {
			continue
		}
		encoded, err := encodeJSON(hookGroup{Matcher: hook.matcher, Hooks: []hookHandler{{"command", hookCommand(s.host, s.program), s.host.HookTimeout}}})
		if err != nil {
			return err
		}
		if err := s.document.Append(below(s.eventsPath(), hook.event), encoded); err != nil {
			return err
		}
	}
	return nil
}

// update points an entry at our program, and lets one that an earlier install has limited to some tools see all.
func (s settings) update(e entry, wanted []wantedHook) error {
	command := hookCommand(s.host, s.program)
	isTrusted := s.host.TrustsByText && e.command == bareCommand(s.host, s.program)
	if e.command != command && !isTrusted {
		if err := s.document.SetString(below(e.handler, "command"), command); err != nil {
			return err
		}
	}
	isTooNarrow := slices.ContainsFunc(wanted, func(w wantedHook) bool { return w.event == e.event && !w.isServedBy(e) })
	if handlers, _ := s.document.Children(below(e.group, "hooks")); s.hasOurMatcher(e) && isTooNarrow && len(handlers) == 1 {
		return s.document.Remove(below(e.group, "matcher"))
	}
	return nil
}

// obstacle says why the host would not read the file, or returns "".
func (s settings) obstacle(name string) string {
	var unread []string
	dialect := s.document.Dialect()
	if dialect.UTF16 && !s.host.ReadsUTF16 {
		unread = append(unread, "UTF-16")
	} else if dialect.BOM && !s.host.ReadsBOM {
		unread = append(unread, "a byte order mark")
	}
	if dialect.Comments && !s.host.ReadsComments {
		unread = append(unread, "comments")
	}
	if dialect.TrailingCommas {
		unread = append(unread, "trailing commas")
	}
	if unread == nil {
		return ""
	}
	return fmt.Sprintf("%s runs no hook from a file with %s: save %s as plain JSON in UTF-8", s.host.Title, strings.Join(unread, " or "), name)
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

func (s settings) hasOurMatcher(e entry) bool {
	return e.matcher != "" && (e.matcher == s.host.TodoTools || e.matcher == s.host.SpawnTools)
}

// seesAllOf is false for two entries that a user has given different matchers, such as startup and compact.
func (e entry) seesAllOf(other entry) bool {
	return e.matcher == other.matcher || e.matcher == "" || e.matcher == "*"
}

func hasEvent(entries []entry, event string) bool {
	return slices.ContainsFunc(entries, func(e entry) bool { return e.event == event })
}

func encodeJSON(value any) ([]byte, error) { return bytes.TrimSpace(schemas.JSON(value, "")), nil }
