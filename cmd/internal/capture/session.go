package capture

import (
	"os"
	"strings"
	"time"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
)

// agentsSession returns the session that records a check in a folder. It is nil in a person's own shell, and in a
// project that has not opted in.
func agentsSession(dir string, now func() time.Time) *state.Session {
	identity, err := host.Identify("", os.Getenv)
	if err != nil || identity.Source == host.DefaultSource {
		return nil
	}
	s, err := state.Open(state.Address{WorkDir: dir, ID: identity.Session, Host: identity.Host, Now: now})
	if err != nil || !chat.OptedIn(s) {
		return nil
	}
	return s
}

// Withdraw takes what the functions have passed out of this process's environment, so that no program sees it.
// An install of release 2 has also exported the functions themselves, which would capture a check's children again.
func Withdraw() {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		isFunction := strings.HasPrefix(name, "BASH_FUNC_") && strings.Contains(name+value, "devstate_capture")
		if isFunction || strings.HasPrefix(name, "DEVSTATE_SHELL") {
			_ = os.Unsetenv(name)
		}
	}
}
