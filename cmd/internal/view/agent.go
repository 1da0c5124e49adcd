package view

import (
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/review"
)

// Sizes, in bytes, of what a hook tells an agent.
const (
	invitationLimit = 700
	pathLimit       = 300
)

// An Agent is the reader of a hook's answer.
type Agent struct {
	Style
	Session string
	// Elsewhere is the project's folder, if the agent has left it.
	Elsewhere string
	// Program is the path of devstate, if the agent's PATH does not lead to it.
	Program string
}

// Briefing is what an agent reads at the start of a conversation, and after a compaction.
func (agent Agent) Briefing(a *judge.Assessment, compacted bool) string {
	closing := agent.whereToRun()
	if a.Generation == 0 && agent.IsHandsFree {
		closing += whatIsRecorded + "\n"
	}
	if compacted {
		closing += "The context was just compacted: record any material progress not yet saved, with " + agent.Command("note", "TEXT") + " or the like.\n"
	}
	return Compact(a, agent.Style, CompactLimit-len(closing)) + closing
}

// Invitation is the briefing for an agent without a session. It names other sessions but hides
// their contents, since they may be another agent's work.
func (agent Agent) Invitation(unfinished []review.Listing) string {
	begin := "devstate keeps your plan and test evidence across compactions. For work of several steps, begin with: " + agent.Command("init", "--goal", "GOAL") + "\n"
	steps := "Then, for each step: " + strings.Join([]string{
		agent.Command("add", "ID", "SUMMARY"), agent.Command("start", "ID"), agent.Command("verify", "--", "CMD"), agent.Command("done", "ID"),
	}, "; ") + "\n"
	pointer := agent.pointerTo(unfinished)
	return linesWithin(invitationLimit-len(pointer), begin, agent.whereToRun(), steps) + pointer
}

func (agent Agent) pointerTo(unfinished []review.Listing) string {
	const sessionsNamed = 2
	if len(unfinished) == 0 {
		return ""
	}
	return fmt.Sprintf("Unfinished sessions: %s. Only if asked to continue one: %s\n",
		recentSessions(model.First(unfinished, sessionsNamed), agent.Now), agent.Command("adopt", unfinished[0].ID))
}

// Trouble is the briefing for an agent whose session cannot be read.
func (agent Agent) Trouble(r *fault.Error) string {
	const causeLimit = 2000
	cause := fmt.Sprintf("devstate session %s cannot be used: %s\n", agent.Session, plain.Clip(r.Message, causeLimit))
	var repair string
	if r.Remedy != nil {
		repair = "To repair: " + agent.Command(r.Remedy...) + "\n"
	}
	return linesWithin(causeLimit+invitationLimit, cause, repair) + agent.whereToRun()
}

// FillWarning asks the agent, in at most 400 bytes, to save what a compaction would lose.
func (agent Agent) FillWarning(percent int) string {
	text := fmt.Sprintf("devstate: the context is %d%% full. Save what a summary would lose. ", min(percent, 100))
	text += "The user's words are kept already. For each decision: devstate note --kind decision TEXT; likewise dead-end. Then: devstate update --next TEXT."
	if agent.Flags != nil {
		text += " Give each " + agent.join(agent.Flags...) + "."
	}
	return text + " Then go on.\n"
}

// AskForSession tells the agent to repeat an MCP call with its session id.
func AskForSession(session string) string {
	return fmt.Sprintf("devstate needs this conversation's id. Call again, and from now on, with the argument session: %q", session)
}

// OutOfTime replaces a briefing that took too long.
func OutOfTime(session string) string {
	session = plain.Clip(session, 64)
	return fmt.Sprintf("devstate session %s: UNKNOWN, out of time before it could be read. Run: %s\n",
		session, Style{Flags: []string{"--session", session}}.Command("status", "--compact"))
}

// Objection tells an agent why it should not stop yet.
func (agent Agent) Objection(gate *judge.Gate) string {
	opening := "devstate: a check that counts does not hold. Fix it or run it again, or tell the user what is unverified.\n"
	if slices.ContainsFunc(gate.Checks, func(check judge.Check) bool { return len(check.ItemIDs) > 0 }) {
		opening = "devstate: evidence does not support all that is marked done. Renew it, or tell the user what is unverified.\n"
	}
	if len(gate.Problems) == 1 && gate.Problems[0].Code == fault.NoCheck {
		return "devstate: " + plain.Clip(gate.Problems[0].Summary, plainText) + ". Run the project's tests, or tell the user what is unverified.\n"
	}
	return agent.unmetAfter(opening, gate)
}

// unmetAfter lists what keeps a gate closed, below an opening line.
func (agent Agent) unmetAfter(opening string, gate *judge.Gate) string {
	lines := []string{opening}
	for _, problem := range gate.Problems {
		lines = append(lines, agent.problemLine(problem, plainText)+"\n")
	}
	for _, check := range gate.Checks {
		claimed := plain.Labelled("Done: ", plain.Clip(strings.Join(check.ItemIDs, ", "), 200))
		lines = append(lines, plain.Joined("\n", claimed, agent.unmetCheck(gate, check))+"\n")
	}
	lines = append(lines, plain.Enclosed("", agent.renewAll(gate.Renewal, gate.Checks), "\n"))
	for _, line := range agent.elsewhereLines(gate.Elsewhere, false) {
		lines = append(lines, line+"\n")
	}
	closing := agent.whereToRun()
	if len(strings.Join(lines, ""))+len(closing) > CompactLimit {
		closing += fmt.Sprintf("Unmet checks in all: %d. To list them: %s\n", len(gate.Checks), agent.Command("check"))
	}
	return linesWithin(CompactLimit-len(closing), lines...) + closing
}

// whereToRun names the project's folder and devstate's path, if the printed commands would fail without them.
func (agent Agent) whereToRun() string {
	var p plain.Page
	if agent.Elsewhere != "" {
		p.Line("This is about the files in %s, not the current folder: run devstate there.", plain.Clip(agent.Elsewhere, pathLimit))
	}
	p.Field("devstate is not on PATH; it is ", plain.Clip(agent.Program, pathLimit))
	return p.String()
}

// linesWithin joins the lines that fit into limit bytes. It cuts none, since half a command could still be pasted.
func linesWithin(limit int, lines ...string) string {
	var text string
	for _, line := range lines {
		if len(text)+len(line) <= limit {
			text += line
		}
	}
	return text
}
