package install

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/host"
)

const serverStart = "# devstate: its MCP server. devstate uninstall takes this table out."

// withServer leaves an entry alone that is right already, with whatever the user has added to it.
func (f tomlFile) withServer(wanted serverEntry) (tomlFile, error) {
	config, err := f.parse()
	present, isThere := config.Servers[host.ServerName]
	command := fmt.Sprintf("command = %q", wanted.Command)
	switch {
	case err != nil:
		return f, err
	case isThere && present.isOurs(wanted.Command) && present.Command == wanted.Command:
		return f, nil
	case isThere && !present.isOurs(wanted.Command):
		return f, errNameTaken
	case isThere && !strings.Contains(f.text, serverStart):
		return f, fmt.Errorf("its MCP server %q was not written by install; give it %s, or take it out", host.ServerName, command)
	case isThere:
		before, block, _ := strings.Cut(f.text, serverStart)
		f.text = before + serverStart + strings.Replace(block, fmt.Sprintf("command = %q", present.Command), command, 1)
	default:
		f = f.withBlockAtEnd(serverStart, fmt.Sprintf("[mcp_servers.%s]\n%s\nargs = [\"mcp\"]\n", host.ServerName, command))
	}
	if config, err = f.parse(); err != nil || config.Servers[host.ServerName].Command != wanted.Command {
		return f, errors.New("its mcp_servers cannot be added to; write each as a table of its own")
	}
	return f, nil
}

// withoutServer also takes what has been added to our table since, such as approvals. Without the command,
// that would make Codex refuse the whole file.
func (f tomlFile) withoutServer() tomlFile {
	before, inside, after, found := f.cutBlock(serverStart)
	if !found {
		return f
	}
	anyHeader := regexp.MustCompile(`^\s*\[+(?:"(?:[^"\\]|\\.)*"|'[^']*'|[\w.\s-])+\]+\s*(?:#.*)?\s*$`)
	ourHeader := regexp.MustCompile(`^\s*\[\s*mcp_servers\s*\.\s*"?` + host.ServerName + `"?\s*[.\]]`)
	inOurTable := false
	isOurs := func(line string) bool {
		if anyHeader.MatchString(line) {
			inOurTable = ourHeader.MatchString(line)
		}
		text := strings.TrimSpace(line)
		return inOurTable && text != "" && text[0] != '#'
	}
	rest := slices.Collect(strings.Lines(strings.TrimLeft(inside, "\r\n") + after))
	f.text = before + strings.Join(slices.DeleteFunc(rest, isOurs), "")
	return f
}
