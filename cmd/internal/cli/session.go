package cli

import (
	"cmp"
	"os"
	"time"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
)

const expectedGenerationFlag = "expected-generation"

// writes gives a command the flag that every write takes.
func (a *app) writes(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().IntVar(&a.expectedGeneration, expectedGenerationFlag, 0, "refuse unless the session is at generation `N`")
	return cmd
}

// A runFunc is what cobra calls for a command.
type runFunc = func(*cobra.Command, []string) error

// onSession adapts a function that needs the session to cobra.
func (a *app) onSession(run func(s *state.Session, args []string) error) runFunc {
	return func(_ *cobra.Command, args []string) error {
		target, err := a.target()
		if err != nil {
			return err
		}
		a.opened, err = ops.Open(target)
		if err != nil {
			return err
		}
		return run(a.opened, args)
	}
}

// onProject is onSession for a command that concerns all sessions, and so needs no certain one.
func (a *app) onProject(run func(w ops.Workplace, args []string) error) runFunc {
	return func(_ *cobra.Command, args []string) error {
		target, err := a.target()
		if err != nil {
			return err
		}
		workplace, err := ops.OpenWorkplace(target)
		if err != nil {
			return err
		}
		a.opened = workplace.Session
		return run(workplace, args)
	}
}

// target is the session that the flags mean.
func (a *app) target() (ops.Target, error) {
	flags := a.command.Flags()
	address := state.Address{
		WorkDir: ".", ID: cmp.Or(a.taskID, a.session), Root: a.root, Environment: a.environment, ContextKey: a.contextKey,
		Progress: a.progress(), Now: now,
	}
	address.Here, _ = flags.GetBool("here")
	if flags.Changed(expectedGenerationFlag) {
		address.ExpectedGeneration = &a.expectedGeneration
	}
	switch {
	case flags.Changed("session") && a.session == "" || flags.Changed("root") && a.root == "":
		return ops.Target{}, fault.Misuse("--session or --root is empty; is a shell variable unset?")
	case a.legacy() && address.ID == "":
		return ops.Target{}, fault.Misuse("--root needs --task-id, --environment and --context-key")
	case !a.legacy() && a.taskID+a.environment+a.contextKey != "":
		return ops.Target{}, fault.Misuse("--task-id, --environment and --context-key go with --root; otherwise use --session")
	}
	return ops.Target{Address: address, Getenv: os.Getenv}, nil
}

// now is the program's one clock. Tests shift it, by a duration such as -24h, to spare a wait.
func now() time.Time {
	shift, _ := time.ParseDuration(os.Getenv("DEVSTATE_DEBUG_CLOCK"))
	return time.Now().Add(shift)
}

// style makes printed commands reach the same session as this one did.
func (a *app) style(output *os.File) view.Style {
	style := view.Style{Color: !a.wantsJSON() && showsColor(output), Now: now()}
	if a.opened == nil {
		return style
	}
	style.WorkDir = a.opened.WorkDir()
	if a.legacy() {
		style.Flags = []string{"--root", a.opened.Dir(), "--task-id", a.opened.ID(), "--environment", a.environment, "--context-key", a.contextKey}
	} else if a.session != "" {
		style.Flags = []string{"--session", a.session}
	}
	return style
}
