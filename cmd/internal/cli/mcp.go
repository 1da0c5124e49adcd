package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/mcp"
	"example.com/devstate.git/state/fault"
)

func (a *app) newMCP() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the plan to an MCP client, on stdin and stdout",
		Long: `Serve status, add, start, done, block, note, notes, update, check and show as MCP tools, for the
project around the working directory, until stdin closes. No tool runs a command.`,
		Example: "  devstate install claude --mcp",
		Args:    words(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			target, err := a.target()
			if err != nil {
				return err
			}
			if a.legacy() {
				return fault.Misuse("mcp serves a project's own sessions, and takes no --root")
			}
			a.answered = true // only the protocol may write to stdout
			if err := (mcp.Server{Target: target, Version: buildVersion()}).Serve(cmd.Context(), a.stdin, a.stdout); err != nil {
				fmt.Fprintf(a.stderr, "devstate: %v\n", fault.Of(err))
				a.exitCode = exitUnmet
			}
			return nil
		},
	}
}
