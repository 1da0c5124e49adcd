package hook

import (
	"context"
	"errors"
	"slices"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/plan"
	"example.com/devstate.git/state/review"
)

// wantsStatus reports whether the event asks for the status. A sub-agent gets none, so that it does not take up
// its parent's next action.
func wantsStatus(e host.Event) bool { return e.Kind == host.Start && e.Subagent == "" }

// start tells the agent the status.
func (c call) start(ctx context.Context) host.Answer {
	c.deliverFunctions()
	if !wantsStatus(c.event) {
		return host.Answer{}
	}
	if c.records && c.event.StandsForPrompt {
		_ = chat.BeginTurn(ctx, c.session, true) // the status matters more than this error
	}
	if c.event.LastCompaction != nil && !c.event.DropsAnswer && c.event.Chat != host.RehearsedChat {
		// Note that the agent has had its status, so that catchUp does not repeat it. Note that for "" too, which
		// LastCompaction returns once the transcript has grown past the compaction.
		chat.IsFirstBriefing(c.session, c.event.LastCompaction())
		chat.IsFirstBriefing(c.session, "")
	}
	return c.briefing(ctx, c.event.Compacted)
}

// catchUp tells the status to an agent that has not had it in its present context, because its host sends no Start
// after a compaction, or has dropped the answer. Out of time, it leaves that to the next event.
func (c call) catchUp(ctx context.Context) host.Answer {
	if c.event.LastCompaction == nil || c.event.Subagent != "" || ctx.Err() != nil {
		return host.Answer{}
	}
	compaction := c.event.LastCompaction()
	if compaction == "" && c.event.Kind != host.Prompt || !chat.IsFirstBriefing(c.session, compaction) {
		return host.Answer{}
	}
	return c.briefing(ctx, compaction != "")
}

// briefing is the status, or what stands in for it.
func (c call) briefing(ctx context.Context, isCompacted bool) host.Answer {
	c.agent.Program = programOffPath()
	if c.records && isCompacted {
		chat.Compacted(c.session)
	}
	status, err := judge.Status(ctx, c.session, false)
	if err != nil {
		guidance := judge.ReadGuidance(ctx, c.session) // read first, since the look at the files may use up the time
		return host.Answer{Text: view.WithGuidance(c.briefingWithoutSession(ctx, err), guidance, c.agent.Style)}
	}
	if c.event.Resumed {
		for i := range status.Subagents {
			status.Subagents[i].Unconfirmed = true // the host that ran them has most likely exited
		}
	}
	return host.Answer{Text: c.agent.Briefing(status, isCompacted)}
}

// briefingWithoutSession says how to repair a damaged session, or how to begin or adopt one.
func (c call) briefingWithoutSession(ctx context.Context, why error) string {
	const sessionsRead = 10
	if !fault.IsAbsent(why) {
		return c.agent.Trouble(fault.Of(why))
	}
	others := ops.OtherSessions(c.session, sessionsRead)
	unfinished := slices.DeleteFunc(others, func(l review.Listing) bool { return !l.Unfinished })
	if known := judge.ReadChat(ctx, c.session); known != nil {
		return c.agent.ChatBriefing(known, unfinished)
	}
	return c.agent.Invitation(unfinished)
}

// prompt records the user's request.
func (c call) prompt(ctx context.Context) error {
	if !c.records {
		return nil
	}
	chat.NoteCommit(ctx, c.session)
	return errors.Join(c.hear(ctx), chat.BeginTurn(ctx, c.session, true))
}

// hear keeps what the event has of the user's words.
func (c call) hear(ctx context.Context) (err error) {
	for _, message := range c.event.Said {
		err = errors.Join(err, chat.Hear(ctx, c.session, c.address.ID != c.event.Chat, message))
	}
	return err
}

// beforeTool gives a call of one of our MCP tools its session, since the id that the server has inherited
// is wrong after a /clear.
func (c call) beforeTool() host.Answer {
	if !c.event.LacksSession {
		return host.Answer{}
	}
	return host.Answer{Session: c.address.ID, Text: view.AskForSession(c.address.ID)}
}

// afterTool keeps the user's answers and approved plans, and mirrors the todo list. Once the context is nearly full,
// it asks the agent to save what a summary would lose.
func (c call) afterTool(ctx context.Context) (host.Answer, error) {
	if !c.records {
		return host.Answer{}, nil
	}
	err := c.hear(ctx)
	if c.event.Todos != nil {
		err = errors.Join(err, plan.MirrorTodos(ctx, chat.TodoKeeper(c.session), *c.event.Todos))
	}
	if err != nil || c.event.Fill == nil {
		return host.Answer{}, err
	}
	fill := c.event.Fill()
	if !chat.IsTimeToWarn(c.session, fill.Used, fill.Limit) {
		return host.Answer{}, nil
	}
	return host.Answer{Text: c.agent.FillWarning(int(100 * fill.Used / fill.Limit))}, nil
}
