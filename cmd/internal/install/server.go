package install

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/install/jsonedit"
	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/fault"
)

// A serverEntry is how settings name a server that speaks MCP on stdio. It grants no permission.
type serverEntry struct {
	Command string   `json:"command" toml:"command"`
	Args    []string `json:"args" toml:"args"`
}

// isOurs reports whether the entry starts a devstate, or the running program, which may have been renamed.
func (e serverEntry) isOurs(program string) bool {
	return (isDevstate(e.Command) || e.Command == filepath.ToSlash(program)) && slices.Equal(e.Args, []string{"mcp"})
}

var (
	errNameTaken = errors.New(`its MCP server "` + host.ServerName + `" is not ours, or has arguments of your own`)
	serverPath   = jsonedit.Path{"mcpServers", host.ServerName}
)

// serverIn returns the document's server of our name, if it has one.
func serverIn(document *jsonedit.Document) (_ serverEntry, found bool, _ error) {
	names, err := document.Children(serverPath[:1])
	if err != nil || !slices.Contains(names, host.ServerName) {
		return serverEntry{}, false, err
	}
	command, err := document.String(below(serverPath, "command"))
	return serverEntry{command, document.Strings(below(serverPath, "args"))}, true, err
}

// hasServer reports whether our server is in a JSON file. Only doctor asks, to know whether the calls need a hook.
func (u *setup) hasServer() bool {
	document, err := readJSON(u.ServerFile)
	if err != nil {
		return false
	}
	present, _, _ := serverIn(document)
	return present.isOurs(u.binary)
}

// addServer drafts the registration of our MCP server.
func (u *setup) addServer() error {
	if u.ServerFile == "" {
		u.advice.warn(fault.MCPServer, "--mcp does nothing on %s, where the agent runs devstate in its shell", u.host.Title)
		return nil
	}
	command := filepath.ToSlash(u.program)
	u.advice.note(fault.MCPServer, "The MCP server is in %s. %s", u.nameOf(u.ServerFile), u.ServerStep)
	if isTOML(u.ServerFile) {
		return edit(u, u.ServerFile, configSubject, readTOML, func(f *tomlFile) error { return f.addServer(command) })
	}
	return edit(u, u.ServerFile, serverSubject, readJSON, func(document *jsonedit.Document) error {
		present, found, err := serverIn(document)
		switch {
		case err != nil:
			return err
		case !found:
			return document.Add(serverPath, bytes.TrimSpace(schemas.JSON(serverEntry{command, []string{"mcp"}}, "")))
		case !present.isOurs(u.binary):
			return errNameTaken
		case present.Command != command:
			return document.SetString(below(serverPath, "command"), command)
		}
		return nil
	})
}

// removeServer drafts the removal of that registration, unless the user has written or changed it.
func (u *setup) removeServer() error {
	warnOfStaying := func() {
		u.advice.warn(fault.MCPServer, "The MCP server in %s stays, since it was written or changed by hand", u.nameOf(u.ServerFile))
	}
	if isTOML(u.ServerFile) {
		return edit(u, u.ServerFile, configSubject, readTOML, func(f *tomlFile) error {
			f.removeServer(u.binary)
			if config, _ := f.parse(); config.Servers[host.ServerName].isOurs(u.binary) {
				warnOfStaying()
			}
			return nil
		})
	}
	err := edit(u, u.ServerFile, serverSubject, readJSON, func(document *jsonedit.Document) error {
		if present, _, err := serverIn(document); err != nil || !present.isOurs(u.binary) {
			return err
		}
		members, _ := document.Children(serverPath)
		usual := []string{"command", "args", "type", "disabled"} // install writes the first two, and a host adds the others
		if slices.ContainsFunc(members, func(member string) bool { return !slices.Contains(usual, member) }) {
			warnOfStaying()
			return nil
		}
		return document.Remove(serverPath)
	})
	if err != nil { // a file that cannot be read may never have been ours, and must not keep the hooks in
		u.advice.warn(fault.SettingsInvalid, "%v; any MCP server of ours stays in it", err)
	}
	return nil
}
