package install

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/install/jsonedit"
	"example.com/devstate.git/schemas"
)

// A hookGroup is how settings list a hook. Ours has a matcher only for tools: a list of the causes of a start
// would miss new ones, and some hosts read a list as one name.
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
	in               *source
	event            host.Kind
	matcher, command string
	name             string // that the user has given it, if any
	group, handler   jsonedit.Path
}

// findEntries lists our hooks in the order of the file. It fails if a key on the way to any hook is ambiguous.
func (s *source) findEntries() (entries []entry, err error) {
	children := func(path jsonedit.Path) []string {
		names, failure := s.document.Children(path)
		err = cmp.Or(err, failure)
		return names
	}
	for _, event := range children(s.pathOf()) {
		for _, index := range children(s.pathOf(event)) {
			group := s.pathOf(event, index)
			for _, index := range children(below(group, "hooks")) {
				e := entry{in: s, event: host.Kind(event), group: group, handler: below(group, "hooks", index)}
				command, failure := s.document.String(below(e.handler, "command"))
				err = cmp.Or(err, failure)
				e.command = command
				e.matcher, _ = s.document.String(below(group, "matcher"))
				e.name, _ = s.document.String(below(e.handler, "name"))
				if withoutGuard(command) == bareCommand(s.setup.host, s.setup.binary) || callsOurHook(s.setup.host, command) {
					entries = append(entries, e)
				}
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return entries, nil
}

// install leaves one entry for each event that is wanted now or was before. Entries keep their places and new
// ones go last, because a host may tie the user's trust in a hook to the hook's position.
func (s *source) install(wanted []host.Hook) (err error) {
	for i, e := range slices.Backward(s.ours) {
		isRepeat := func(earlier entry) bool {
			return earlier.event == e.event && (earlier.seesAllOf(e) || earlier.hasOurMatcher() || e.hasOurMatcher())
		}
		if slices.ContainsFunc(s.ours[:i], isRepeat) {
			err = s.remove(e)
		} else {
			err = s.update(e, wanted)
		}
		if err != nil {
			return err
		}
	}
	for _, hook := range wanted {
		if hasEvent(s.ours, hook.Event) {
			continue
		}
		handler := hookHandler{"command", s.setup.hookCommand(hook.IsLenient), s.setup.Timeout}
		group := schemas.JSON(hookGroup{hook.Matcher, []hookHandler{handler}}, "")
		if err := s.document.Append(s.pathOf(string(hook.Event)), bytes.TrimSpace(group)); err != nil {
			return err
		}
	}
	s.ours, err = s.findEntries()
	return err
}

// update points an entry at our program. If an earlier install has limited the entry to too few tools, or has
// left out the gate that is now wanted, it fixes that too.
func (s *source) update(e entry, wanted []host.Hook) error {
	hook := host.Hook{Event: e.event, Matcher: e.matcher, IsLenient: true} // which asks for no more than the entry does
	if at := slices.IndexFunc(wanted, func(hook host.Hook) bool { return hook.Event == e.event }); at >= 0 {
		hook = wanted[at]
	}
	command := s.setup.hookCommand(e.isLenient() && hook.IsLenient)
	isTrusted := s.setup.TrustsByText && !s.setup.isGlobal && e.command == withoutGuard(command)
	if e.command != command && !isTrusted {
		if err := s.document.SetString(below(e.handler, "command"), command); err != nil {
			return err
		}
	}
	switch {
	case e.seesToolsOf(hook) || !e.hasOurMatcher() || !e.isAloneInGroup():
		return nil
	case hook.Matcher == "":
		return s.document.Remove(below(e.group, "matcher"))
	}
	return s.document.SetString(below(e.group, "matcher"), host.JoinMatchers(e.matcher, hook.Matcher))
}

// uninstall removes our entries. It begins with the last, so that the paths of the others stay true.
func (s *source) uninstall() error {
	for _, e := range slices.Backward(s.ours) {
		if err := s.remove(e); err != nil {
			return err
		}
	}
	return nil
}

func (s *source) remove(e entry) error {
	if e.isAloneInGroup() {
		return s.document.Remove(e.group)
	}
	return s.document.Remove(e.handler)
}

func (e entry) isAloneInGroup() bool { return len(e.in.children(below(e.group, "hooks"))) == 1 }
func (e entry) hasOurMatcher() bool  { return hasTools(e.in.setup.OwnTools, e.matcher) }
func (e entry) isLenient() bool      { return strings.Contains(e.command, lenientFlag) }
func (e entry) isGlobal() bool       { return strings.Contains(e.command, globalFlag) }
func (e entry) seesAll() bool        { return e.matcher == "" || e.matcher == "*" }

// serves reports whether the entry does all that a hook for its event must do.
func (e entry) serves(hook host.Hook) bool {
	return e.seesToolsOf(hook) && (hook.IsLenient || !e.isLenient())
}

func (e entry) seesToolsOf(hook host.Hook) bool {
	return e.seesAll() || hasTools(e.matcher, hook.Matcher)
}

// hasTools reports whether a matcher names each tool that another names, which must name some.
func hasTools(matcher, other string) bool {
	return other != "" && host.JoinMatchers(matcher, other) == matcher
}

// seesAllOf reports whether the entry runs whenever another does. Entries for startup and for compact do not.
func (e entry) seesAllOf(other entry) bool { return e.seesAll() || e.matcher == other.matcher }

func hasEvent(entries []entry, event host.Kind) bool {
	return slices.ContainsFunc(entries, func(e entry) bool { return e.event == event })
}
