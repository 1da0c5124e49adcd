package cli

import (
	"reflect"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/run"
)

// checkFlags are the flags for a check's folder and terms, shared by add, verify and config require.
type checkFlags struct{ state.CheckRequest }

func (c *checkFlags) register(cmd *cobra.Command) {
	c.registerTerms(cmd)
	cmd.Flags().BoolVar(&c.Redefine, "redefine", false, "replace all of a known check's options with those given")
}

func (c *checkFlags) registerTerms(cmd *cobra.Command) {
	flags, terms := cmd.Flags(), &c.Terms
	cwdFlag(cmd, &c.Cwd)
	flags.StringArrayVar(&terms.Only, "only", nil, "narrow the scope to `GLOB`, relative to the project (repeatable)")
	flags.StringArrayVar(&terms.Also, "also", nil, "add `GLOB` to the scope, even if Git ignores it (repeatable)")
	flags.StringArrayVar(&terms.Ignore, "ignore", nil, "leave out `GLOB`, which the command changes (repeatable)")
	flags.StringArrayVar(&terms.Rewrites, "rewrites", nil, "the command may write `GLOB` again with the same bytes; it stays in scope (repeatable)")
	flags.StringArrayVar(&terms.Artifacts, "artifact", nil, "`PATH` must exist afterwards, and is hashed (repeatable)")
	flags.StringVar(&terms.JUnit, "junit", "", "read the test results from the JUnit XML at `PATH`: a file, a folder or a glob")
	flags.IntSliceVar(&terms.OKExits, "ok-exit", nil, "exit code `N` passes too (repeatable)")
	flags.BoolVar(&terms.TrustExit, "trust-exit", false, "believe the exit code of a pass that is in doubt; this is shown beside it")
}

func (c *checkFlags) any() bool { return !reflect.ValueOf(c.CheckRequest).IsZero() }

func (c *checkFlags) request(cmd *cobra.Command, argv []string) state.CheckRequest {
	request := c.CheckRequest
	request.Argv = argv
	request.DistrustExit = cmd.Flags().Changed("trust-exit") && !request.Terms.TrustExit
	if request.Terms.OKExits != nil {
		request.Terms.OKExits = append(request.Terms.OKExits, 0)
	}
	return request
}

func (a *app) newVerify() *cobra.Command {
	var check checkFlags
	var launch runFlags
	var request run.VerifyRequest
	cmd := &cobra.Command{
		Use:   "verify [flags] -- CMD...",
		Short: "Run a check, and record its result with the files that it ran on",
		Long: `Run a command, with no shell, and record a receipt that is bound to the bytes of the project.
Input on stdin is passed on, but a pass that reads it is in doubt.
Without --item, a test, lint, type check, build or format check joins
the active item; any other command does so only if that item has no check yet.
A check's options (scope, artifacts, --rewrites, --junit, --ok-exit, --trust-exit) stay with it.

It exits with the command's code; or 124 after the timeout, 125 if devstate refused or could
not record, 126 or 127 if the command could not start, 128+N after signal N.`,
		Example: `  devstate verify -- go test ./...
  devstate verify --item api --only api --timeout 10m -- npm test
  devstate verify --reuse --quiet -- cargo test`,
		Args: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("spec") {
				if len(args) > 0 || check.any() {
					return fault.Misuse("a spec gives the command and its options; give either the spec or those")
				}
				return nil
			}
			return commandAfter(0)(cmd, args)
		},
		RunE: a.onSession(func(s *state.Session, argv []string) (err error) {
			request.Spec, err = a.input("spec")
			if err != nil {
				return err
			}
			request.CheckRequest = check.request(a.command, argv)
			request.ItemIDs = splitIDs(request.ItemIDs)
			r := a.newRunner(launch)
			request.Launch = r.launch
			ran, err := run.Verify(r.ctx, s, request)
			if err != nil {
				return r.failed(err)
			}
			r.conclude(ran, view.Verified(ran, a.style(a.stderr)))
			return nil
		}),
	}
	cmd.Flags().StringArrayVar(&request.ItemIDs, "item", nil, "attach the check to the item `ID` (repeatable)")
	cmd.Flags().BoolVar(&request.NoItem, "no-item", false, "do not attach it to the active item")
	cmd.Flags().BoolVar(&request.Reuse, "reuse", false, "skip the run if the check is FRESH, with the same environment and programs")
	cmd.Flags().String("spec", "", "take the check from the JSON spec in `FILE`, or - for stdin")
	check.register(cmd)
	launch.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("item", "no-item")
	return a.writes(cmd)
}

func (a *app) newOnce() *cobra.Command {
	var launch runFlags
	var request run.OnceRequest
	cmd := &cobra.Command{
		Use:   "once KEY [flags] -- CMD...",
		Short: "Run a command with an outside effect at most once",
		Long: `Run a command at most once in this session. A repeat replays the recorded output and exit
code. It exits as verify does, and is never evidence.`,
		Example: `  devstate once open-pr -- gh pr create --fill`,
		Args:    commandAfter(1),
		RunE: a.onSession(func(s *state.Session, args []string) error {
			r := a.newRunner(launch)
			request.Key = args[0]
			request.Argv = args[1:]
			request.Launch = r.launch
			ran, err := run.Once(r.ctx, s, request)
			if err != nil {
				return r.failed(err)
			}
			r.conclude(ran, view.RanOnce(request.Key, ran))
			return nil
		}),
	}
	cmd.Flags().BoolVar(&request.Retry, "retry", false, "run it again after a failure or an unknown outcome")
	cwdFlag(cmd, &request.Cwd)
	launch.register(cmd)
	return a.writes(cmd)
}

func cwdFlag(cmd *cobra.Command, cwd *string) {
	cmd.Flags().StringVar(cwd, "cwd", "", "run in `DIR`, relative to the project (default: the working directory)")
}

// commandAfter returns a validator that requires n arguments, then -- and a command.
func commandAfter(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		own, argv := splitCommand(cmd, args)
		if len(argv) == 0 {
			return fault.Misuse("give the command after --")
		}
		return words(n, n)(cmd, own)
	}
}
