package host

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/chat"
)

func gemini() Host {
	return Host{
		Name: "gemini", Title: "Gemini CLI", WindowsShell: PowerShell, EscapesAngles: true,
		markerVariable: "GEMINI_CLI", clientName: "gemini-cli",
		decode: decodeGemini, passSession: passSessionToGemini, Plan: planGemini,
	}
}

// geminiAfterSummary is the reply that Gemini CLI puts into the model's mouth after each summary.
const geminiAfterSummary = `"text":"Got it. Thanks for the additional context!"`

func decodeGemini(m message) Event {
	e := m.event()
	e.LastCompaction = lastLineWith(m.Transcript, geminiAfterSummary)
	switch m.Name {
	case Start:
		e.DropsAnswer = e.Cleared
	case "BeforeAgent":
		e.Kind = Prompt
	case "BeforeTool":
		e.Kind = BeforeTool
		e.LacksSession = m.lacksSession("mcp_devstate_")
		e.Shell = m.shellCall(geminiShellTool)
	case "AfterTool":
		e.Kind = AfterTool
		e.Said = geminiSaid(m)
		e.Todos = m.todoList("write_todos")
		e.Shell = geminiShellCall(m)
	case "AfterAgent":
		e.Kind = Stop
	}
	return e
}

// geminiSaid reads the call of a tool that has got an approval or answers from the user.
func geminiSaid(m message) []chat.Message {
	var response struct {
		ReturnDisplay string
		Answers       map[string]string
	}
	switch m.Tool {
	case "exit_plan_mode":
		_ = json.Unmarshal(m.ToolResponse, &response)
		if path, isApproved := strings.CutPrefix(response.ReturnDisplay, "Plan approved: "); isApproved {
			return approved("", path)
		}
	case "ask_user":
		_ = json.Unmarshal([]byte(m.report()), &response)
	}
	return m.replies(response.Answers)
}

// geminiShellTool is the name of the shell tool, also in Gemini CLI's fork, Qwen Code.
const geminiShellTool = "run_shell_command"

// geminiShellCall reads the event after a call of the shell. It returns nil for any other tool.
func geminiShellCall(m message) *ShellCall {
	call := m.shellCall(geminiShellTool)
	if call != nil {
		call.End = endOfReport(m.report())
	}
	return call
}

func passSessionToGemini(e Event, a Answer) reply {
	return reply{Output: output{Event: "BeforeTool", ToolInput: e.message.arguments().with(a.Session)}}
}

func planGemini(c Checkout, f Features) Plan {
	system := systemFolder("/etc/gemini-cli", "/Library/Application Support/GeminiCli", "${ProgramData}/gemini-cli")
	p := geminiLayout(filepath.Join(c.Project, ".gemini"), inHome("GEMINI_CLI_HOME", ".gemini"), system, "GEMINI_CLI")
	p.Timeout = 10_000
	p.OwnTools = "write_todos|exit_plan_mode|ask_user|mcp_devstate_.*|" + geminiShellTool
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
	p.wantStop("AfterAgent", f)
	p.want(f.Auto, "BeforeTool", geminiShellTool)
	p.want(true, "AfterTool", "") // the first tool after a compaction brings the status
	p.want(f.MCP, "BeforeTool", "mcp_devstate_.*")
	return p
}

// geminiLayout is the part of a plan that Gemini CLI shares with its fork, Qwen Code.
func geminiLayout(folder, user, system, variablePrefix string) Plan {
	settings := Project.file(folder, "settings.json")
	return Plan{
		Folder: folder, HooksFile: settings, ServerFile: settings.Path, ReadsComments: true, RunsRepeatsOnce: true,
		Global: GlobalPlan{HooksFile: User.file(user, "settings.json"), ServerFile: filepath.Join(user, "settings.json")},
		Files: append([]File{
			System.file(system, "settings.json").movedBy(variablePrefix + "_SYSTEM_SETTINGS_PATH"),
			settings,
			User.file(user, "settings.json"),
			System.file(system, "system-defaults.json").movedBy(variablePrefix + "_SYSTEM_DEFAULTS_PATH"),
		}, User.matching(user, "extensions/*/hooks/hooks.json")...),
	}
}

// endOfReport reads how Gemini CLI and Qwen Code tell the model of a call: "Output: " and the output, and then
// lines such as "Exit Code: 3". It returns nil for a call that was denied or has gone into the background.
func endOfReport(report string) *receipt.Report {
	report = strings.TrimSuffix(strings.TrimPrefix(report, "<untrusted_context>\n"), "\n</untrusted_context>")
	if regexp.MustCompile(`^Command (timed out|was (automatically )?cancelled)`).MatchString(report) {
		return &receipt.Report{Output: report, WasStopped: true}
	}
	endings := regexp.MustCompile(`(\nError: \(none\))?(\nExit Code: \S+)?(\nSignal: .+)?(\nBackground PIDs: .+)?\nProcess Group PGID: \S+`).FindAllStringIndex(report, -1)
	if endings == nil {
		return nil
	}
	at := endings[len(endings)-1]
	body, trailer := report[:at[0]], report[at[0]:at[1]]
	end := &receipt.Report{Output: body, IsCut: true, ExitCode: numberIn(`Exit Code: (\d+)`, trailer)}
	if _, output, found := strings.Cut("\n"+body, "\nOutput: "); found && !strings.HasPrefix(body, "Tool output was too large") {
		end.Output = strings.TrimSuffix(output, "(empty)")
		end.IsCut = false
	}
	end.WasStopped = strings.Contains(trailer, "Signal: ") && !strings.Contains(trailer, "Signal: (none)") && !strings.Contains(trailer, "Signal: 0")
	if !strings.Contains(trailer, "Exit Code: ") && !end.WasStopped && !strings.Contains("\n"+lastLine(body), "\nError: ") {
		end.ExitCode = new(0) // Gemini CLI names only other codes
	}
	return end
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

// report returns what Gemini CLI or Qwen Code has told the model of a tool's call.
func (m message) report() string {
	var response struct{ LLMContent json.RawMessage }
	_ = json.Unmarshal(m.ToolResponse, &response)
	return textOf(response.LLMContent) + textOf(m.Error)
}
