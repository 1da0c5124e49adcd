// Package host knows the programs that run coding agents, and which session a shell under one of them
// belongs to. Everything in which those programs differ is in the table in this file.
package host

import (
	"fmt"
	"strings"
)

// A Host is a program that runs a coding agent and calls hooks.
type Host struct {
	Name  string // on our command line, and the host's own program
	Title string

	SettingsFile   string // relative to the project, with slashes
	HooksKey       string // the member that holds the events; empty if they are at the top level
	OverriddenFile string // other settings, whose "hooks" for an event stop running once SettingsFile has that event
	HookTimeout    int    // in the host's own unit
	ReadsComments  bool
	ReadsBOM       bool
	ReadsUTF16     bool
	UsesPowerShell bool   // to run hooks on Windows
	TrustStep      string // what the user must still do before the host runs a project's hooks

	SessionVariable string // holds the session id in the agent's shell; empty if nothing does
	MarkerVariable  string // gives away a host whose shell may lack an id
	ProjectVariable string // where the host was started, if its hooks follow the agent's cd

	StopEvent        string
	ReminderEvent    string // stands in for the SessionStart that the host omits after a compaction
	ReportsSubagents bool

	// These serve install --auto.
	Delivery    Delivery
	PromptEvent string // empty if the host may send none
	TodoEvent   string
	TodoTools   string // as the host's matcher spells them
	TodoSwitch  string // how the user gets the host to offer that tool
	// ProcessVariable names the host's process to a hook, whose parent it otherwise is.
	ProcessVariable string
	// SharesProcess means that one process serves many conversations, so it ties none to another.
	SharesProcess bool
}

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

// All lists the supported hosts.
func All() []Host {
	return []Host{
		{
			Name: "codex", Title: "Codex",
			SettingsFile: ".codex/hooks.json", HooksKey: "hooks", HookTimeout: 10,
			TrustStep:       "start codex here and accept both dialogs, for the folder and for its hooks; until then it skips them silently",
			SessionVariable: "CODEX_SESSION_ID",
			Delivery:        ByConfig, PromptEvent: "UserPromptSubmit", TodoEvent: "PostToolUse", TodoTools: "update_plan", SharesProcess: true,
			TodoSwitch: "put enabled = true under [tools.update_plan] in .codex/config.toml",
			StopEvent:  "Stop", ReportsSubagents: true,
		},
		{
			Name: "claude", Title: "Claude Code",
			SettingsFile: ".claude/settings.json", HooksKey: "hooks", HookTimeout: 10, ReadsBOM: true, ReadsUTF16: true,
			TrustStep:       "start claude in this folder, not below it, and accept its trust dialog",
			SessionVariable: "CLAUDE_CODE_SESSION_ID", ProjectVariable: "CLAUDE_PROJECT_DIR", ProcessVariable: "CLAUDE_PID",
			Delivery: ByEnvFile, PromptEvent: "UserPromptSubmit", TodoEvent: "PostToolUse", TodoTools: "TodoWrite|TaskCreate|TaskUpdate",
			TodoSwitch: `put "env": {"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"} into .claude/settings.json`,
			StopEvent:  "Stop", ReportsSubagents: true,
		},
		{
			Name: "gemini", Title: "Gemini CLI",
			SettingsFile: ".gemini/settings.json", HooksKey: "hooks", HookTimeout: 10_000, ReadsComments: true, UsesPowerShell: true,
			TrustStep:      "start gemini in this folder, not below it, and trust the folder; --skip-trust runs no hooks",
			MarkerVariable: "GEMINI_CLI",
			PromptEvent:    "BeforeAgent", TodoEvent: "AfterTool", TodoTools: "write_todos", TodoSwitch: "use a Gemini 2 model; there is no switch",
			StopEvent: "AfterAgent", ReminderEvent: "BeforeAgent",
		},
		{
			Name: "qwen", Title: "Qwen Code",
			SettingsFile: ".qwen/settings.json", HooksKey: "hooks", HookTimeout: 10, ReadsComments: true, ReadsBOM: true,
			TrustStep:       "start qwen in this folder; if you have turned folder trust on, trust it",
			SessionVariable: "QWEN_CODE_SESSION_ID",
			PromptEvent:     "UserPromptSubmit", TodoEvent: "PostToolUse", TodoTools: "todo_write",
			TodoSwitch: `put "tools": {"todoWrite": {"enabled": true}} into .qwen/settings.json`,
			StopEvent:  "Stop", ReportsSubagents: true,
		},
		{
			Name: "droid", Title: "Droid",
			SettingsFile: ".factory/hooks.json", OverriddenFile: ".factory/settings.json", HookTimeout: 10, ReadsComments: true,
			TrustStep:       "start droid in this folder",
			SessionVariable: ExportedSessionVariable,
			TodoEvent:       "PostToolUse", TodoTools: "TodoWrite", TodoSwitch: "use a model to which it offers TodoWrite; there is no switch",
			MarkerVariable: "FACTORY_DISABLE_SETTINGS_PERSISTENCE", // set by droid exec; Droid has no marker meant as one
			StopEvent:      "Stop",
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
