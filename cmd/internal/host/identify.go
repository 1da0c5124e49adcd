package host

import "fmt"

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
		session := h.sessionIn(getenv)
		switch {
		case session == "" && h.marks(getenv):
			return Identity{}, fmt.Errorf("this shell runs under %s (%s is set), which has not told it the session id", h.Title, h.MarkerVariable)
		case session == "":
		case found.Host == "":
			found = Identity{Session: session, Host: h.Name, Source: h.SessionVariable}
		case found.Session != session:
			return Identity{}, fmt.Errorf("one agent host runs inside another: %s is %q but %s is %q", found.Source, found.Session, h.SessionVariable, session)
		}
	}
	return found, nil
}

// Variables lists every variable that Identify reads.
func Variables() []string {
	names := []string{SessionOverrideVariable}
	for _, h := range All() {
		for _, name := range []string{h.SessionVariable, h.MarkerVariable} {
			if name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

func (h Host) sessionIn(getenv func(string) string) string {
	if h.SessionVariable == "" {
		return ""
	}
	return getenv(h.SessionVariable)
}

func (h Host) marks(getenv func(string) string) bool {
	return h.MarkerVariable != "" && getenv(h.MarkerVariable) != ""
}
