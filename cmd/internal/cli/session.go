package cli

import (
	"cmp"
	"os"
	"time"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
)

const expectedGenerationFlag = "expected-generation"

// writes adds --expected-generation, which every write takes.
func (a *app) writes(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().IntVar(&a.expectedGeneration, expectedGenerationFlag, 0, "refuse unless the session is at generation `N`")
	return cmd
}

// A runFunc is a cobra command's RunE.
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

// onStoredSession is onSession for a command that only reads. See ops.ForReading.
func (a *app) onStoredSession(run func(s *state.Session, args []string) error) runFunc {
	return a.onSession(func(s *state.Session, args []string) error { return run(a.stored(s), args) })
}

// stored returns the session that a reader means. If that is not s, printed commands will name it.
func (a *app) stored(s *state.Session) *state.Session {
	meant, index := ops.ForReading(a.command.Context(), s, a.session != "")
	a.index = index
	if meant.ID() != s.ID() {
		a.readsLatestChat = a.session == ""
		a.opened, a.session = meant, meant.ID()
	}
	return meant
}

// onProject is onSession for a command that can work when the caller's session is ambiguous.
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

// target returns the session that the flags select.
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

// now is the program's only clock. Tests shift it with DEVSTATE_DEBUG_CLOCK, such as -24h, to avoid waiting.
func now() time.Time {
	shift, _ := time.ParseDuration(os.Getenv("DEVSTATE_DEBUG_CLOCK"))
	return time.Now().Add(shift)
}

// style returns the style for an output. Commands printed in this style reach the same session as this run.
func (a *app) style(output *os.File) view.Style {
	style := view.Style{Color: !a.wantsJSON() && showsColor(output), Dialect: host.LikelyDialect(), Now: now()}
	if a.opened == nil {
		return style
	}
	style.WorkDir = a.opened.WorkDir()
	if a.opened.Address.Host != "" || a.session != "" {
		style.Dialect = chat.DialectOf(a.opened.Address, style.Dialect)
	}
	isForAgent, _ := a.command.Flags().GetBool("compact")
	style.IsHandsFree = !a.wantsJSON() && (isForAgent || a.opened.Address.Host != "") && chat.IsWitnessed(a.opened)
	if a.legacy() {
		style.Flags = []string{"--root", a.opened.Dir(), "--task-id", a.opened.ID(), "--environment", a.environment, "--context-key", a.contextKey}
	} else if a.session != "" {
		style.Flags = []string{"--session", a.session}
	}
	return style
}
