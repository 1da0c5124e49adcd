package cli

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/hook"
	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
)

func (a *app) newHook() *cobra.Command {
	var options hook.Options
	cmd := &cobra.Command{
		Use:   "hook HOST",
		Short: "Answer a host's hook event, read from stdin",
		Long: `Answer one hook event of an agent host, in that host's own JSON. Hosts call this; install sets them up to.
It always exits 0, and answers within 3 seconds: what it could not judge by then is UNKNOWN.`,
		Example:   `  echo '{"hook_event_name":"SessionStart","session_id":"local"}' | devstate hook claude`,
		Args:      words(1, 1),
		ValidArgs: host.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.serveHook(cmd.Context(), args[0], options)
		},
	}
	cmd.Flags().BoolVar(&options.IsLenient, host.LenientFlag, false, "at the end of a turn, do not hold the agent to the gate")
	cmd.Flags().BoolVar(&options.IsGlobal, host.GlobalFlag, false, "this is the user's hook: act once if the project has one too")
	return cmd
}

// isInstalledHook reports whether these are the arguments of a line that install writes.
func isInstalledHook(args []string) bool {
	isOtherWord := func(arg string) bool { return arg != "--"+host.LenientFlag && arg != "--"+host.GlobalFlag }
	return len(args) >= 2 && args[0] == "hook" && slices.Contains(host.Names(), args[1]) && !slices.ContainsFunc(args[2:], isOtherWord)
}

func (a *app) serveHook(ctx context.Context, hostName string, options hook.Options) error {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a host that has hung up still gets exit code 0
	h, err := host.Named(hostName)
	if err != nil {
		return err
	}
	postponeCollecting()
	err = hook.Serve(ctx, h, state.Address{ID: a.session, Now: now}, options, a.stdin, a.stdout)
	if err != nil {
		return fault.New(fault.BadRequest, fault.HookFailed, "%v", err)
	}
	a.answered = true
	return nil
}
