package host

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/plan"
)

func droid() Host {
	return Host{
		Name: "droid", Title: "Droid", WindowsShell: Cmd,
		sessionVariables: []string{ExportedSessionVariable}, sessionKeys: []string{"assemblySessionId"},
		markerVariable: "FACTORY_DISABLE_SETTINGS_PERSISTENCE", // droid exec sets it; Droid has no marker meant as one
		decode:         decodeDroid, Plan: planDroid,
	}
}

func decodeDroid(m message) Event {
	e := m.event()
	e.LateCall = droidEndedCall // Droid sends no event after a call that has failed
	e.LastCompaction = lastLineWith(m.Transcript, `"type":"compaction_state"`)
	switch e.Kind {
	case Start:
		e.Predecessor = m.PreviousSession
		e.StandsForPrompt = m.Source == "startup" // droid exec sends no prompt
		e.SessionScript = &m.EnvFile              // the variable of the same name may be an outer host's
	case Stop:
		e.IsPlanning = m.PermissionMode == "spec"
		e.FinalMessage = droidFinalMessage(m.Transcript)
	case BeforeTool:
		e.Shell = m.shellCall("Execute")
	case AfterTool:
		if e.Shell = m.shellCall("Execute"); e.Shell != nil {
			e.Shell.End = droidShellEnd(textOf(m.ToolResponse))
		}
		e.Todos = cmp.Or(m.todoList("TodoWrite"), droidTodoText(m))
	}
	return e
}

// droidFinalMessage returns the text of a transcript's last message, if that is the agent's.
func droidFinalMessage(transcript string) (text string) {
	for _, line := range slices.Backward(lastLines(transcript)) {
		var entry struct {
			Message struct {
				Role    string
				Content []struct{ Text string }
			}
		}
		if json.Unmarshal(line, &entry) != nil || entry.Message.Role == "" || len(entry.Message.Content) == 0 {
			continue
		}
		for _, part := range entry.Message.Content {
			if entry.Message.Role == "assistant" {
				text += part.Text
			}
		}
		break
	}
	return text
}

// droidShellEnd reads what Droid tells the model of a call. It returns nil for a call that was denied or has
// gone into the background.
func droidShellEnd(report string) *receipt.Report {
	end := &receipt.Report{
		Output: report, IsCut: true, ExitCode: numberIn(`\[Process exited with code (\d+)\]\s*$`, report),
		WasStopped: strings.HasPrefix(report, "Command timed out"),
	}
	if end.ExitCode == nil && !end.WasStopped {
		return nil
	}
	if saved := regexp.MustCompile(`\nFull command output saved to: (.+) \(\S+\)\s+\[Process exited with code \d+\]\s*$`).FindStringSubmatch(report); saved != nil {
		readWhole(end, saved[1])
		return end
	}
	end.Output = regexp.MustCompile(`^Error: Command failed .*\n|\s*\[Process exited with code \d+\]\s*$`).ReplaceAllString(report, "")
	end.IsCut = strings.Contains(report, " lines skipped ...]")
	return end
}

// droidEndedCall looks a call up in the transcript. It returns nil if that does not have the call's end.
func droidEndedCall(call ShellCall) *ShellCall {
	lines := map[string]string{} // of the calls that have the wanted line, by Droid's own id
	for _, text := range lastLines(call.Transcript) {
		var entry struct {
			Timestamp time.Time
			Message   struct {
				Content []struct {
					ID      string
					Input   struct{ Command string }
					Answers string `json:"tool_use_id"`
					Content json.RawMessage
				}
			}
		}
		if !bytes.Contains(text, []byte(`"tool_`)) || json.Unmarshal(text, &entry) != nil {
			continue
		}
		for _, part := range entry.Message.Content {
			if idOfLine(part.Input.Command) == call.ID {
				lines[part.ID] = part.Input.Command
			}
			if line, isWanted := lines[part.Answers]; isWanted && entry.Timestamp.After(call.StartedAt) {
				call.Line = line
				call.End = droidShellEnd(textOf(part.Content))
				return &call
			}
		}
	}
	return nil
}

// droidTodoText reads a todo list that is one text, with lines such as "1. [pending] Parse". It returns nil for any other call.
func droidTodoText(m message) *plan.TodoChange {
	var input struct{ Todos string }
	if !m.isAcceptedCall("TodoWrite", &input) {
		return nil
	}
	var list []listedTodo
	for _, match := range regexp.MustCompile(`(?m)^[\s\d.*-]*\[(\w+)\] (.+)`).FindAllStringSubmatch(input.Todos, -1) {
		list = append(list, listedTodo{Status: match[1], Content: match[2]})
	}
	if list == nil {
		return nil
	}
	return wholeList(list)
}

func planDroid(c Checkout, f Features) Plan {
	folder := filepath.Join(c.Project, ".factory")
	system := systemFolder("/etc/factory", "/Library/Application Support/Factory", "${ProgramFiles}/Factory")
	user := inHome("FACTORY_HOME_OVERRIDE", ".factory")
	p := Plan{
		Folder: folder, HooksFile: droidTarget(Project, folder), Timeout: 10, OwnTools: "TodoWrite|Execute", ReadsComments: true,
		Files: slices.Concat(
			[]File{System.file(system, "settings.json")},
			[]File{File{Level: System}.movedBy("FACTORY_ORG_MANAGED_SETTINGS_LOCAL_PATH")},
			[]File{File{Level: System}.movedBy("FACTORY_RUNTIME_SETTINGS_PATH")},
			droidFiles(Project, c.foldersUp(".factory")...),
			droidFiles(User, user),
		),
		Switches: []Switch{
			{Keys: []string{"hooksDisabled", "hooks.hooksDisabled"}, Off: "true"},
			{Keys: []string{"allowManagedHooksOnly"}, Off: "true", SystemOnly: true},
		},
		Global:     GlobalPlan{HooksFile: droidTarget(User, user), ServerFile: filepath.Join(user, "mcp.json")},
		ServerFile: filepath.Join(folder, "mcp.json"),
		TrustStep:  "start droid in this folder",
		TodoStep:   "use a model to which it offers TodoWrite; there is no switch",
		ServerStep: "Droid starts it in a trusted folder",
	}
	p.want(true, Start, "")
	p.wantStop(Stop, f)
	p.want(f.Auto, Prompt, "")
	p.want(f.Auto, BeforeTool, "Execute")
	p.want(true, AfterTool, "") // the first tool after a compaction brings the status
	return p
}

// droidTarget returns the file of a folder that gets our hooks.
func droidTarget(level Level, folder string) File {
	newer, older := droidHooksFiles(level, folder)
	if exists(older.Path) && !older.IsHidden {
		return older // creating the newer file would hide the hooks in this one
	}
	return newer
}

// droidHooksFiles returns a folder's hooks.json, and the older file that Droid reads in its absence.
func droidHooksFiles(level Level, folder string) (newer, older File) {
	newer = File{Level: level, Folder: folder, Path: filepath.Join(folder, "hooks.json"), EventsAtTop: true}
	older = File{Level: level, Folder: folder, Path: filepath.Join(folder, "hooks/hooks.json"), EventsAtTop: true}
	if exists(newer.Path) {
		older.IsHidden = true
		older.Unread = "Droid reads it only where there is no hooks.json"
	}
	return newer, older
}

// droidFiles lists the files of some folders, the strongest first.
func droidFiles(level Level, folders ...string) []File {
	var newerFiles, olderFiles, settings []File
	for _, folder := range folders {
		newer, older := droidHooksFiles(level, folder)
		newerFiles = append(newerFiles, newer)
		olderFiles = append(olderFiles, older)
		settings = append(settings, File{Level: level, Folder: folder, Path: filepath.Join(folder, "settings.json"), YieldsEvents: true})
	}
	return slices.Concat(newerFiles, olderFiles, settings)
}
