package host

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/plan"
)

func claude() Host {
	return Host{
		Name: "claude", Title: "Claude Code", WindowsShell: GitBash,
		sessionVariables: []string{"CLAUDE_CODE_SESSION_ID"}, clientName: "claude-code",
		decode: decodeClaude, passSession: passSessionToClaude, Plan: planClaude,
	}
}

func decodeClaude(m message) Event {
	e := m.event()
	e.StartDir = os.Getenv("CLAUDE_PROJECT_DIR")
	e.PID = os.Getenv("CLAUDE_PID")
	switch e.Kind {
	case Start:
		e.FunctionsScript = os.Getenv("CLAUDE_ENV_FILE")
	case Prompt:
		e.LateCall = func(call ShellCall) *ShellCall { return claudeBackgroundCall(m.Prompt, call) }
	case BeforeTool:
		e.LacksSession = m.lacksSession("mcp__devstate__")
		e.Shell = claudeCall(m)
	case FailedTool:
		e.Kind = AfterTool
		e.Shell = claudeShellCall(m)
	case AfterTool:
		e.Shell = claudeShellCall(m)
		e.Said = claudeSaid(m)
		e.Todos = cmp.Or(m.todoList("TodoWrite"), claudeTodoEdit(m))
		e.Fill = func() Fill { return claudeFill(m) }
		if m.Tool == "Agent" || m.Tool == "Task" {
			e.Tasks = append(e.Tasks, m.spawnedTask())
		}
	}
	return e
}

// claudeShellTools is a matcher for the two tools that run a line.
const claudeShellTools = "Bash|PowerShell"

// claudeCall reads the call of either shell. It returns nil for any other tool.
func claudeCall(m message) *ShellCall {
	if m.Tool == "PowerShell" {
		return m.shellCall("PowerShell").in(receipt.WrappedPowerShell)
	}
	return m.shellCall("Bash").in(receipt.Posix)
}

// claudeShellCall reads the event after a call of the shell. It returns nil for any other tool.
func claudeShellCall(m message) *ShellCall {
	// Claude Code keeps this many characters of an output.
	const keptOfPass, keptOfFailure = 30_000, 10_000
	call := claudeCall(m)
	if call == nil {
		return nil
	}
	call.HasMoved = true
	if m.Name == FailedTool {
		text := textOf(m.Error)
		_, output, _ := strings.Cut(text, "\n")
		code := numberIn(`^Exit code (\d+)`, text)
		if code != nil || m.IsInterrupt {
			call.End = &receipt.Report{Output: output, IsCut: len(output) >= keptOfFailure, ExitCode: code, WasStopped: m.IsInterrupt}
		}
		return call
	}
	var response struct {
		Stdout, Stderr, BackgroundTaskID, PersistedOutputPath string
		Interrupted                                           bool
		// Either of these means exit code 1, which Claude Code takes for an answer if the line ends in grep or diff.
		ExitMeaning, ReturnCodeInterpretation string
	}
	if json.Unmarshal(m.ToolResponse, &response) != nil || response.BackgroundTaskID != "" {
		return call
	}
	call.End = &receipt.Report{
		Output: response.Stdout + "\n" + response.Stderr, IsCut: len(response.Stdout) >= keptOfPass || response.PersistedOutputPath != "",
		ExitCode: new(0), WasStopped: response.Interrupted,
	}
	if response.ExitMeaning+response.ReturnCodeInterpretation != "" {
		call.End.ExitCode = new(1)
	}
	readWhole(call.End, response.PersistedOutputPath)
	return call
}

// claudeBackgroundCall reads the notice by which Claude Code tells that a call in the background has ended.
func claudeBackgroundCall(prompt string, call ShellCall) *ShellCall {
	for notice := range strings.SplitSeq(prompt, "</task-notification>") {
		field := func(tag string) string { return insideTag(notice, tag) }
		if !strings.HasPrefix(strings.TrimSpace(notice), "<task-notification>") || field("tool-use-id") != call.ID {
			continue
		}
		call.End = &receipt.Report{IsCut: true, ExitCode: numberIn(`exit code (\d+)\)?$`, field("summary"))}
		call.End.WasStopped = field("status") != "completed" && field("status") != "failed"
		readWhole(call.End, field("output-file"))
		return &call
	}
	return nil
}

// claudeSaid reads the call of a tool that has got an approval or answers from the user.
func claudeSaid(m message) []chat.Message {
	var response struct {
		Plan, FilePath string
		Answers        map[string]string
	}
	if m.Tool != "ExitPlanMode" && m.Tool != "AskUserQuestion" || json.Unmarshal(m.ToolResponse, &response) != nil {
		return nil
	}
	return append(approved(response.Plan, response.FilePath), m.replies(response.Answers)...)
}

// claudeTodoEdit reads the call of a tool that creates or updates one todo. It returns nil for any other call.
func claudeTodoEdit(m message) *plan.TodoChange {
	var input struct {
		TaskID          todoID
		Subject, Status string
	}
	if !m.isAcceptedCall("TaskCreate", &input) && !m.isAcceptedCall("TaskUpdate", &input) {
		return nil
	}
	var created struct{ Task listedTodo }
	_ = json.Unmarshal(m.ToolResponse, &created)
	if id := cmp.Or(input.TaskID, created.Task.ID); id != "" {
		todo := model.Todo{Key: string(id), Text: input.Subject, Progress: progressOf[input.Status]}
		return &plan.TodoChange{Edit: &todo, Remove: isRemoved(input.Status)}
	}
	return nil
}

// claudeFill takes the tokens in use from the transcript, and the limit from the event. Claude Code compacts a
// large context early, so a smaller limit holds until the context has grown past it.
func claudeFill(m message) Fill {
	const usualWindow = 400_000
	var window struct {
		Size uint32 `json:"context_window_size"`
	}
	_ = json.Unmarshal(m.ContextWindow, &window)
	fill := Fill{Used: lastFill[claudeLine](m.Transcript).Used, Limit: int64(window.Size)}
	chosen, _ := strconv.ParseInt(os.Getenv("CLAUDE_CODE_AUTO_COMPACT_WINDOW"), 10, 32)
	if early := cmp.Or(chosen, usualWindow); fill.Used < early {
		fill.Limit = min(fill.Limit, early)
	}
	return fill
}

type claudeLine struct {
	Subtype     string
	IsSidechain bool // the line is a sub-agent's
	Message     struct {
		Usage struct {
			Input        uint32 `json:"input_tokens"`
			CacheWritten uint32 `json:"cache_creation_input_tokens"`
			CacheRead    uint32 `json:"cache_read_input_tokens"`
			Output       uint32 `json:"output_tokens"`
		}
	}
}

func (l claudeLine) fill() (Fill, bool) {
	usage := l.Message.Usage
	used := int64(usage.Input) + int64(usage.CacheWritten) + int64(usage.CacheRead) + int64(usage.Output)
	return Fill{Used: used}, !l.IsSidechain && (used > 0 || l.Subtype == "compact_boundary")
}

func passSessionToClaude(e Event, a Answer) reply {
	return reply{Output: output{Event: BeforeTool, UpdatedInput: e.message.arguments().with(a.Session)}}
}

func planClaude(c Checkout, f Features) Plan {
	const spawnTools = "Agent|Task"
	folder := filepath.Join(c.Project, ".claude")
	user := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), inHome("", ".claude"))
	system := systemFolder("/etc/claude-code", "/Library/Application Support/ClaudeCode", "${ProgramFiles}/ClaudeCode")
	p := Plan{
		Folder: folder, HooksFile: Project.file(folder, "settings.json"), Timeout: 10,
		OwnTools: "TodoWrite|TaskCreate|TaskUpdate|mcp__devstate__.*|" + claudeShellTools + "|" + spawnTools,
		Files: append(System.matching(system, "managed-settings.d/*.json"),
			System.file(system, "managed-settings.json"),
			Project.file(filepath.Join(c.Main, ".claude"), "settings.local.json"),
			Project.file(folder, "settings.local.json"),
			Project.file(folder, "settings.json"),
			User.file(user, "settings.json"),
		),
		Switches: []Switch{
			{Keys: []string{"disableAllHooks"}, Off: "true"},
			{Keys: []string{"allowManagedHooksOnly"}, Off: "true", SystemOnly: true},
			{Keys: []string{"strictPluginOnlyCustomization"}, Off: "true", Listed: "hooks", SystemOnly: true},
		},
		OffVariables: []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"},
		ReadsBOM:     true, ReadsUTF16: true, RunsRepeatsOnce: true,
		Global:     GlobalPlan{HooksFile: User.file(user, "settings.json"), ServerFile: inHome("CLAUDE_CONFIG_DIR", ".claude.json")},
		ServerFile: filepath.Join(c.Project, ".mcp.json"),
		TrustStep:  "start claude in this folder, not below it, and accept its trust dialog",
		TodoStep:   `put "env": {"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"} into .claude/settings.json`,
		ServerStep: "Claude Code asks whether to use it, and before each call unless you allow mcp__devstate",
	}
	p.wantUsualHooks(f, claudeShellTools)
	p.want(f.Auto, FailedTool, claudeShellTools)
	p.want(f.Subagents, AfterTool, spawnTools)
	p.want(f.MCP, BeforeTool, "mcp__devstate__.*")
	return p
}
