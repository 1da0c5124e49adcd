package cli

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/hook"
	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
)

func (a *app) newHook() *cobra.Command {
	return &cobra.Command{
		Use:   "hook HOST",
		Short: "Answer a host's hook event, read from stdin",
		Long: `Answer one hook event of an agent host, in that host's own JSON. Hosts call this; install sets them up to.
It always exits 0, and answers within 3 seconds: what it could not judge by then is UNKNOWN.`,
		Example:   `  echo '{"hook_event_name":"SessionStart","session_id":"local"}' | devstate hook claude`,
		Args:      words(1, 1),
		ValidArgs: host.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a host that has hung up still gets exit code 0
			h, err := host.Named(args[0])
			if err != nil {
				return err
			}
			postponeCollecting()
			err = hook.Serve(cmd.Context(), h, state.Address{ID: a.session, Now: now}, a.stdin, a.stdout)
			if err != nil {
				return fault.New(fault.BadRequest, fault.HookFailed, "%v", err)
			}
			a.answered = true
			return nil
		},
	}
}
