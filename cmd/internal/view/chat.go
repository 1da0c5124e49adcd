package view

import (
	"fmt"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/review"
)

// fromPrompt marks the goal of a session for which release 2 has kept the first request.
const fromPrompt = " [the user's first request]"

const whatIsRecorded = "devstate records your tests, builds and linters by itself, and tells you after a compaction which results still hold."

// ChatBriefing is the briefing for an agent without a session, in a project that has opted in.
func (agent Agent) ChatBriefing(known *judge.Chat, unfinished []review.Listing) string {
	var p plain.Page
	p.Line("%s None is recorded yet.", whatIsRecorded)
	p.Field("Goal: ", plain.Enclosed("", plain.Clip(known.FirstRequest, 2*plainText), fromPrompt))
	p.WriteString(agent.quotes(known.Words, wordsShare))
	p.Field("", changesLine(known.Changes, plainText))
	for _, run := range model.First(known.Unrecorded, 2) {
		p.Line("%s", agent.problemLine(run, plainText))
	}
	return p.String() + agent.pointerTo(unfinished) + agent.whereToRun()
}

// changesLine says what has happened to the project since the session began. limit bounds each of its lists.
func changesLine(changes *chat.Changes, limit int) string {
	if changes == nil {
		return ""
	}
	commits := "no commit"
	if changes.CommitCount > 0 {
		commits = fmt.Sprintf("%s (%s)", plain.Plural(changes.CommitCount, "commit"), someOf(changes.Commits, changes.CommitCount, "; ", limit))
	}
	if changes.OtherCommits > 0 {
		commits += fmt.Sprintf(" of this chat, and %d pulled or merged", changes.OtherCommits)
	}
	files := ""
	switch uncommitted := changes.UncommittedCount; {
	case uncommitted != nil && *uncommitted > 0:
		files = "not committed: " + someOf(changes.Uncommitted, *uncommitted, ", ", limit)
	case changes.PathCount == nil:
	case *changes.PathCount == 0:
		files = "no file changed"
	case uncommitted != nil:
		files = "all changes are committed"
	default:
		files = fmt.Sprintf("%s changed (%s)", plain.Plural(*changes.PathCount, "file"), someOf(changes.Paths, *changes.PathCount, ", ", limit))
	}
	return "Since the start" + plain.Labelled(", on branch ", plain.Clip(changes.Branch, limit/2)) + ": " + plain.Joined("; ", commits, files)
}

// goal returns the goal, unless that is a request which is quoted among the user's words anyway.
func (v sessionView) goal() string {
	if v.GoalIsPrompt {
		return v.FirstRequest
	}
	return v.Goal
}

// nextMark says what has happened since the next action was set, which may have done or overruled it.
func (v sessionView) nextMark() string {
	since := v.SinceNext
	if since == nil {
		return ""
	}
	var events []string
	if since.Commits > 0 {
		events = append(events, plain.Plural(since.Commits, "commit"))
	}
	if since.Runs > 0 {
		events = append(events, plain.Plural(since.Runs, "run"))
	}
	if v.Words != nil && v.Words.AskedAt.After(since.At) {
		events = append(events, "a new request")
	}
	return plain.Enclosed(" [set "+plain.Ago(since.At, v.At)+"; since then: ", strings.Join(events, ", "), "]")
}

func (v sessionView) goalMark() string {
	if v.GoalIsPrompt {
		return fromPrompt
	}
	return ""
}

// harmlessUnrecorded returns the unrecorded runs that are not listed as problems.
func (v sessionView) harmlessUnrecorded() []fault.Diagnostic {
	return slices.DeleteFunc(slices.Clone(v.Unrecorded), func(run fault.Diagnostic) bool { return run.Severity != fault.SeverityInfo })
}

// AskForInstall tells the person that a host's settings are from release 2.
func AskForInstall(host string) string {
	return "devstate's hooks here are from an older release, and miss some checks. To renew them, run: devstate install " + host + " --auto"
}
