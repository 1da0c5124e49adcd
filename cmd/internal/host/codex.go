package host

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/chat"
)

func codex() Host {
	return Host{
		Name: "codex", Title: "Codex", WindowsShell: PowerShell, SharesProcess: true,
		sessionVariables: []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"},
		clientName:       "codex", sessionKeys: []string{"sessionId", "x-codex-turn-metadata.session_id", "threadId"},
		decode: decodeCodex, Plan: planCodex,
	}
}

func decodeCodex(m message) Event {
	e := m.event()
	// Codex sends no event after a call that the agent has stopped waiting for.
	e.LateCall = codexEndedCall
	var first codexLine
	switch {
	case e.Kind == Start && m.Source == "fork":
		readFirstLine(m.Transcript, &first)
		e.Predecessor = first.Payload.ForkedFrom
	case e.Kind == SubagentStart:
		readFirstLine(m.Transcript, &first)
		if first.Payload.AgentPath != "" {
			e.Tasks = append(e.Tasks, Task{e.Subagent, path.Base(first.Payload.AgentPath)})
		}
	case e.Kind == Stop:
		e.IsPlanning = string(m.LastMessage) == "null" // the turn has ended in a plan, which no other field tells
	case e.Kind == Prompt:
		if approval := codexApprovedPlan(m); approval != nil {
			e.Said = approval
		}
	case e.Kind == BeforeTool:
		e.Shell = codexCall(m)
	case e.Kind == AfterTool:
		e.Shell = codexShellCall(m)
		e.Said = codexReplies(m)
		e.Todos = m.todoList("update_plan")
		e.Fill = func() Fill { return lastFill[codexLine](m.Transcript) }
	}
	return e
}

// codexApprovedPlan returns the plan if the prompt is one of the two that Codex sends for an approval.
func codexApprovedPlan(m message) []chat.Message {
	if rest, found := strings.CutPrefix(m.Prompt, "Read the approved plan at "); found {
		return approved("", strings.TrimSuffix(rest, " and implement it."))
	}
	if m.Prompt != "Implement the plan." {
		return nil
	}
	for _, text := range slices.Backward(lastLines(m.Transcript)) {
		var line struct {
			Payload struct{ Item struct{ Type, Text string } }
		}
		if bytes.Contains(text, []byte(`"Plan"`)) && json.Unmarshal(text, &line) == nil && line.Payload.Item.Type == "Plan" {
			return approved(line.Payload.Item.Text, "")
		}
	}
	return nil
}

// codexReplies reads the call of the tool that asks the user.
func codexReplies(m message) []chat.Message {
	var response struct {
		Answers map[string]struct{ Answers []string }
	}
	if m.Tool != "request_user_input" || json.Unmarshal([]byte(textOf(m.ToolResponse)), &response) != nil {
		return nil
	}
	answers := map[string]string{}
	for id, chosen := range response.Answers {
		answers[id] = strings.Join(chosen.Answers, ", ")
	}
	return m.replies(answers)
}

// codexCall reads a call of the shell, which only the transcript will name. It returns nil for any other tool.
func codexCall(m message) *ShellCall {
	call := m.shellCall("Bash")
	if call != nil {
		call.IsGuessed = true
	}
	return call
}

// codexShellCall reads the event after a call of the shell. It returns nil for any other tool.
func codexShellCall(m message) *ShellCall {
	call := codexCall(m)
	if call == nil {
		return nil
	}
	if ended := codexEndedCall(*call); ended != nil {
		return ended
	}
	// The event has no exit code, and may have only the last piece of the output.
	call.End = &receipt.Report{Output: textOf(m.ToolResponse), IsCut: true}
	return call
}

// codexPreamble is what Codex puts before a line of PowerShell.
const codexPreamble = "try { [Console]::OutputEncoding=[System.Text.Encoding]::UTF8 } catch {}\n"

// codexEndedCall looks a call up in the transcript. It returns nil if that does not have the call's end.
func codexEndedCall(call ShellCall) *ShellCall {
	const keptBytes = 60_000 // the transcript has little more than this of an output
	for _, text := range slices.Backward(lastLines(call.Transcript)) {
		var line struct {
			Payload struct {
				Type string
				Item struct {
					Type, ID, Status string
					Command          []string
					Output           string `json:"aggregated_output"`
					ExitCode         *int   `json:"exit_code"`
				}
			}
		}
		if !bytes.Contains(text, []byte(call.ID)) || json.Unmarshal(text, &line) != nil {
			continue
		}
		item := line.Payload.Item
		if line.Payload.Type != "item_completed" || item.Type != "CommandExecution" || item.ID != call.ID || item.Command == nil {
			continue
		}
		if item.Status == "completed" || item.Status == "failed" { // and not declined
			call.Line = strings.TrimPrefix(item.Command[len(item.Command)-1], codexPreamble)
			call.Dialect, call.IsGuessed = receipt.DialectOf(item.Command[0]), false
			call.End = &receipt.Report{Output: item.Output, IsCut: len(item.Output) > keptBytes, ExitCode: item.ExitCode}
			call.End.WasStopped = item.ExitCode != nil && *item.ExitCode < 0
		}
		return &call
	}
	return nil
}

type codexLine struct {
	Type    string
	Payload struct {
		ForkedFrom string `json:"forked_from_id"`
		AgentPath  string `json:"agent_path"` // ends in the name of a sub-agent's task
		Info       struct {
			Window uint32 `json:"model_context_window"`
			Last   struct {
				Input  uint32 `json:"input_tokens"`
				Output uint32 `json:"output_tokens"`
				Total  uint32 `json:"total_tokens"`
			} `json:"last_token_usage"`
		}
	}
}

func (l codexLine) fill() (Fill, bool) {
	last := l.Payload.Info.Last
	fill := Fill{Used: max(int64(last.Total), int64(last.Input)+int64(last.Output)), Limit: int64(l.Payload.Info.Window)}
	return fill, fill != Fill{} || l.Type == "compacted"
}

func planCodex(c Checkout, f Features) Plan {
	folder := filepath.Join(c.Project, ".codex")
	user := cmp.Or(os.Getenv("CODEX_HOME"), inHome("", ".codex"))
	system := systemFolder("/etc/codex", "/etc/codex", "${ProgramData}/OpenAI/Codex")
	p := Plan{
		Folder: folder, HooksFile: Project.file(folder, "hooks.json"), Timeout: 10, OwnTools: "update_plan|Bash",
		Files: slices.Concat(
			[]File{System.file(system, "requirements.toml"), System.file(system, "managed_config.toml")},
			codexProjectFiles(c, "hooks.json"), codexProjectFiles(c, "config.toml"),
			[]File{User.file(user, "hooks.json"), User.file(user, "config.toml")},
			[]File{System.file(system, "hooks.json"), System.file(system, "config.toml")},
		),
		Switches: []Switch{
			{Keys: []string{"features.hooks", "features.codex_hooks"}, Off: "false"},
			{Keys: []string{"allow_managed_hooks_only"}, Off: "true", SystemOnly: true},
		},
		SwitchOfHook: codexSwitchOfHook, TrustsByText: true, UsesMainCheckout: c.Main != c.Top,
		Global: GlobalPlan{
			HooksFile: User.file(user, "hooks.json"), ServerFile: filepath.Join(user, "config.toml"),
			TrustStep: "start codex once and accept its dialog about the hooks; until then it skips them silently",
		},
		ServerFile: filepath.Join(folder, "config.toml"),
		TrustStep:  "start codex here and accept both dialogs, for the folder and for its hooks; until then it skips them silently",
		TodoStep:   "put enabled = true under [tools.update_plan] in .codex/config.toml",
		ServerStep: "Codex asks before each call that writes, and codex exec refuses those until you approve them in that table",
	}
	p.wantUsualHooks(f, "Bash")
	return p
}

// codexProjectFiles lists the files of one name up to the repository's top. In a linked worktree, Codex takes
// the hooks from the main checkout's files instead, but only for the folders that the worktree has too.
func codexProjectFiles(c Checkout, name string) (files []File) {
	for _, folder := range c.foldersUp(".codex") {
		own := Project.file(folder, name)
		if c.Main != c.Top {
			own.Unread = "in a linked worktree, Codex takes its hooks from the main checkout, " + c.Main
		}
		files = append(files, own)
		if c.Main != c.Top && exists(folder) {
			files = append(files, File{Folder: c.InMain(folder), Path: c.InMain(own.Path), IsBorrowed: true})
		}
	}
	return files
}

// codexSwitchOfHook returns the key that Codex's /hooks screen writes, which names a hook by its file and position.
func codexSwitchOfHook(file string, event Kind, group, handler string) (key []string, name string) {
	snakeCase := strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(string(event), "_$0"))
	id := strings.Join([]string{file, snakeCase, group, handler}, ":")
	quoted, _ := json.Marshal(id) // a string always encodes
	return []string{"hooks", "state", id, "enabled"}, "hooks.state." + string(quoted) + ".enabled"
}
