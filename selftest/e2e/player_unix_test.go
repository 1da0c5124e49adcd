//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"example.com/devstate.git/selftest/internal/rig"
)

// A player stands in for a host. It runs an agent's lines, and sends the events that the real host sends
// around them, to the hooks that are installed for those events. The chat is "local".
type player struct {
	*rig.Project
	host, shell string
	// script is what Claude Code has from its env file. Without it, the shell gets no functions.
	script string
	// settings is the text of the host's settings.
	settings string
}

func playing(p *rig.Project, host string) player {
	return player{Project: p, host: host, shell: "bash", settings: p.Read(hookFactsOf[host].file)}
}

// withFunctions starts the chat, as Claude Code does, and keeps what the hook has written for the shell.
func (h player) withFunctions() player {
	h.Helper()
	hookSays(h.With("CLAUDE_ENV_FILE="+h.Outside("env")), "claude", startOf("local", "startup"))
	h.script = h.Read(h.Outside("env"))
	return h
}

// A playedCall is a line that has begun.
type playedCall struct {
	player
	id, line string
}

var playedCalls atomic.Int64

// calls plays a whole call of the shell.
func (h player) calls(line string) rig.Answer {
	h.Helper()
	call := h.begins(line)
	answer := call.runs()
	call.ends(answer)
	return answer
}

func (h player) begins(line string) playedCall {
	h.Helper()
	call := playedCall{h, fmt.Sprint("call-", playedCalls.Add(1)), line}
	name := "PreToolUse"
	if h.host == "gemini" {
		name = "BeforeTool"
	}
	call.send(name, hookEvent{})
	return call
}

func (c playedCall) runs() rig.Answer {
	c.Helper()
	text := "exec 2>&1; " + c.line
	shell := c.Project
	if c.host == "claude" {
		text = "exec 2>&1\n" + c.script + "\n: && eval '" + strings.ReplaceAll(c.line, "'", `'"'"'`) + "' < /dev/null && pwd -P >| /dev/null"
		shell = c.With("CLAUDE_CODE_SESSION_ID=local")
	}
	return shell.Command(c.shell, "-c", text).End()
}

// ends reports the end of a call in the host's own way.
func (c playedCall) ends(a rig.Answer) {
	c.Helper()
	output := jsonText(a.Stdout)
	switch {
	case c.host == "claude" && a.Code == 0:
		c.send("PostToolUse", hookEvent{ToolResponse: raw(`{"stdout":%s,"stderr":"","interrupted":false}`, output)})
	case c.host == "claude":
		c.send("PostToolUseFailure", hookEvent{Error: fmt.Sprintf("Exit code %d\n%s", a.Code, a.Stdout)})
	case c.host == "codex":
		c.endsInTranscript(a)
		c.send("PostToolUse", hookEvent{ToolResponse: raw("%s", output)})
	case c.host == "gemini":
		exit := strings.Replace(fmt.Sprintf("\nExit Code: %d", a.Code), "\nExit Code: 0", "", 1)
		c.send("AfterTool", hookEvent{ToolResponse: raw(`{"llmContent":%s}`, jsonText("Output: "+a.Stdout+exit+"\nProcess Group PGID: 7"))})
	case c.host == "qwen":
		report := fmt.Sprintf("Command: %s\nDirectory: (root)\nOutput: %s\nError: (none)\nExit Code: %d\nSignal: (none)\nProcess Group PGID: (none)", c.line, a.Stdout, a.Code)
		if a.Code == 0 {
			c.send("PostToolUse", hookEvent{ToolResponse: raw(`{"llmContent":%s}`, jsonText(report))})
		} else {
			c.send("PostToolUseFailure", hookEvent{Error: report})
		}
	case a.Code == 0:
		c.send("PostToolUse", hookEvent{ToolResponse: raw("%s", jsonText(a.Stdout+"\n[Process exited with code 0]"))})
	default: // Droid sends nothing before the end of the turn
		c.endsInTranscript(a)
		c.Feed(hookEvent{Name: "Stop", Session: "local"}.String(), "hook", c.host, "--no-gate").Exits(0)
	}
}

func (c playedCall) endsInTranscript(a rig.Answer) {
	c.Helper()
	lines := raw(`{"payload":{"type":"item_completed","item":{"type":"CommandExecution","id":%q,"status":"completed",`+
		`"command":["bash","-lc",%s],"aggregated_output":%s,"exit_code":%d}}}`, c.id, jsonText(c.line), jsonText(a.Stdout), a.Code)
	if c.host == "droid" {
		lines = raw(`{"message":{"content":[{"type":"tool_use","id":%q,"input":{"command":%s}}]}}`+"\n"+
			`{"timestamp":%q,"message":{"content":[{"type":"tool_result","tool_use_id":%[1]q,"content":%[4]s}]}}`,
			c.id, jsonText(c.line), time.Now().Format(time.RFC3339Nano), jsonText(fmt.Sprintf("%s\n[Process exited with code %d]", a.Stdout, a.Code)))
	}
	transcript, err := os.OpenFile(c.Outside("transcript"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	c.Check(err)
	_, err = transcript.Write(append(lines, '\n'))
	c.Check(err)
	c.Check(transcript.Close())
}

// send sends an event about the call, if the host's settings have a hook for it that sees the shell.
func (c playedCall) send(name string, event hookEvent) {
	c.Helper()
	event.Name, event.Session, event.Cwd, event.Transcript = name, "local", c.Dir, c.Outside("transcript")
	event.Tool = map[string]string{"claude": "Bash", "codex": "Bash", "gemini": "run_shell_command", "qwen": "run_shell_command", "droid": "Execute"}[c.host]
	event.ToolInput = raw(`{"command":%s}`, jsonText(c.line))
	if c.host != "gemini" && c.host != "droid" {
		event.ToolUseID = c.id
	}
	seesShell := `"` + name + `": \[[^]]*?(\{\s*"hooks"|"matcher": "[^"]*` + event.Tool + `)`
	if regexp.MustCompile(seesShell).MatchString(c.settings) {
		answer := c.Feed(event.String(), "hook", c.host).Exits(0)
		wantSilence(c, answer.Stdout+answer.Stderr)
	}
}

func jsonText(text string) []byte {
	encoded, _ := json.Marshal(text)
	return encoded
}

func raw(format string, args ...any) json.RawMessage { return fmt.Appendf(nil, format, args...) }
