package host

import (
	"fmt"
	"strings"
)

// SessionOverrideVariable names the session for every command and hook that inherits it.
const SessionOverrideVariable = "DEVSTATE_SESSION"

// DefaultSource is the source of the session "local", which nothing has named.
const DefaultSource = "default"

// An Identity says which session a command works on, and why.
type Identity struct {
	Session string
	Host    string // the host that gave the id, if one did
	Source  string // "--session", the name of a variable, or "default"
}

// Identify picks the session: the flag, DEVSTATE_SESSION, the host's id, or else "local".
// It fails rather than guess when the environment points at more than one agent, or at one without an id.
func Identify(flag string, getenv func(string) string) (Identity, error) {
	if flag != "" {
		return Identity{Session: flag, Source: "--session"}, nil
	}
	if session := getenv(SessionOverrideVariable); session != "" {
		return Identity{Session: session, Source: SessionOverrideVariable}, nil
	}
	found := Identity{Session: "local", Source: DefaultSource}
	for _, h := range All() {
		session, variable := h.sessionIn(getenv)
		switch {
		case session == "" && h.marks(getenv):
			return Identity{}, fmt.Errorf("this shell runs under %s (%s is set), which has not told it the session id", h.Title, h.MarkerVariable)
		case session == "":
		case found.Host == "":
			found = Identity{Session: session, Host: h.Name, Source: variable}
		case found.Session != session:
			return Identity{}, fmt.Errorf("one agent host runs inside another: %s is %q but %s is %q", found.Source, found.Session, variable, session)
		}
	}
	return found, nil
}

// A Caller is what one call of an MCP tool tells of where it comes from.
type Caller struct {
	ClientName string
	// Meta returns the text under some members of the call's _meta, or "".
	Meta func(members []string) string
}

// Identify picks the call's session: the one that is named, DEVSTATE_SESSION, the id in the call, or else
// "local". Under a host it fails instead of that last, and never believes the id that the server has inherited.
func (c Caller) Identify(named string, getenv func(string) string) (Identity, error) {
	inherited, err := Identify(named, getenv)
	if err == nil && inherited.Host == "" && inherited.Source != DefaultSource {
		return inherited, nil
	}
	for _, h := range All() {
		for _, key := range h.SessionKeys {
			if session := c.Meta(strings.Split(key, ".")); session != "" {
				return Identity{Session: session, Host: h.Name, Source: key}, nil
			}
		}
	}
	for _, h := range All() {
		if session, _ := h.sessionIn(getenv); session != "" || h.marks(getenv) || h.ClientName != "" && strings.HasPrefix(c.ClientName, h.ClientName) {
			return Identity{}, fmt.Errorf("%s has not said which conversation this call comes from", h.Title)
		}
	}
	return inherited, nil
}

// sessionIn takes the older variable only in the newer one's absence, since a sub-agent has its own id there.
func (h Host) sessionIn(getenv func(string) string) (session, variable string) {
	for _, name := range []string{h.SessionVariable, h.OlderSessionVariable} {
		if name != "" && getenv(name) != "" {
			return getenv(name), name
		}
	}
	return "", ""
}

func (h Host) marks(getenv func(string) string) bool {
	return h.MarkerVariable != "" && getenv(h.MarkerVariable) != ""
}
