// Package host knows the programs that run coding agents. Each has a file here that says how to decode its
// events, encode our answers and plan an install. To add a host, write such a file and list the host in All.
package host

import (
	"fmt"
	"strings"
	"sync"
)

const (
	// ProgramOnPath is how hosts and agents call devstate when PATH leads to it.
	ProgramOnPath = "devstate"
	// ServerName is the name under which our MCP server is registered.
	ServerName = "devstate"
)

// A Host is a program that runs a coding agent and calls hooks.
type Host struct {
	Name  string // on our command line; also the name of the host's own program
	Title string

	WindowsShell  Shell
	SharesProcess bool // one process serves many chats, so the process does not tie a chat to the one before
	EscapesAngles bool // the model sees a hook's angle brackets as entities

	sessionVariables []string // hold the chat's id in the agent's shell, the newest spelling first
	markerVariable   string   // gives away a host whose shell may lack the id
	clientName       string   // the start of the name that the host gives to an MCP server
	sessionKeys      []string // name the chat in an MCP call's _meta, the newest first; dots separate the members

	// chatOf, if set, finds the chat of a sub-agent whose shell has an id of its own.
	chatOf func(id string) string

	decode func(message) Event
	// passSession spells the answer that gives a session to a call of our MCP tools. That allows nothing: the user
	// is asked as before. It is nil if the host names the chat in the call.
	passSession func(Event, Answer) reply
	// takesBareText means that a text for the agent goes at the top of a reply.
	takesBareText bool
	// Plan says which files an install edits, and what goes into them.
	Plan func(Checkout, Features) Plan
}

// A Shell runs a host's hooks on Windows. On other systems a POSIX shell does.
type Shell int

// The shells.
const (
	Cmd Shell = iota
	PowerShell
	GitBash
)

// All lists the supported hosts. The list is built on first use, to keep the start fast. Callers must not change it.
var All = sync.OnceValue(func() []Host {
	return []Host{codex(), claude(), gemini(), qwen(), droid(), opencode(), copilot()}
})

// Names lists the hosts as the command line spells them.
func Names() (names []string) {
	for _, h := range All() {
		names = append(names, h.Name)
	}
	return names
}

// Named finds a host by its name on the command line.
func Named(name string) (Host, error) {
	for _, h := range All() {
		if h.Name == name {
			return h, nil
		}
	}
	return Host{}, fmt.Errorf("unknown host %q: choose from %s", name, strings.Join(Names(), ", "))
}
