package host

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/words"
)

// Copilot CLI has two forms of hooks. Under the usual names of events it reads the usual settings, and sends the
// usual fields.
func copilot() Host {
	return Host{
		Name: "copilot", Title: "Copilot CLI", WindowsShell: PowerShell, takesBareText: true,
		sessionVariables: []string{"COPILOT_AGENT_SESSION_ID"}, chatOf: copilotChatOf,
		decode: decodeCopilot, passSession: passSessionToCopilot, Plan: planCopilot,
	}
}

// copilotShellTool is what hooks are told for both the tools bash and powershell.
const copilotShellTool = "Bash"

func decodeCopilot(m message) Event {
	if m.ParentAgentID != "" { // a sub-agent's events have its own id for the session
		m.SessionID = copilotChatOf(m.ParentAgentID)
	}
	m.Transcript = cmp.Or(m.Transcript, copilotTranscript(m.SessionID)) // only some events name it
	e := m.event()
	e.LastCompaction = lastLineWith(m.Transcript, `"type":"session.compaction_complete"`)
	e.LateCall = m.copilotEndedCall
	switch e.Kind {
	case BeforeTool:
		e.LacksSession = m.lacksSession("devstate-")
		e.Shell = m.shellCall(copilotShellTool)
	case AfterTool:
		e.Said = copilotReply(m)
		if e.Shell = m.shellCall(copilotShellTool); e.Shell != nil {
			e.Shell.End = copilotShellEnd(m.copilotReport())
		}
	case Stop:
		if e.Subagent == "" && awaitTranscript(m.isInTranscript) { // or an earlier message would pass for the last
			e.FinalMessage, e.IsPlanning = copilotLastTurn(m.Transcript)
		}
	}
	return e
}

func copilotHome() string { return cmp.Or(os.Getenv("COPILOT_HOME"), inHome("", ".copilot")) }

func copilotTranscript(chat string) string {
	return filepath.Join(copilotHome(), "session-state", chat, "events.jsonl")
}

// awaitTranscript waits a little for something to be true, since Copilot CLI writes its transcript with a delay.
func awaitTranscript(isTrue func() bool) bool {
	const patience, pause = 700 * time.Millisecond, 15 * time.Millisecond
	for start := time.Now(); !isTrue(); time.Sleep(pause) {
		if time.Since(start) > patience {
			return false
		}
	}
	return true
}

// copilotChatOf returns the chat to which an id belongs. A sub-agent has one id for hooks and another in its shell.
// Neither has a folder, but the chat's transcript has both.
func copilotChatOf(id string) string {
	if exists(filepath.Dir(copilotTranscript(id))) {
		return id
	}
	chats, _ := os.ReadDir(filepath.Join(copilotHome(), "session-state"))
	chats = slices.DeleteFunc(chats, func(chat os.DirEntry) bool {
		info, err := os.Stat(copilotTranscript(chat.Name()))
		if err != nil { // the chat has only just begun
			info, err = chat.Info()
		}
		return err != nil || time.Since(info.ModTime()) > time.Hour
	})
	found := id
	awaitTranscript(func() bool {
		for _, chat := range chats {
			if tail, _ := readTail(copilotTranscript(chat.Name()), transcriptBytes); bytes.Contains(tail, []byte(`Id":"`+id+`"`)) {
				found = chat.Name()
			}
		}
		return found != id || len(chats) == 0
	})
	return found
}

// isInTranscript reports whether the transcript has all that came before the event.
func (m message) isInTranscript() bool {
	var sentAt time.Time
	_ = json.Unmarshal(m.Timestamp, &sentAt)
	for _, text := range slices.Backward(lastLines(m.Transcript)) {
		var line struct{ Timestamp time.Time }
		if json.Unmarshal(text, &line) == nil {
			return !line.Timestamp.Before(sentAt)
		}
	}
	return false
}

// A copilotLine is one line of the transcript.
type copilotLine struct {
	Type      string
	Timestamp time.Time
	AgentID   string // of a sub-agent
	Data      struct {
		Content, AgentMode string // of a message

		ToolCallID string
		Arguments  copilotArguments
		Success    bool
		Result     struct{ Content string }

		Kind struct { // of a notification
			ShellID  string
			ExitCode *int
		}
	}
}

// copilotArguments are those of a tool that starts a line, or that reads or stops the shell in which one runs.
type copilotArguments struct{ Command, ShellID string }

// copilotLines returns those of the transcript's last lines whose type begins in one of some ways.
func copilotLines(transcript string, types ...string) (lines []copilotLine) {
	for _, text := range lastLines(transcript) {
		var line copilotLine
		hasType := func(start string) bool { return bytes.Contains(text, []byte(`"type":"`+start)) }
		if slices.ContainsFunc(types, hasType) && json.Unmarshal(text, &line) == nil {
			lines = append(lines, line)
		}
	}
	return lines
}

// copilotLastTurn returns what the agent has said last, and whether it was asked for a plan.
func copilotLastTurn(transcript string) (finalMessage string, isPlanning bool) {
	for _, line := range copilotLines(transcript, "user.message", "assistant.message") {
		switch {
		case line.AgentID != "":
		case line.Type == "user.message":
			finalMessage, isPlanning = "", line.Data.AgentMode == "plan"
		case line.Type == "assistant.message":
			finalMessage = line.Data.Content
		}
	}
	return finalMessage, isPlanning
}

// copilotReport returns what Copilot CLI tells the model of a tool's call.
func (m message) copilotReport() string {
	var result struct {
		Text string `json:"text_result_for_llm"`
	}
	_ = json.Unmarshal(m.ToolResult, &result)
	return result.Text
}

// copilotReply reads the call of the tool that asks the user.
func copilotReply(m message) []chat.Message {
	answer := groupIn(`(?s)^User (?:responded|selected): (.+)`, m.copilotReport())
	if m.Tool != "AskUserQuestion" || answer == "" {
		return nil
	}
	question := cmp.Or(textOf(m.arguments()["message"]), textOf(m.arguments()["question"]))
	return []chat.Message{{Kind: words.Answer, Text: question + " → " + answer}}
}

// copilotShellEnd reads the report of a call, or of a later look at its shell. That has all the output so far, and a
// last line in angle brackets. It returns nil while the call runs.
func copilotShellEnd(report string) *receipt.Report {
	state := lastLine(report)
	if regexp.MustCompile(`^<.*(started in|is still running)`).MatchString(state) {
		return nil
	}
	end := &receipt.Report{
		Output:     strings.TrimSuffix(report, state),
		ExitCode:   numberIn(`^<.*shellId: .+ completed with exit code (-?\d+)>$`, state),
		WasStopped: regexp.MustCompile(`^<command with id: .+ stopped>$`).MatchString(state),
	}
	if saved := regexp.MustCompile(`^Output too large.*?(?:Saved to: (.+))?\n`).FindStringSubmatch(report); saved != nil {
		end.IsCut = true
		readWhole(end, saved[1])
	}
	return end
}

// copilotEndedCall follows a call that has gone into the background, through the transcript and then the present
// event, which the transcript does not have yet. It returns nil while the call runs.
func (m message) copilotEndedCall(call ShellCall) *ShellCall {
	var (
		argumentsOf = map[string]copilotArguments{} // by the id of a tool's call
		shell       string                          // the id of the shell that runs our line
		notified    *receipt.Report                 // the end without its output
	)
	for _, line := range copilotLines(call.Transcript, "tool.execution_", "system.notification", "session.resume") {
		arguments, report := argumentsOf[line.Data.ToolCallID], withoutGuidance(line.Data.Result.Content)
		switch {
		case line.Type == "tool.execution_start":
			argumentsOf[line.Data.ToolCallID] = line.Data.Arguments
		case line.Timestamp.Before(call.StartedAt):
		case line.Type == "session.resume":
			shell = "" // the ids begin anew
		case line.Type == "system.notification":
			if shell != "" && line.Data.Kind.ShellID == shell {
				notified = &receipt.Report{IsCut: true, ExitCode: line.Data.Kind.ExitCode}
			}
		case idOfLine(arguments.Command) == call.ID:
			if !line.Data.Success {
				return &call // it was denied
			}
			call.Line, call.End, shell = arguments.Command, copilotShellEnd(report), copilotShellOf(report)
		case shell == "" || !line.Data.Success:
		case arguments.Command != "" && copilotShellOf(report) == shell:
			shell = "" // another line has taken the id over
		case arguments == copilotArguments{ShellID: shell}:
			call.End = copilotShellEnd(report)
		}
		if call.End != nil {
			return &call
		}
	}
	var present copilotArguments
	if m.Name == AfterTool && shell != "" && json.Unmarshal(m.ToolInput, &present) == nil && present == (copilotArguments{ShellID: shell}) {
		call.End = copilotShellEnd(m.copilotReport())
	}
	if call.End = cmp.Or(call.End, notified); call.End == nil {
		return nil
	}
	return &call
}

// withoutGuidance returns a report without what hooks have added to it.
func withoutGuidance(report string) string {
	const heading = `" succeeded. Additional guidance from postToolUse hooks:`
	before, _, found := strings.Cut(report, heading)
	if at := strings.LastIndex(before, "\n\nTool "); found && at >= 0 {
		return before[:at]
	}
	return report
}

// copilotShellOf returns the id of the shell that a report speaks of, or "".
func copilotShellOf(report string) string { return groupIn(`shellId: ([^\s>]+)`, lastLine(report)) }

func passSessionToCopilot(e Event, a Answer) reply {
	return reply{ModifiedArgs: e.message.arguments().with(a.Session)}
}

func planCopilot(c Checkout, f Features) Plan {
	folder := filepath.Join(c.Top, ".github", "hooks")
	settings := filepath.Join(c.Top, ".github", "copilot")
	user := copilotHome()
	p := Plan{
		Folder: folder, HooksFile: Project.file(folder, "devstate.json"), Timeout: 10, OwnTools: copilotShellTool + "|devstate-.*",
		Files: []File{
			Project.file(settings, "settings.local.json"), Project.file(settings, "settings.json"), User.file(user, "settings.json"),
			Project.file(folder, "devstate.json"), User.file(user, "hooks/devstate.json"),
		},
		Switches:      []Switch{{Keys: []string{"disableAllHooks"}, Off: "true"}},
		ReadsComments: true, BlockingEvent: BeforeTool,
		Global:     GlobalPlan{HooksFile: User.file(user, "hooks/devstate.json"), ServerFile: filepath.Join(user, "mcp-config.json")},
		ServerFile: filepath.Join(c.Top, ".github", "mcp.json"),
		TrustStep:  "start copilot here and trust the folder; until then it skips the hooks silently",
		ServerStep: "Copilot CLI starts it in a trusted folder",
	}
	p.want(true, Start, "")
	p.want(true, Prompt, "")
	p.want(true, AfterTool, "") // the first prompt or tool after a compaction brings the status
	p.wantStop(Stop, f)
	p.want(f.Auto, BeforeTool, copilotShellTool)
	p.want(f.MCP, BeforeTool, "devstate-.*")
	return p
}
