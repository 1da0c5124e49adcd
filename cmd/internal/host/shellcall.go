package host

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/chat"
)

// A ShellCall is a line that the agent has given to the host's shell. Its ID pairs the events before and after
// the call. A host without ids has one for all calls of a line.
type ShellCall struct {
	chat.Call
	// IsGuessed means that the agent may have chosen another shell than Dialect says.
	IsGuessed bool
	// HasMoved means that Dir may be the folder in which the line has ended, and not the one in which it began.
	HasMoved bool
	// End is nil before the call, and after a call that was denied or has gone into the background.
	End *receipt.Report
}

// shellCall reads the call of the host's shell tool, which has this name. It returns nil for any other tool.
func (m message) shellCall(tool string) *ShellCall {
	var input struct {
		Command   string
		Directory string // Qwen Code's
		DirPath   string `json:"dir_path"` // Gemini CLI's
	}
	if m.Tool != tool || json.Unmarshal(m.ToolInput, &input) != nil || input.Command == "" {
		return nil
	}
	call := chat.Call{ID: m.ToolUseID, Line: input.Command, Dialect: usualDialect(), Dir: input.Directory + input.DirPath, Transcript: m.Transcript}
	if !filepath.IsAbs(call.Dir) {
		call.Dir = filepath.Join(m.Cwd, call.Dir)
	}
	if call.ID == "" {
		call.ID = idOfLine(call.Line)
	}
	return &ShellCall{Call: call}
}

// in gives a call, which may be nil, another dialect than the system's usual one.
func (call *ShellCall) in(dialect receipt.Dialect) *ShellCall {
	if call != nil {
		call.Dialect = dialect
	}
	return call
}

func idOfLine(line string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(line))) }

// textOf returns a JSON string's text, or "" for any other value.
func textOf(value json.RawMessage) (text string) {
	_ = json.Unmarshal(value, &text)
	return text
}

// groupIn returns what a pattern's first group matches in a text, or "".
func groupIn(pattern, text string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// numberIn is groupIn for a number. It returns nil if there is none.
func numberIn(pattern, text string) *int {
	number, err := strconv.Atoi(groupIn(pattern, text))
	if err != nil {
		return nil
	}
	return &number
}

// readWhole takes the output from the file in which the host has kept all of it, if that can be read.
func readWhole(end *receipt.Report, path string) {
	const maxBytes = 8 << 20
	if tail, isAll := readTail(path, maxBytes); tail != nil {
		end.Output = string(tail)
		end.IsCut = !isAll
	}
}
