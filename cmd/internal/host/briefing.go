package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/state"
)

// Sizes, in bytes, of what an agent is told.
const (
	invitationLimit = 700
	reminderLimit   = 512
	pathLimit       = 300
)

// briefing is what an agent reads at the start of a conversation, and after a compaction.
func (c call) briefing(ctx context.Context, s *state.Session) string {
	a, err := s.Assess(ctx)
	if isAbsent(err) {
		return c.invitation(s)
	}
	if err != nil {
		return c.trouble(err) + c.whereToRun()
	}
	closing := c.whereToRun()
	switch c.event.Source {
	case "compact":
		closing += "The context was just compacted: record any material progress not yet saved, with " + c.style.Command("note", "TEXT") + " or the like.\n"
	case "resume":
		for i := range a.Subagents {
			a.Subagents[i].Unconfirmed = true // the host that ran them has most likely exited
		}
	}
	return view.Compact(a, c.style, view.CompactLimit-len(closing)) + closing
}

// invitation names other sessions but shows nothing of them, since they may be another agent's work.
func (c call) invitation(s *state.Session) string {
	const sessionsRead, sessionsNamed = 10, 2
	begin := "devstate keeps your plan and test evidence across compactions. For work of several steps, begin with: " + c.style.Command("init", "--goal", "GOAL") + "\n"
	steps := "Then, for each step: " + strings.Join([]string{
		c.style.Command("add", "ID", "SUMMARY"), c.style.Command("start", "ID"), c.style.Command("verify", "--", "CMD"), c.style.Command("done", "ID"),
	}, "; ") + "\n"
	var pointer string
	if others := slices.DeleteFunc(s.Sessions(sessionsRead), func(l state.Listing) bool { return !l.Unfinished }); len(others) > 0 {
		pointer = fmt.Sprintf("Unfinished sessions: %s. Only if asked to continue one: %s\n",
			view.Recent(others[:min(len(others), sessionsNamed)], time.Now()), c.style.Command("adopt", others[0].ID))
	}
	return linesWithin(invitationLimit-len(pointer), begin, c.whereToRun(), steps) + pointer
}

// reminder goes with every prompt, so it is short.
func (c call) reminder(ctx context.Context, s *state.Session) string {
	a, err := s.Assess(ctx)
	verdict, advice := "", "After a compaction, run: "+c.style.Command("status", "--compact")
	refusal, refused := errors.AsType[*state.Refusal](err)
	switch {
	case isAbsent(err):
		verdict, advice = "not begun", "For work of several steps: "+c.style.Command("init", "--goal", "GOAL")+"\n"+advice
	case refused:
		verdict, advice = string(refusal.Status()), "For the cause and the repair: "+c.style.Command("status")
	case err != nil:
		verdict = string(state.Unknown)
	default:
		verdict = fmt.Sprintf("generation %d, %s", a.Generation, view.Headline(a))
	}
	return linesWithin(reminderLimit, fmt.Sprintf("devstate session %s: %s.\n", c.session, verdict), advice+"\n", c.whereToRun())
}

func (c call) trouble(err error) string {
	const causeLimit = 2000
	text := fmt.Sprintf("devstate session %s cannot be used: %s\n", c.session, view.Clip(err.Error(), causeLimit))
	if refusal, ok := errors.AsType[*state.Refusal](err); ok && refusal.Remedy != nil {
		return linesWithin(causeLimit+invitationLimit, text, "To repair: "+c.style.Command(refusal.Remedy...)+"\n")
	}
	return text
}

func (c call) outOfTime() string {
	session := view.Clip(c.session, 64)
	return fmt.Sprintf("devstate session %s: UNKNOWN, out of time before it could be read. Run: %s\n",
		session, view.Style{Flags: []string{"--session", session}}.Command("status", "--compact"))
}

// whereToRun is empty unless our commands would fail in the agent's shell as they are printed.
func (c call) whereToRun() string {
	var text string
	if c.elsewhere != "" {
		text = "This is about the files in " + view.Clip(c.elsewhere, pathLimit) + ", not the current folder: run devstate there.\n"
	}
	if _, err := exec.LookPath(ProgramOnPath); err != nil {
		if self, err := os.Executable(); err == nil {
			text += "devstate is not on PATH; it is " + view.Clip(self, pathLimit) + "\n"
		}
	}
	return text
}

// linesWithin leaves out the lines that do not fit. It cuts none, since half a command could still be pasted.
func linesWithin(limit int, lines ...string) string {
	var text string
	for _, line := range lines {
		if len(text)+len(line) <= limit {
			text += line
		}
	}
	return text
}
