package host

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/words"
)

func qwen() Host {
	return Host{
		Name: "qwen", Title: "Qwen Code", WindowsShell: Cmd, EscapesAngles: true,
		sessionVariables: []string{"QWEN_CODE_SESSION_ID"}, clientName: "qwen-cli",
		decode: decodeQwen, passSession: passSessionToQwen, Plan: planQwen,
	}
}

func decodeQwen(m message) Event {
	e := m.event()
	switch e.Kind {
	case BeforeTool:
		e.LacksSession = m.lacksSession("mcp__devstate__")
		e.Shell = m.shellCall(geminiShellTool).in(qwenDialect())
	case FailedTool:
		e.Kind = AfterTool
		e.Shell = geminiShellCall(m).in(qwenDialect())
	case AfterTool:
		e.Shell = geminiShellCall(m).in(qwenDialect())
		e.Said = qwenSaid(m)
		e.Todos = m.todoList("todo_write")
		e.Fill = func() Fill { return lastFill[qwenLine](m.Transcript) }
		if m.Tool == "agent" {
			e.Tasks = append(e.Tasks, qwenTask(m))
		}
	}
	return e
}

// qwenDialect returns the shell that Qwen Code chooses. On Windows that is bash only if Git's bash has started it.
func qwenDialect() receipt.Dialect {
	system, terminal := os.Getenv("MSYSTEM"), os.Getenv("TERM")
	isFromBash := strings.HasPrefix(system, "MINGW") || strings.HasPrefix(system, "MSYS") ||
		strings.Contains(terminal, "msys") || strings.Contains(terminal, "cygwin")
	if runtime.GOOS != "windows" || isFromBash {
		return receipt.Posix
	}
	return cmp.Or(receipt.DialectOf(os.Getenv("ComSpec")), receipt.Cmd)
}

// qwenSaid reads the call of a tool that has got an approval or answers from the user.
func qwenSaid(m message) []chat.Message {
	switch m.Tool {
	case "exit_plan_mode":
		if strings.HasPrefix(m.report(), "User approved") {
			return approved(textOf(m.arguments()["plan"]), "")
		}
	case "ask_user_question":
		if answers, found := strings.CutPrefix(m.report(), "User has provided the following answers:\n\n**"); found {
			return []chat.Message{{Kind: words.Answer, Text: strings.NewReplacer("**: ", " → ", "\n**", "\n").Replace(answers)}}
		}
	}
	return nil
}

// qwenTask reads the call that has started a sub-agent. Qwen Code makes the sub-agent's id of its type and the call's id.
func qwenTask(m message) Task {
	task := m.spawnedTask()
	if task.Subagent == "" && m.ToolCallID != "" {
		task.Subagent = cmp.Or(textOf(m.arguments()["subagent_type"]), "general-purpose") + "-" + m.ToolCallID
	}
	return task
}

type qwenLine struct {
	Subtype           string
	IsSidechain       bool // the line is a sub-agent's
	UsageMetadata     struct{ PromptTokenCount, CandidatesTokenCount uint32 }
	ContextWindowSize uint32
}

func (l qwenLine) fill() (Fill, bool) {
	used := int64(l.UsageMetadata.PromptTokenCount) + int64(l.UsageMetadata.CandidatesTokenCount)
	return Fill{used, int64(l.ContextWindowSize)}, !l.IsSidechain && (used > 0 || l.Subtype == "chat_compression")
}

// passSessionToQwen refuses the call, and tells the agent which id to pass. Qwen Code ignores a hook's edits to a call.
func passSessionToQwen(_ Event, a Answer) reply {
	return reply{Output: output{Event: BeforeTool, Permission: "deny", PermissionReason: a.Text}}
}

func planQwen(c Checkout, f Features) Plan {
	user := cmp.Or(os.Getenv("QWEN_HOME"), inHome("", ".qwen"))
	system := systemFolder("/etc/qwen-code", "/Library/Application Support/QwenCode", "${ProgramData}/qwen-code")
	p := geminiLayout(filepath.Join(c.Project, ".qwen"), user, system, "QWEN_CODE")
	p.Timeout = 10
	p.OwnTools = "todo_write|agent|mcp__devstate__.*|" + geminiShellTool
	p.Switches = []Switch{{Keys: []string{"disableAllHooks"}, Off: "true"}}
	p.OffVariables = []string{"QWEN_CODE_SIMPLE", "QWEN_CODE_SAFE_MODE"}
	p.ReadsBOM = true
	p.TrustStep = "start qwen in this folder; if you have turned folder trust on, trust it"
	p.TodoStep = `put "tools": {"todoWrite": {"enabled": true}} into .qwen/settings.json`
	p.ServerStep = "Qwen Code starts it once you have run: qwen mcp approve devstate"
	p.wantUsualHooks(f, geminiShellTool)
	p.want(f.Auto, FailedTool, geminiShellTool)
	p.want(f.Subagents, AfterTool, "agent")
	p.want(f.MCP, BeforeTool, "mcp__devstate__.*")
	return p
}
