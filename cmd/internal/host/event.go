package host

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/plan"
)

// A Kind says what has happened. A host may send other kinds than those below.
type Kind string

// The kinds of event, spelled as most hosts spell them.
const (
	Start      Kind = "SessionStart"
	Prompt     Kind = "UserPromptSubmit"
	BeforeTool Kind = "PreToolUse"
	AfterTool  Kind = "PostToolUse"
	// FailedTool is sent in place of AfterTool by some hosts. It is decoded as AfterTool.
	FailedTool    Kind = "PostToolUseFailure"
	Stop          Kind = "Stop"
	SubagentStart Kind = "SubagentStart"
	SubagentStop  Kind = "SubagentStop"
)

// An Event is one call of our hook, in the same form for every host.
type Event struct {
	Kind     Kind
	Chat     string // the host's id of the conversation
	Dir      string // where the agent is
	StartDir string // where the host was started, if Dir follows the agent's cd
	PID      string // the host's process, if the host names it

	Subagent, SubagentType string // set if the event is a sub-agent's
	Tasks                  []Task

	// LastCompaction returns a text that stands for the chat's latest compaction, or "" if it finds none. It is nil
	// if the host sends a Start after each compaction.
	LastCompaction func() string

	// For Start:
	DropsAnswer                 bool // the model will not see the answer
	Compacted, Resumed, Cleared bool
	Predecessor                 string // the chat that this one was forked from
	StandsForPrompt             bool   // the host may send no Prompt, so the work begins now
	FunctionsScript             string // a script that the agent's shell sources, and that should define the functions
	// SessionScript is such a script that must export the chat's id. It is nil if the host names the chat to the shell.
	SessionScript *string

	// For Prompt and AfterTool:
	Said []chat.Message // what the host has delivered from the user

	// For BeforeTool:
	LacksSession bool // the agent calls one of our MCP tools, and names no session

	// For BeforeTool and AfterTool:
	Shell *ShellCall // nil unless the tool is the shell

	// For AfterTool:
	Todos *plan.TodoChange // nil unless the call has changed the todo list
	Fill  func() Fill      // reads the transcript; nil if the host does not tell how full its context is

	// For Stop:
	AlreadyBlocked bool // a hook has kept the agent from stopping in this turn
	IsPlanning     bool // the agent is in plan mode, where it may change nothing
	FinalMessage   string

	// LateCall returns a call that has ended without an AfterTool, or nil. It takes the call as it was
	// remembered at BeforeTool. It is nil itself if the event can tell of no such call.
	LateCall func(call ShellCall) *ShellCall

	message message
}

// A Task is what a sub-agent was asked to do. Hosts tell it apart from the sub-agent's start, earlier or later.
type Task struct{ Subagent, Text string }

// A Fill is how many tokens a context holds, and how many fit. A figure that is not known is zero.
type Fill struct{ Used, Limit int64 }

// An Answer is what a hook says to an event. The zero value says nothing.
type Answer struct {
	Text    string // for the agent; in answer to Stop, it also keeps the agent from stopping
	Notice  string // for the person; the agent does not see it
	Session string // for a call that lacks one; Text then asks the agent to pass it
}

// Digest is the same for each hook that gets this event.
func (e Event) Digest() string {
	m := e.message
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{string(m.Name), m.Source, m.AgentID, m.Prompt, m.Tool, m.ToolUseID, string(m.ToolInput)}))
	return hex.EncodeToString(sum[:8])
}
