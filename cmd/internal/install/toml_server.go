package install

import (
	"errors"
	"fmt"
	"regexp"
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
	case isThere:
		header := "[mcp_servers." + host.ServerName + "]"
		before, table, _ := strings.Cut(f.text, header)
		old := fmt.Sprintf("command = %q", present.Command)
		if !strings.Contains(table, old) {
			return fmt.Errorf("its MCP server %q was not written by install; give it %s, or take it out", host.ServerName, command)
		}
		f.text = before + header + strings.Replace(table, old, command, 1)
	default:
		f.appendBlock(serverStart, fmt.Sprintf("[mcp_servers.%s]\n%s\nargs = [\"mcp\"]\n", host.ServerName, command))
	}
	if config, err = f.parse(); err != nil || config.Servers[host.ServerName].Command != program {
		return errors.New("its mcp_servers cannot be added to; write each as a table of its own")
	}
	return nil
}

// removeServer takes our table out, with what has been added to it since, such as approvals. The host would
// refuse the whole file for a table without a command. It needs no comment of ours, since a host may drop those.
func (f *tomlFile) removeServer(program string) {
	config, _ := f.parse()
	if before, inside, after, found := f.cutBlock(serverStart); found {
		f.text = before + strings.TrimLeft(inside, "\r\n") + after
	} else if !config.Servers[host.ServerName].isOurs(program) {
		return
	}
	anyHeader := regexp.MustCompile(`^\s*\[+(?:"(?:[^"\\]|\\.)*"|'[^']*'|[\w.\s-])+\]+\s*(?:#.*)?\s*$`)
	ourHeader := regexp.MustCompile(`^\s*\[\s*mcp_servers\s*\.\s*"?` + host.ServerName + `"?\s*[.\]]`)
	inOurTable := false
	f.removeLines(func(line string) bool {
		if anyHeader.MatchString(line) {
			inOurTable = ourHeader.MatchString(line)
		}
		text := strings.TrimSpace(line)
		return inOurTable && text != "" && text[0] != '#'
	})
}
