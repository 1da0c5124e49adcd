package host

import (
	"path/filepath"
	"strings"
)

func gemini() Host {
	return Host{
		Name: "gemini", Title: "Gemini CLI", WindowsShell: PowerShell, NeedsProfile: true, EscapesAngles: true,
		markerVariable: "GEMINI_CLI", clientName: "gemini-cli",
		decode: decodeGemini, encode: encodeGemini, Plan: planGemini,
	}
}

func decodeGemini(m message) Event {
	m.Prompt = withoutHookContext(m.Prompt)
	e := m.event()
	switch m.Name {
	case "BeforeAgent":
		e.Kind = Prompt
		e.WantsReminder = true
	case "BeforeTool":
		e.Kind = BeforeTool
		e.LacksSession = m.lacksSession("mcp_devstate_")
	case "AfterTool":
		e.Kind = AfterTool
		e.Todos = m.todoList("write_todos")
	case "AfterAgent":
		e.Kind = Stop
	}
	return e
}

// withoutHookContext strips the hooks' own answers, which Gemini CLI puts in front of the user's prompt.
func withoutHookContext(prompt string) string {
	for strings.HasPrefix(strings.TrimSpace(prompt), "<hook_context>") {
		_, prompt, _ = strings.Cut(prompt, "</hook_context>")
	}
	return prompt
}

// encodeGemini adds the session to an MCP call's arguments. That allows nothing: the user is asked as before.
func encodeGemini(e Event, a Answer) reply {
	if a.Session == "" {
		return encodeText(e, a)
	}
	return reply{Output: output{Event: "BeforeTool", ToolInput: e.message.arguments().with(a.Session)}}
}

func planGemini(c Checkout, f Features) Plan {
	system := systemFolder("/etc/gemini-cli", "/Library/Application Support/GeminiCli", "${ProgramData}/gemini-cli")
	p := geminiLayout(filepath.Join(c.Project, ".gemini"), inHome("GEMINI_CLI_HOME", ".gemini"), system, "GEMINI_CLI")
	p.Timeout = 10_000
	p.ToolMatchers = []string{"write_todos"}
	p.Switches = []Switch{
		{Keys: []string{"hooksConfig.enabled"}, Off: "false"},
		{Keys: []string{"hooksConfig.disabled"}, ListsCommands: true},
	}
	p.BlockingEvent = "BeforeAgent"
	p.TrustStep = "start gemini in this folder, not below it, and trust the folder; --skip-trust runs no hooks"
	p.TodoStep = "use a Gemini 2 model; there is no switch"
	p.ServerStep = "Gemini CLI starts it in a trusted folder"
	p.want(true, Start, "")
	p.want(true, "BeforeAgent", "")
	p.want(f.Gate, "AfterAgent", "")
	p.want(f.Auto, "AfterTool", "write_todos")
	p.want(f.MCP, "BeforeTool", "mcp_devstate_.*")
	return p
}

// geminiLayout is the part of a plan that Gemini CLI shares with its fork, Qwen Code.
func geminiLayout(folder, user, system, variablePrefix string) Plan {
	settings := Project.file(folder, "settings.json")
	return Plan{
		Folder: folder, HooksFile: settings, ServerFile: settings.Path, ReadsComments: true, RunsRepeatsOnce: true,
		Files: append([]File{
			System.file(system, "settings.json").movedBy(variablePrefix + "_SYSTEM_SETTINGS_PATH"),
			settings,
			User.file(user, "settings.json"),
			System.file(system, "system-defaults.json").movedBy(variablePrefix + "_SYSTEM_DEFAULTS_PATH"),
		}, User.matching(user, "extensions/*/hooks/hooks.json")...),
	}
}
