package hook

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"example.com/devstate.git/cmd/internal/capture"
	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/shellword"
	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/chat"
)

// prepareShell exports the chat's id to the agent's shell, if the host does not. It returns the flags that the
// agent's commands still need to find the session.
func (c call) prepareShell() []string {
	id := c.event.Chat
	if script := c.event.SessionScript; script != nil {
		export := fmt.Sprintf("\nexport %s=%s\n", host.ExportedSessionVariable, shellword.Single(id))
		if appendOnce(*script, export) != nil {
			id = os.Getenv(host.ExportedSessionVariable) // the shell keeps the value that it inherits
		}
	}
	if c.host.SessionInShell(id) == c.address.ID {
		return nil
	}
	return []string{"--session", c.address.ID}
}

// deliverFunctions has the host's script, which it runs before each command, source ours. If that fails, the
// hooks record the checks.
//
// The host puts its script on the shell's command line. Ours stays in a file, because it names many programs,
// and pkill -f jest would end every shell of the agent's.
func (c call) deliverFunctions() {
	if c.event.FunctionsScript == "" || c.event.Chat == host.RehearsedChat || !chat.OptedIn(c.session) {
		return
	}
	ours := c.event.FunctionsScript + ".devstate"
	if self, err := capture.Program(c.session.Project().Dir()); err == nil && lock.OS().Swap(ours, []byte(capture.Script(self))) == nil {
		_ = appendOnce(c.event.FunctionsScript, fmt.Sprintf("\n[ ! -r %s ] || . %[1]s\n", shellword.Single(ours)))
	}
}

// appendOnce adds a text to a host's script, unless the script ends with that text already. It refuses a link.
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
