// Package host knows the programs that run coding agents, and which session a shell under one of them
// belongs to. Everything in which those programs differ is in the table in this file, and in sources.go.
package host

import (
	"fmt"
	"strings"
	"sync"
)

// A Host is a program that runs a coding agent and calls hooks.
type Host struct {
	Name  string // on our command line, and the host's own program
	Title string

	Sources Sources
	// SettingsFile is the one of those files, in the project's folder of the host, that install edits.
	SettingsFile  string
	HookTimeout   int // in the host's own unit
	ReadsComments bool
	ReadsBOM      bool
	ReadsUTF16    bool
	WindowsShell  Shell
	TrustStep     string // what the user must still do before the host runs a project's hooks
	// TrustsByText means that an edit of a hook undoes the user's trust in it.
	TrustsByText bool
	// DeniesOnFailure means that it takes a hook whose program is missing for a refusal of the prompt.
	DeniesOnFailure bool
	// EscapesAngles means that the model sees a hook's angle brackets as entities.
	EscapesAngles bool

	SessionVariable      string // holds the session id in the agent's shell; empty if nothing does
	OlderSessionVariable string // does so in versions that lack the other
	MarkerVariable       string // gives away a host whose shell may lack an id
	ProjectVariable      string // where the host was started, if its hooks follow the agent's cd

	StopEvent                       string
	BeforeToolEvent, AfterToolEvent string
	ReminderEvent                   string // stands in for the SessionStart that the host omits after a compaction
	ReportsSubagents                bool
	SpawnTools                      string // those whose call ties a sub-agent to its task

	// These serve install --auto.
	Delivery    Delivery
	PromptEvent string // empty if the host may send none
	TodoTools   string // as the host's matcher spells them
	TodoSwitch  string // how the user gets the host to offer that tool
	// TellsFill means that its transcript and events say both how large the context is, and how full.
	TellsFill bool
	// UsualWindow is the part of a larger context that it fills before it compacts, unless WindowVariable or a
	// setting gives another.
	UsualWindow    int64
	WindowVariable string
	// ProcessVariable names the host's process to a hook, which otherwise descends from it.
	ProcessVariable string
	// SharesProcess means that one process serves many conversations, so it ties none to another.
	SharesProcess bool

	// These serve MCP.
	ServerFile       string // relative to the project, with slashes
	ServerStep       string // what is left to the user
	ServerToolPrefix string // of our tools' names in a hook's event
	ClientName       string // the start of what it calls itself to a server
	Naming           Naming
	// SessionKeys are where a call's _meta names the session, the newest spelling first. Dots part the members.
	SessionKeys []string
}

// A Shell runs a host's hooks on Windows. Elsewhere that is always one that speaks POSIX.
type Shell int

// The shells.
const (
	Cmd Shell = iota
	PowerShell
	GitBash
)

// A Naming is how a call of an MCP tool gets its session.
type Naming int

// With all but the first, a hook sees the call. It sets the argument under one of two keys or, where the
// host ignores both, refuses the call and names the id.
const (
	ByMeta Naming = iota
	ByUpdatedInput
	ByToolInput
	ByRefusal
)

// ServerName is what our MCP server is registered as.
const ServerName = "devstate"

// A Delivery is how the shell functions reach a host's shell.
type Delivery int

// The deliveries.
const (
	ByProfile Delivery = iota
	ByEnvFile
	ByConfig
)

// RehearsedSession is the id in doctor's made-up event, for which a hook writes nothing.
const RehearsedSession = "devstate-doctor"

// ExportedSessionVariable is what our hook exports on a host that names the session to hooks only.
const ExportedSessionVariable = "DEVSTATE_HOST_SESSION"

// ProgramOnPath is how hosts and agents call devstate when PATH leads to it.
const ProgramOnPath = "devstate"

// Events that have the same name on every host that sends them.
const (
	SessionStart  = "SessionStart"
	SubagentStart = "SubagentStart"
	SubagentStop  = "SubagentStop"
)

// All lists the supported hosts. Callers must not change the list.
var All = sync.OnceValue(table)

func table() []Host {
	return []Host{
		{
			Name: "codex", Title: "Codex",
			Sources: codexSources(), SettingsFile: "hooks.json", HookTimeout: 10, WindowsShell: PowerShell, TrustsByText: true,
			TrustStep:       "start codex here and accept both dialogs, for the folder and for its hooks; until then it skips them silently",
			SessionVariable: "CODEX_SESSION_ID", OlderSessionVariable: "CODEX_THREAD_ID",
			StopEvent: "Stop", AfterToolEvent: "PostToolUse", ReportsSubagents: true,
			Delivery: ByConfig, PromptEvent: "UserPromptSubmit", TodoTools: "update_plan", TellsFill: true, SharesProcess: true,
			TodoSwitch: "put enabled = true under [tools.update_plan] in .codex/config.toml",
			ServerFile: ".codex/config.toml", ServerStep: "Codex asks before each call that writes, and codex exec refuses those until you approve them in that table",
			ClientName: "codex", SessionKeys: []string{"sessionId", "x-codex-turn-metadata.session_id", "threadId"},
		},
		{
			Name: "claude", Title: "Claude Code",
			Sources: claudeSources(), SettingsFile: "settings.json", HookTimeout: 10, ReadsBOM: true, ReadsUTF16: true, WindowsShell: GitBash,
			TrustStep:       "start claude in this folder, not below it, and accept its trust dialog",
			SessionVariable: "CLAUDE_CODE_SESSION_ID", ProjectVariable: "CLAUDE_PROJECT_DIR", ProcessVariable: "CLAUDE_PID",
			StopEvent: "Stop", BeforeToolEvent: "PreToolUse", AfterToolEvent: "PostToolUse", ReportsSubagents: true, SpawnTools: "Agent|Task",
			Delivery: ByEnvFile, PromptEvent: "UserPromptSubmit", TodoTools: "TodoWrite|TaskCreate|TaskUpdate",
			TellsFill: true, UsualWindow: 400_000, WindowVariable: "CLAUDE_CODE_AUTO_COMPACT_WINDOW",
			TodoSwitch: `put "env": {"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"} into .claude/settings.json`,
			ServerFile: ".mcp.json", ServerStep: "Claude Code asks whether to use it, and before each call unless you allow mcp__devstate",
			ServerToolPrefix: "mcp__devstate__", ClientName: "claude-code", Naming: ByUpdatedInput,
		},
		{
			Name: "gemini", Title: "Gemini CLI",
			Sources: geminiSources(), SettingsFile: "settings.json", HookTimeout: 10_000, ReadsComments: true, WindowsShell: PowerShell,
			DeniesOnFailure: true, EscapesAngles: true,
			TrustStep:      "start gemini in this folder, not below it, and trust the folder; --skip-trust runs no hooks",
			MarkerVariable: "GEMINI_CLI",
			StopEvent:      "AfterAgent", BeforeToolEvent: "BeforeTool", AfterToolEvent: "AfterTool", ReminderEvent: "BeforeAgent",
			PromptEvent: "BeforeAgent", TodoTools: "write_todos", TodoSwitch: "use a Gemini 2 model; there is no switch",
			ServerFile: ".gemini/settings.json", ServerStep: "Gemini CLI starts it in a trusted folder",
			ServerToolPrefix: "mcp_devstate_", ClientName: "gemini-cli", Naming: ByToolInput,
		},
		{
			Name: "qwen", Title: "Qwen Code",
			Sources: qwenSources(), SettingsFile: "settings.json", HookTimeout: 10, ReadsComments: true, ReadsBOM: true, EscapesAngles: true,
			TrustStep:       "start qwen in this folder; if you have turned folder trust on, trust it",
			SessionVariable: "QWEN_CODE_SESSION_ID",
			StopEvent:       "Stop", BeforeToolEvent: "PreToolUse", AfterToolEvent: "PostToolUse", ReportsSubagents: true, SpawnTools: "agent",
			PromptEvent: "UserPromptSubmit", TodoTools: "todo_write", TellsFill: true,
			TodoSwitch: `put "tools": {"todoWrite": {"enabled": true}} into .qwen/settings.json`,
			ServerFile: ".qwen/settings.json", ServerStep: "Qwen Code starts it once you have run: qwen mcp approve devstate",
			ServerToolPrefix: "mcp__devstate__", ClientName: "qwen-cli", Naming: ByRefusal,
		},
		{
			Name: "droid", Title: "Droid",
			Sources: droidSources(), SettingsFile: "hooks.json", HookTimeout: 10, ReadsComments: true,
			TrustStep:       "start droid in this folder",
			SessionVariable: ExportedSessionVariable,
			MarkerVariable:  "FACTORY_DISABLE_SETTINGS_PERSISTENCE", // set by droid exec; Droid has no marker meant as one
			StopEvent:       "Stop", AfterToolEvent: "PostToolUse",
			TodoTools: "TodoWrite", TodoSwitch: "use a model to which it offers TodoWrite; there is no switch",
			ServerFile: ".factory/mcp.json", ServerStep: "Droid starts it in a trusted folder", SessionKeys: []string{"assemblySessionId"},
		},
	}
}

// Process names one of the host's processes by its id.
func (h Host) Process(pid string) string { return h.Name + " " + pid }

// Names lists the hosts as the command line spells them.
func Names() []string {
	var names []string
	for _, h := range All() {
		names = append(names, h.Name)
	}
	return names
}

// Named finds a host.
func Named(name string) (Host, error) {
	for _, h := range All() {
		if h.Name == name {
			return h, nil
		}
	}
	return Host{}, fmt.Errorf("unknown host %q: choose from %s", name, strings.Join(Names(), ", "))
}
