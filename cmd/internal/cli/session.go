package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
)

const expectedGenerationFlag = "expected-generation"

// writes gives a command the flag that every write takes.
func (a *app) writes(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().IntVar(&a.expectedGeneration, expectedGenerationFlag, 0, "refuse unless the session is at generation `N`")
	return cmd
}

// onSession adapts a function that needs the session to cobra.
func (a *app) onSession(run func(s *state.Session, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		s, err := a.open()
		if err != nil {
			return err
		}
		return run(s, args)
	}
}

// open finds the session that the flags and the environment mean.
func (a *app) open() (*state.Session, error) {
	flags := a.command.Flags()
	address := state.Address{WorkDir: ".", Root: a.root, Environment: a.environment, ContextKey: a.contextKey, Progress: a.progress()}
	address.Here, _ = flags.GetBool("here")
	if flags.Changed(expectedGenerationFlag) {
		address.ExpectedGeneration = &a.expectedGeneration
	}
	switch {
	case flags.Changed("session") && a.session == "" || flags.Changed("root") && a.root == "":
		return nil, usageError("--session or --root is empty; is a shell variable unset?")
	case a.legacy() && cmp.Or(a.taskID, a.session) == "":
		return nil, usageError("--root needs --task-id, --environment and --context-key")
	case a.legacy():
		address.ID = cmp.Or(a.taskID, a.session)
	case a.taskID+a.environment+a.contextKey != "":
		return nil, usageError("--task-id, --environment and --context-key go with --root; otherwise use --session")
	default:
		identity, err := host.Identify(a.session, os.Getenv)
		if err != nil {
			return nil, ambiguousSession(err)
		}
		address.ID, address.Host = identity.Session, identity.Host
	}
	var err error
	a.opened, err = state.Open(address)
	return a.opened, err
}

// openProject is open for a command that concerns all sessions, and so needs no certain id.
func (a *app) openProject() (*state.Session, error) {
	if _, err := host.Identify(a.session, os.Getenv); err != nil && !a.legacy() {
		return state.Open(state.Address{WorkDir: ".", ID: noSession})
	}
	return a.open()
}

// noSession is an id with which to reach a project when the session is not known.
const noSession = "no-session-given"

func ambiguousSession(cause error) error {
	message := cause.Error() + "; give --session ID"
	if project, err := state.Open(state.Address{WorkDir: ".", ID: noSession}); err == nil {
		if recent := view.Recent(project.Sessions(5), time.Now()); recent != "" {
			message += ". Recent sessions: " + recent
		}
	}
	return &state.Refusal{Class: state.BadRequest, Code: "SESSION_AMBIGUOUS", Message: message}
}

// otherSessions helps one who asks for a session that is not there.
func (a *app) otherSessions() string {
	if a.opened == nil || a.legacy() {
		return ""
	}
	others := slices.DeleteFunc(a.opened.Sessions(3), func(l state.Listing) bool { return l.Current })
	if len(others) == 0 {
		return ""
	}
	return fmt.Sprintf("\n  Recent sessions: %s. Read one with --session ID, or continue it: %s",
		view.Recent(others, time.Now()), a.style(a.stderr).Command("adopt", "ID"))
}

// style makes printed commands reach the same session as this one did.
func (a *app) style(output *os.File) view.Style {
	style := view.Style{Color: !a.wantsJSON() && showsColor(output)}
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
