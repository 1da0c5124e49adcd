package hook

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
)

// A call is one event from one host.
type call struct {
	host    host.Host
	event   event
	address state.Address

	// These are set once the session has been found.
	session *state.Session
	agent   view.Agent
}

func (c call) tellsStatus() bool {
	// A sub-agent must not take up its parent's next action.
	return (c.event.Name == host.SessionStart || c.event.Name == c.host.ReminderEvent) && c.event.AgentID == ""
}

func (c call) answer(ctx context.Context) (answer, error) {
	if c.address.ID == "" {
		return answer{}, errors.New("the event has no session_id")
	}
	if c.event.Name == c.host.BeforeToolEvent {
		return c.nameSession(), nil
	}
	if err := c.open(); err != nil {
		return answer{}, err
	}
	c.deliverFunctions()
	e := c.event
	err := c.record(ctx)
	c.noteTasks()
	switch {
	case c.tellsStatus() && e.Name == host.SessionStart:
		return tell(e, c.briefing(ctx)), nil
	case c.tellsStatus():
		return tell(e, c.reminder(ctx)), nil
	case e.Name == c.host.StopEvent:
		return c.stop(ctx)
	case e.Name == host.SubagentStart && e.AgentID != "":
		return answer{}, ops.SubagentStarted(c.session, e.AgentID, e.AgentType)
	case e.Name == host.SubagentStop && e.AgentID != "":
		return answer{}, ops.SubagentStopped(c.session, e.AgentID)
	case e.Name == c.host.AfterToolEvent && err == nil:
		return c.warnOfFill(), nil
	}
	return answer{}, err
}

// record keeps what an event says of the work, in a project that has opted in.
func (c call) record(ctx context.Context) error {
	e := c.event
	if e.AgentID != "" || e.SessionID == host.RehearsedSession || !c.session.OptedIn() {
		return nil
	}
	c.noteLineage()
	change, isTodoChange := c.todoChange()
	switch {
	case e.Name == host.SessionStart && e.Source == "compact":
		ops.Compacted(c.session)
	case e.Name == c.host.PromptEvent, e.Name == "UserPromptSubmit":
		return ops.Prompted(ctx, c.session, e.Prompt)
	case e.Name == host.SessionStart && c.host.PromptEvent == "" && e.Source == "startup":
		return ops.Prompted(ctx, c.session, "")
	case e.Name == c.host.AfterToolEvent && isTodoChange:
		return ops.MirrorTodos(ctx, c.session, change)
	}
	return nil
}

func (c call) reminder(ctx context.Context) string {
	status, err := ops.Status(ctx, c.session, false)
	text := c.agent.Reminder(status.Value, err)
	if err == nil {
		return c.agent.WithPointers(text, status.Value.Guidance, true)
	}
	guidance := c.session.Guidance(ctx)
	if fault.IsAbsent(err) && c.session.OptedIn() {
		text = c.agent.ChatReminder(c.session.Chat(ctx))
	}
	return c.agent.WithPointers(text, guidance, false)
}

// open looks where the agent is, and failing that where the host was started.
func (c *call) open() error {
	c.address.Host = c.host.Name
	here, err := ops.Open(ops.Target{Address: c.address})
	if err != nil {
		return err
	}
	c.session = here
	c.agent = view.Agent{
		Style:   view.Style{Flags: c.prepareShell(), WorkDir: here.WorkDir(), Now: c.address.Now()},
		Session: c.address.ID, Program: programOffPath(),
	}
	c.agent.AvoidsAngles = c.host.EscapesAngles && runtime.GOOS != "windows" // its shell is no bash there
	atStart := c.address
	atStart.WorkDir = os.Getenv(c.host.ProjectVariable)
	if atStart.WorkDir == "" || hasBegun(here) || here.OptedIn() {
		return nil
	}
	there, err := ops.Open(ops.Target{Address: atStart})
	if err == nil && (hasBegun(there) || there.OptedIn()) {
		c.session = there
		c.agent.WorkDir = ""
		c.agent.Elsewhere = there.Project()
	}
	return nil
}

func hasBegun(s *state.Session) bool {
	_, err := os.Stat(s.Dir())
	return err == nil
}

// programOffPath returns the path of this binary, unless PATH leads to a devstate.
func programOffPath() string {
	if _, err := exec.LookPath(host.ProgramOnPath); err == nil {
		return ""
	}
	self, _ := os.Executable()
	return self
}

func (c call) briefing(ctx context.Context) string {
	status, err := ops.Status(ctx, c.session, false)
	if err != nil {
		guidance := c.session.Guidance(ctx) // first, since the look at the files may take all the time that there is
		return view.WithGuidance(c.briefingWithoutSession(ctx, err), guidance, c.agent.Style)
	}
	if c.event.Source == "resume" {
		for i := range status.Value.Subagents {
			status.Value.Subagents[i].Unconfirmed = true // the host that ran them has most likely exited
		}
	}
	return c.agent.Briefing(status.Value, c.event.Source == "compact")
}

func (c call) briefingWithoutSession(ctx context.Context, why error) string {
	const sessionsRead = 10
	if !fault.IsAbsent(why) {
		return c.agent.Trouble(fault.Of(why))
	}
	others := ops.OtherSessions(c.session, sessionsRead)
	unfinished := slices.DeleteFunc(others, func(l state.Listing) bool { return !l.Unfinished })
	if chat := c.session.Chat(ctx); chat != nil {
		return c.agent.ChatBriefing(chat, unfinished)
	}
	return c.agent.Invitation(unfinished)
}

func (c call) stop(ctx context.Context) (answer, error) {
	if c.event.StopHookActive || c.event.AgentID != "" {
		return answer{}, nil
	}
	gate, err := ops.Stop(ctx, c.session)
	if gate == nil {
		return answer{}, err
	}
	return block(c.agent.Objection(gate)), nil
}
