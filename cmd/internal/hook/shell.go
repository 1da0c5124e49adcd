package hook

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"example.com/devstate.git/cmd/internal/capture"
	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/shellword"
)

// prepareShell hands the agent's shell its session id where the host does not, and returns the flags
// that the agent's commands need all the same.
func (c call) prepareShell() []string {
	added := map[string]string{c.host.MarkerVariable: "1", c.host.SessionVariable: c.event.SessionID}
	if c.host.SessionVariable == host.ExportedSessionVariable && c.event.Name == host.SessionStart {
		if err := c.exportSession(); err != nil {
			delete(added, host.ExportedSessionVariable)
		}
	}
	if shellFinds(c.address.ID, added) {
		return nil
	}
	return []string{"--session", c.address.ID}
}

// shellFinds predicts what Identify will say in the agent's shell. That has the hook's
// environment, with any outer host's variables, and what this host adds to it.
func shellFinds(session string, added map[string]string) bool {
	identity, err := host.Identify("", func(name string) string {
		if value, ok := added[name]; ok {
			return value
		}
		return os.Getenv(name)
	})
	return err == nil && identity.Session == session
}

// exportSession adds the id to the script that the host sources before each command. The path comes
// from the event, since the variable of the same name may be an outer host's.
func (c call) exportSession() error {
	return appendOnce(c.event.EnvFile, fmt.Sprintf("\nexport %s=%s\n", host.ExportedSessionVariable, shellword.Single(c.event.SessionID)))
}

// deliverFunctions writes them into the script that Claude Code sources before each command. If that
// fails, doctor says so in the agent's shell.
func (c call) deliverFunctions() {
	isWanted := c.host.Delivery == host.ByEnvFile && c.event.Name == host.SessionStart && c.event.SessionID != host.RehearsedSession
	if !isWanted || !capture.Supported || !c.session.OptedIn() {
		return
	}
	if self, err := os.Executable(); err == nil && !capture.IsInside(self, c.session.Project()) {
		_ = appendOnce(os.Getenv("CLAUDE_ENV_FILE"), "\n"+capture.Script(self))
	}
}

// appendOnce adds a text to a host's script, unless that ends with it already or is a link.
func appendOnce(path, text string) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is no regular file", path)
	}
	if present, _ := os.ReadFile(path); strings.HasSuffix(string(present), text) {
		return nil
	}
	script, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = script.WriteString(text)
	return errors.Join(err, script.Close())
}
