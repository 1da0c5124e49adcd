package install

import (
	"fmt"
	"path/filepath"
	"slices"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/install/jsonedit"
	"example.com/devstate.git/state/fault"
)

// A serverEntry is how every host's settings name a server that speaks MCP on stdio. It grants nothing.
type serverEntry struct {
	Command string   `json:"command" toml:"command"`
	Args    []string `json:"args" toml:"args"`
}

func ourServer(program string) serverEntry {
	return serverEntry{Command: filepath.ToSlash(program), Args: []string{"mcp"}}
}

// isOurs takes the program that is running, which may have been renamed.
func (e serverEntry) isOurs(program string) bool {
	return (isDevstate(e.Command) || e.Command == ourServer(program).Command) && slices.Equal(e.Args, []string{"mcp"})
}

var errNameTaken = fmt.Errorf("its MCP server %q is not ours, or has arguments of your own", host.ServerName)

var serverPath = jsonedit.Path{"mcpServers", host.ServerName}

// hasServer reports a registration of ours in a JSON file. Codex's calls need no hook, so nobody asks of its config.
func (u setup) hasServer() bool {
	document, err := readDocument(filepath.Join(u.where.project, u.host.ServerFile))
	if err != nil {
		return false
	}
	present, _ := serverIn(document)
	return present != nil && present.isOurs(u.program)
}

// withServer adds the registration of our MCP server to a host's changes.
func (u setup) withServer(changes []Change) ([]Change, error) {
	wanted := ourServer(u.program)
	changes[0].Advice.note(fault.MCPServer, "The MCP server is in %s. %s", u.host.ServerFile, u.host.ServerStep)
	if isTOML(u.host.ServerFile) {
		return u.editCodexConfig(changes, func(f tomlFile) (tomlFile, error) { return f.withServer(wanted) })
	}
	return u.editServerFile(changes, func(document *jsonedit.Document, present *serverEntry) error {
		switch {
		case present == nil:
			encoded, err := encodeJSON(wanted)
			if err != nil {
				return err
			}
			return document.Add(serverPath, encoded)
		case !present.isOurs(u.program):
			return errNameTaken
		case present.Command != wanted.Command:
			return document.SetString(below(serverPath, "command"), wanted.Command)
		}
		return nil
	})
}

// withoutServer adds the removal of that registration, if there is one.
func (u setup) withoutServer(changes []Change) (edited []Change, err error) {
	stays := false
	if isTOML(u.host.ServerFile) {
		edited, err = u.editCodexConfig(changes, func(f tomlFile) (tomlFile, error) {
			f = f.withoutServer()
			config, _ := f.parse()
			stays = config.Servers[host.ServerName].isOurs(u.program)
			return f, nil
		})
	} else {
		edited, err = u.editServerFile(changes, func(document *jsonedit.Document, present *serverEntry) error {
			isOurs := present != nil && present.isOurs(u.program)
			stays = isOurs && hasUsersOwnMembers(document)
			if !isOurs || stays {
				return nil
			}
			return document.Remove(serverPath)
		})
		if err != nil { // a file that cannot be read may never have been ours, and must not keep the hooks in
			changes[0].Advice.warn(fault.SettingsInvalid, "%v; any MCP server of ours stays in it", err)
			return changes, nil
		}
	}
	if err == nil && stays {
		edited[0].Advice.warn(fault.MCPServer, "The MCP server in %s stays, since it was written or changed by hand", u.host.ServerFile)
	}
	return edited, err
}

// hasUsersOwnMembers passes over those that install writes, or that a host adds by itself.
func hasUsersOwnMembers(document *jsonedit.Document) bool {
	members, _ := document.Children(serverPath)
	return slices.ContainsFunc(members, func(member string) bool {
		return !slices.Contains([]string{"command", "args", "type", "disabled"}, member)
	})
}

// editServerFile edits within the change of the hooks, if they share the file.
func (u setup) editServerFile(changes []Change, edit func(*jsonedit.Document, *serverEntry) error) (_ []Change, err error) {
	name := u.host.ServerFile
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w", name, err)
		}
	}()
	document := documentOf(changes, name)
	if document == nil {
		path := filepath.Join(u.where.project, name)
		document, err = readDocument(path)
		if err != nil {
			return nil, err
		}
		changes = append(changes, Change{Subject: ServerSubject, name: name, path: path, before: document.Text(), after: document})
	}
	present, err := serverIn(document)
	if err != nil {
		return nil, err
	}
	return changes, edit(document, present)
}

// serverIn returns nil if the document has no server of our name.
func serverIn(document *jsonedit.Document) (*serverEntry, error) {
	names, err := document.Children(serverPath[:1])
	if err != nil || !slices.Contains(names, host.ServerName) {
		return nil, err
	}
	command, err := document.String(below(serverPath, "command"))
	return &serverEntry{Command: command, Args: document.Strings(below(serverPath, "args"))}, err
}
