package host

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Features are what a user opts into with install's flags.
type Features struct{ Gate, Subagents, Auto, MCP bool }

// A Plan says where an install writes and what, and which other settings bear on it. All its paths are complete.
// docs/reference/hosts.md says where each host's facts come from.
type Plan struct {
	Folder    string // the host's folder in the project
	HooksFile File   // the file that gets our hooks
	Hooks     []Hook // in the order in which they are added
	Timeout   int    // of a hook, in the host's own unit
	// OwnTools are all the tools to which an install, of any release, has limited a hook. They are separated by |, as in a matcher.
	OwnTools string

	Files        []File // all that the host reads hooks and switches from, the strongest first; they need not exist
	Switches     []Switch
	OffVariables []string // each turns the project's hooks off
	// SwitchOfHook, if set, returns the key in the user's settings that turns one hook off, and the key's name for people.
	SwitchOfHook func(file string, event Kind, group, handler string) (key []string, name string)

	ReadsComments, ReadsBOM, ReadsUTF16 bool

	RunsRepeatsOnce  bool // the very same command in two files runs once
	TrustsByText     bool // an edit of a hook undoes the user's trust in it
	UsesMainCheckout bool // the project is a linked worktree, and the host takes the main checkout's hooks instead
	ReportsSubagents bool
	BlockingEvent    Kind // the host refuses the prompt or the tool if a hook of this event fails

	Plugin     Plugin // runs the hooks, if the host does not
	ServerFile string // gets our MCP server; without one, install cannot register it

	// Global is what differs in an install for every project.
	Global GlobalPlan

	TrustStep, TodoStep, ServerStep string // what is left to the user, for the hooks, the todo tool and the MCP server
}

// A Plugin is a whole file that an install writes. Its Name is a path in the host's folder.
type Plugin struct{ Name, Text string }

// PluginMark begins the text of each release's plugin.
const PluginMark = "// Written by devstate install"

// A GlobalPlan has the user's own files, and the step that is left to them. Most hosts trust those files without asking.
type GlobalPlan struct {
	HooksFile  File
	ServerFile string
	TrustStep  string
}

// ForUser turns a project's plan into the one for every project.
func (p Plan) ForUser() Plan {
	p.HooksFile, p.ServerFile, p.TrustStep = p.Global.HooksFile, p.Global.ServerFile, p.Global.TrustStep
	p.Folder = p.HooksFile.Folder
	p.Files = slices.DeleteFunc(slices.Clone(p.Files), func(f File) bool { return f.Level == Project })
	p.UsesMainCheckout = false
	return p
}

// A Hook is an event for which the host must call us. A matcher limits it to some tools.
type Hook struct {
	Event   Kind
	Matcher string
	// IsLenient marks a Stop hook that only records, and does not hold the agent to the gate.
	IsLenient bool
}

// LenientFlag ends the line of such a hook. A Stop hook without it is the gate, as it has been since release 1.
const LenientFlag = "no-gate"

// GlobalFlag is on the line of each hook in the user's settings.
const GlobalFlag = "global"

// want adds a hook to the plan. If the event has one already, that gets the matcher's tools too.
func (p *Plan) want(isWanted bool, event Kind, matcher string) {
	at := slices.IndexFunc(p.Hooks, func(hook Hook) bool { return hook.Event == event })
	switch {
	case isWanted && at < 0:
		p.Hooks = append(p.Hooks, Hook{Event: event, Matcher: matcher})
	case isWanted:
		p.Hooks[at].Matcher = JoinMatchers(p.Hooks[at].Matcher, matcher)
	}
}

// wantStop adds the hook at the end of a turn. Automatic recording needs it too, for the calls that no other event reports.
func (p *Plan) wantStop(event Kind, f Features) {
	if f.Gate || f.Auto {
		p.Hooks = append(p.Hooks, Hook{Event: event, IsLenient: !f.Gate})
	}
}

// JoinMatchers returns a matcher for the tools of both. An empty matcher is for all tools.
func JoinMatchers(a, b string) string {
	if a == "" || b == "" {
		return ""
	}
	tools := strings.Split(a, "|")
	for tool := range strings.SplitSeq(b, "|") {
		if !slices.Contains(tools, tool) {
			tools = append(tools, tool)
		}
	}
	return strings.Join(tools, "|")
}

// wantUsualHooks adds the hooks of a host that sends every kind of event under its usual name.
func (p *Plan) wantUsualHooks(f Features, shellTool string) {
	p.ReportsSubagents = true
	p.want(true, Start, "")
	p.wantStop(Stop, f)
	p.want(f.Subagents, SubagentStart, "")
	p.want(f.Subagents, SubagentStop, "")
	p.want(f.Auto, Prompt, "")
	p.want(f.Auto, BeforeTool, shellTool)
	p.want(f.Auto, AfterTool, "") // after every tool, to see the context fill
}

// A Switch is a setting that turns hooks off. The first file that has one of its keys decides.
type Switch struct {
	Keys          []string // its spellings, with dots between the members
	Off           string   // the JSON value that turns hooks off
	Listed        string   // an entry that does the same, if the value is a list
	SystemOnly    bool     // only the administrator can set it
	ListsCommands bool     // it is a list of the hooks that are off, and the lists of all files count
}

// A File may hold hooks, switches or both. Its extension says whether it is JSON or TOML.
type File struct {
	Level        Level
	Folder, Path string // Folder is the host's own, which holds the file
	EventsAtTop  bool   // it has no member "hooks" around its events
	YieldsEvents bool   // it loses each event that an earlier file of its folder has
	Unread       string // why the host takes no hook from it, if that is so
	IsHidden     bool   // another file is read in its place, so its switches do not count either
	IsBorrowed   bool   // it is the main checkout's, of which only the hooks count
}

// A Level says who keeps a File.
type Level int

// The levels.
const (
	Project Level = iota
	User
	System
)

func (l Level) file(folder, name string) File {
	return File{Level: l, Folder: folder, Path: filepath.Join(folder, name)}
}

// matching lists a folder's files that match a glob. The last in the alphabet wins, so it comes first.
func (l Level) matching(folder, glob string) (files []File) {
	names, _ := fs.Glob(os.DirFS(folder), glob)
	for _, name := range slices.Backward(names) {
		files = append(files, l.file(folder, name))
	}
	return files
}

// movedBy returns the file at the path that a variable gives, if the variable is set.
func (f File) movedBy(variable string) File {
	f.Path = cmp.Or(os.Getenv(variable), f.Path)
	return f
}

// systemFolder picks the administrator's folder for this system.
func systemFolder(linux, darwin, windows string) string {
	return filepath.FromSlash(os.ExpandEnv(cmp.Or(map[string]string{"darwin": darwin, "windows": windows}[runtime.GOOS], linux)))
}

// inHome returns a folder in the user's home, or in the home that a variable gives instead.
func inHome(variable, name string) string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv(variable), home), name)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// A Checkout is where a project lies in Git. Top is the top of the project's worktree, and Main that of the
// main worktree. Outside Git, both are the project.
type Checkout struct{ Project, Top, Main string }

// InMain returns the same path in the main worktree.
func (c Checkout) InMain(path string) string {
	name, _ := filepath.Rel(c.Top, path)
	return filepath.Join(c.Main, name)
}

// foldersUp returns the folders of this name in the project and in each folder above it, up to Top.
func (c Checkout) foldersUp(name string) (folders []string) {
	for dir := c.Project; ; dir = filepath.Dir(dir) {
		folders = append(folders, filepath.Join(dir, name))
		if dir == c.Top {
			return folders
		}
	}
}
