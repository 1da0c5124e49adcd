package host

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"

	"example.com/devstate.git/receipt"
)

// A ShellCall is a line that the agent has given to the host's shell.
type ShellCall struct {
	// ID pairs the events before and after the call. A host without ids has one for all calls of a line.
	ID   string
	Line string
	// Dialect is the language of the line. IsGuessed means that the agent may have chosen another shell.
	Dialect   receipt.Dialect
	IsGuessed bool
	// Dir is the folder in which the line begins. With HasMoved it may be the one in which the line has ended.
	Dir      string
	HasMoved bool
	// Transcript is the file in which the host keeps its calls.
	Transcript string
	// End is nil before the call, and after a call that was denied or has gone into the background.
	End *ShellEnd
}

// A ShellEnd is how a call has ended.
type ShellEnd struct {
	// Output has both streams. IsCut means that the host has left out some of it.
	Output string
	IsCut  bool
	// ExitCode is nil if the host does not tell it.
	ExitCode *int
	// WasStopped means that a timeout or the user has ended the call.
	WasStopped bool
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
	call := &ShellCall{ID: m.ToolUseID, Line: input.Command, Dialect: usualDialect(), Dir: input.Directory + input.DirPath, Transcript: m.Transcript}
	if !filepath.IsAbs(call.Dir) {
		call.Dir = filepath.Join(m.Cwd, call.Dir)
	}
	if call.ID == "" {
		call.ID = idOfLine(call.Line)
	}
	return call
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

// numberIn returns the number that a pattern's first group matches in a text, or nil.
func numberIn(pattern, text string) *int {
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	number, err := strconv.Atoi(match[1])
	if err != nil {
		return nil
	}
	return &number
}

// readWhole takes the output from the file in which the host has kept all of it, if that can be read.
func (end *ShellEnd) readWhole(path string) {
	const maxBytes = 8 << 20
	if tail, isAll := readTail(path, maxBytes); tail != nil {
		end.Output = string(tail)
		end.IsCut = !isAll
	}
}
