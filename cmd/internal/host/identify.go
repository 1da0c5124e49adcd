package host

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

const (
	// SessionOverrideVariable names the session for every command and hook that inherits it.
	SessionOverrideVariable = "DEVSTATE_SESSION"
	// ExportedSessionVariable is what our hook exports on a host that names the chat to hooks only.
	ExportedSessionVariable = "DEVSTATE_HOST_SESSION"
	// DefaultSession is the session that nothing has named.
	DefaultSession = "local"
	// DefaultSource is the source of that session.
	DefaultSource = "default"
)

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
	found := Identity{Session: DefaultSession, Source: DefaultSource}
	for _, h := range All() {
		session, variable := h.sessionIn(getenv)
		switch {
		case session == "" && getenv(h.markerVariable) != "":
			return Identity{}, fmt.Errorf("this shell runs under %s (%s is set), which has not told it the session id", h.Title, h.markerVariable)
		case session == "":
		case found.Host == "":
			found = Identity{Session: session, Host: h.Name, Source: variable}
		case found.Session != session:
			return Identity{}, fmt.Errorf("one agent host runs inside another: %s is %q but %s is %q", found.Source, found.Session, variable, session)
		}
	}
	return found, nil
}

// SessionInShell predicts the session that Identify will pick in the agent's shell, or "" if it will fail. That
// shell has this process's environment, with any outer host's variables, and what this host adds for the chat.
func (h Host) SessionInShell(chat string) string {
	identity, _ := Identify("", func(name string) string {
		switch {
		case name != "" && name == h.markerVariable:
			return "1"
		case slices.Index(h.sessionVariables, name) == 0:
			return chat
		}
		return os.Getenv(name)
	})
	return identity.Session
}

// A Caller is what one call of an MCP tool says about its origin.
type Caller struct {
	ClientName string
	// Meta returns the text under some members of the call's _meta, or "".
	Meta func(members []string) string
}

// Identify picks the call's session: the named one, DEVSTATE_SESSION, the id in the call, or else "local". Under
// a host it fails rather than pick "local". It ignores the id that the server has inherited, which outlives /clear.
func (c Caller) Identify(named string, getenv func(string) string) (Identity, error) {
	inherited, err := Identify(named, getenv)
	if err == nil && inherited.Host == "" && inherited.Source != DefaultSource {
		return inherited, nil
	}
	for _, h := range All() {
		for _, key := range h.sessionKeys {
			if session := c.Meta(strings.Split(key, ".")); session != "" {
				return Identity{Session: session, Host: h.Name, Source: key}, nil
			}
		}
	}
	for _, h := range All() {
		isClient := h.clientName != "" && strings.HasPrefix(c.ClientName, h.clientName)
		if session, _ := h.sessionIn(getenv); session != "" || getenv(h.markerVariable) != "" || isClient {
			return Identity{}, fmt.Errorf("%s has not said which conversation this call comes from", h.Title)
		}
	}
	return inherited, nil
}

// sessionIn returns the chat's id from the first variable that is set. In a sub-agent, an older variable holds
// the sub-agent's own id.
func (h Host) sessionIn(getenv func(string) string) (session, variable string) {
	for _, name := range h.sessionVariables {
		session := getenv(name)
		if session != "" && h.chatOf != nil {
			session = h.chatOf(session)
		}
		if session != "" {
			return session, name
		}
	}
	return "", ""
}
