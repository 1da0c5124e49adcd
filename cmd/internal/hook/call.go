package hook

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/upkeep"
)

// A call is one event from one host.
type call struct {
	host    host.Host
	event   host.Event
	address state.Address
	options Options

	// open sets these.
	session *state.Session
	agent   view.Agent
	records bool // the project has opted in, and the event is the main agent's in a real chat
}

// answer tends the chat's sessions, records the shell calls that the event tells of, and handles the event.
func (c call) answer(ctx context.Context) (host.Answer, error) {
	if c.address.ID == "" {
		return host.Answer{}, errors.New("the event has no session_id")
	}
	if shell := c.event.Shell; shell != nil && c.event.Kind == host.BeforeTool && !strings.Contains(shell.Line, host.ProgramOnPath) {
		// The agent waits for this before each command, so it opens no session without need.
		if c.isRepeat(ctx) {
			return host.Answer{}, nil
		}
		return host.Answer{}, c.witness(ctx)
	}
	if err := c.open(); err != nil {
		return host.Answer{}, err
	}
	if c.event.Chat == host.RehearsedChat {
		return c.handle(ctx)
	}
	if chat.IsOff(c.session.Project()) || c.isRepeat(ctx) {
		return host.Answer{}, nil
	}
	endsTurn := c.event.Kind == host.Stop && c.event.Subagent == ""
	if endsTurn {
		defer chat.LockStop(ctx, c.address.ID)()
	}
	recordErr := errors.Join(chat.Tend(ctx, c.session, endsTurn), c.witness(ctx))
	a, err := c.handle(ctx)
	if c.event.Kind == host.Prompt || c.event.Kind == host.AfterTool {
		if status := c.catchUp(ctx); status.Text != "" {
			return status, nil // it matters more than an error
		}
	}
	if endsTurn && c.records {
		upkeep.KeepBudgets(ctx, c.session)
	}
	if a == (host.Answer{}) && recordErr != nil {
		return a, recordErr
	}
	return a, err
}

// isRepeat reports whether the user's hook has had this event before the project's, or the other way round. Both
// get a Stop, since only one of them may be the gate. They take turns, and the second finds nothing left to record.
func (c call) isRepeat(ctx context.Context) bool {
	mayBeDoubled := c.options.IsGlobal || slices.Contains(chat.GlobalHosts(), c.host.Name)
	return mayBeDoubled && c.event.Kind != host.Stop && chat.IsRepeat(ctx, c.address.ID, c.event.Digest(), c.options.IsGlobal)
}

// handle notes what any event may tell, and calls the handler for the event's kind.
func (c call) handle(ctx context.Context) (host.Answer, error) {
	staysThere := c.event.Shell == nil || c.event.Shell.HasMoved // any other call's folder is for that call alone
	if c.records && staysThere && chat.MovesTo(c.session) && c.event.Kind == host.AfterTool {
		_ = chat.BeginTurn(ctx, c.session, false) // without it, less is known of what the agent changes there
	}
	if c.event.Kind == host.BeforeTool {
		return c.beforeTool(), nil
	}
	if c.records {
		c.noteLineage()
	}
	for _, task := range c.event.Tasks {
		if task.Subagent != "" && task.Text != "" {
			_ = chat.SubagentHasTask(c.session, task.Subagent, task.Text) // without its task, the sub-agent is still listed
		}
	}
	switch e := c.event; {
	case e.Kind == host.Start:
		a := c.start(ctx)
		if c.records && chat.IsTimeToAskForInstall(c.session, c.host.Name) {
			a.Notice = view.AskForInstall(c.host.Name)
			a.Text += "Tell the user: " + a.Notice + "\n" // some hosts show no notice when they run without a screen
		}
		return a, nil
	case e.Kind == host.Prompt:
		return host.Answer{}, c.prompt(ctx)
	case e.Kind == host.AfterTool:
		return c.afterTool(ctx)
	case e.Kind == host.Stop:
		return c.stop(ctx)
	case e.Kind == host.SubagentStart && e.Subagent != "":
		return host.Answer{}, chat.SubagentStarted(c.session, e.Subagent, e.SubagentType)
	case e.Kind == host.SubagentStop && e.Subagent != "":
		return host.Answer{}, chat.SubagentStopped(c.session, e.Subagent)
	}
	return host.Answer{}, nil
}

// open finds the session where the agent is. If devstate is not in use there, it tries where the host was started.
func (c *call) open() (err error) {
	c.session, err = state.Open(c.address)
	if err != nil {
		return err
	}
	c.agent = view.Agent{
		Style:   view.Style{Flags: c.prepareShell(), Dialect: c.dialect(), WorkDir: c.session.WorkDir(), Now: c.address.Now()},
		Session: c.address.ID,
	}
	c.agent.AvoidsAngles = c.host.EscapesAngles && runtime.GOOS != "windows" // the other spelling needs bash
	if c.event.StartDir != "" && !isInUse(c.session) {
		atStart := c.address
		atStart.WorkDir = c.event.StartDir
		if there, err := state.Open(atStart); err == nil && isInUse(there) {
			c.session = there
			c.agent.WorkDir = ""
			c.agent.Elsewhere = there.Project().Dir()
		}
	}
	c.records = c.event.Subagent == "" && c.event.Chat != host.RehearsedChat && chat.OptedIn(c.session)
	c.agent.IsHandsFree = c.records && !chat.NeedsInstall(c.session.Project(), c.host.Name)
	return nil
}

// isInUse reports whether the project has opted in, or the session has a folder.
func isInUse(s *state.Session) bool {
	_, err := os.Stat(s.Dir())
	return err == nil || chat.OptedIn(s)
}

// programOffPath returns the path of this binary, or "" if PATH leads to a devstate.
func programOffPath() string {
	if _, err := exec.LookPath(host.ProgramOnPath); err == nil {
		return ""
	}
	self, _ := os.Executable()
	return self
}
