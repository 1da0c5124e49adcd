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

// addServer adds our server's table, or points it at this program. Whatever the user has added to the table stays.
func (f *tomlFile) addServer(program string) error {
	config, err := f.parse()
	present, isThere := config.Servers[host.ServerName]
	command := fmt.Sprintf("command = %q", program)
	switch {
	case err != nil:
		return err
	case isThere && present.isOurs(program) && present.Command == program:
		return nil
	case isThere && !present.isOurs(program):
		return errNameTaken
	case isThere && !strings.Contains(f.text, serverStart):
		return fmt.Errorf("its MCP server %q was not written by install; give it %s, or take it out", host.ServerName, command)
	case isThere:
		before, block, _ := strings.Cut(f.text, serverStart)
		f.text = before + serverStart + strings.Replace(block, fmt.Sprintf("command = %q", present.Command), command, 1)
	default:
		f.appendBlock(serverStart, fmt.Sprintf("[mcp_servers.%s]\n%s\nargs = [\"mcp\"]\n", host.ServerName, command))
	}
	if config, err = f.parse(); err != nil || config.Servers[host.ServerName].Command != program {
		return errors.New("its mcp_servers cannot be added to; write each as a table of its own")
	}
	return nil
}

// removeServer takes our table out, with what has been added to it since, such as approvals. The host would
// refuse the whole file for a table without a command.
func (f *tomlFile) removeServer() {
	before, inside, after, found := f.cutBlock(serverStart)
	if !found {
		return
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
}
