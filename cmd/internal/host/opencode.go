package host

import (
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"example.com/devstate.git/receipt"
)

// OpenCode has plugins, and no hooks. So install writes the usual hooks into a file of our own, and a plugin that runs them.
//
//go:embed opencode.js
var opencodePlugin string

func opencode() Host {
	return Host{
		Name: "opencode", Title: "OpenCode", WindowsShell: Cmd, SharesProcess: true,
		sessionVariables: []string{"DEVSTATE_OPENCODE_SESSION"}, // the plugin sets it
		decode:           decodeOpenCode, Plan: planOpenCode,
	}
}

// An opencodeResult is what a tool has returned.
type opencodeResult struct {
	Output   string
	Metadata struct {
		Exit       *int // nil if the line was stopped
		Truncated  bool
		OutputPath string
		Answers    [][]string // the labels chosen for each question
	}
}

func decodeOpenCode(m message) Event {
	m.Prompt = withoutRunQuotes(m.Prompt)
	e := m.event()
	e.Shell = opencodeShellCall(m)
	var result opencodeResult
	if e.Kind != AfterTool || json.Unmarshal(m.ToolResponse, &result) != nil {
		return e
	}
	e.Todos = m.todoList("todowrite")
	answers := map[string]string{}
	for position, labels := range result.Metadata.Answers {
		answers[strconv.Itoa(position)] = strings.Join(labels, ", ")
	}
	e.Said = m.replies(answers)
	if e.Shell != nil {
		e.Shell.End = result.shellEnd()
	}
	return e
}

// opencodeShellCall reads the call of the tool bash, which has that name whatever the shell is. It returns nil for any other tool.
func opencodeShellCall(m message) *ShellCall {
	if dir := textOf(m.arguments()["workdir"]); filepath.IsAbs(dir) {
		m.Cwd = dir
	} else {
		m.Cwd = filepath.Join(m.Cwd, dir)
	}
	if m.Shell == "" {
		return m.shellCall("bash")
	}
	return m.shellCall("bash").in(receipt.DialectOf(m.Shell))
}

// withoutRunQuotes takes off the quotes that opencode run puts around an argument with a space.
func withoutRunQuotes(prompt string) string {
	if !regexp.MustCompile(`^"(\\"|[^"])*"$`).MatchString(prompt) {
		return prompt
	}
	return strings.ReplaceAll(prompt[1:len(prompt)-1], `\"`, `"`)
}

func (r opencodeResult) shellEnd() *receipt.Report {
	end := &receipt.Report{
		Output: strings.TrimPrefix(r.Output, "(no output)"), IsCut: r.Metadata.Truncated,
		ExitCode: r.Metadata.Exit, WasStopped: r.Metadata.Exit == nil,
	}
	readWhole(end, r.Metadata.OutputPath)
	return end
}

func planOpenCode(c Checkout, f Features) Plan {
	folder := filepath.Join(c.Project, ".opencode")
	user := filepath.Join(inHome("", ".config"), "opencode")
	if config := os.Getenv("XDG_CONFIG_HOME"); config != "" {
		user = filepath.Join(config, "opencode")
	}
	p := Plan{
		Folder: folder, HooksFile: Project.file(folder, "devstate.json"), Timeout: 10, OwnTools: "bash|todowrite|question",
		Plugin:       Plugin{Name: "plugins/devstate.js", Text: opencodePlugin},
		Files:        []File{Project.file(folder, "devstate.json"), User.file(user, "devstate.json")},
		OffVariables: []string{"OPENCODE_PURE"},
		Global:       GlobalPlan{HooksFile: User.file(user, "devstate.json")},
	}
	p.want(true, Start, "")
	p.wantStop(Stop, f)
	p.want(f.Auto, Prompt, "")
	p.want(f.Auto, BeforeTool, "bash")
	p.want(f.Auto, AfterTool, p.OwnTools)
	return p
}
