// Package command says what a command line is: its tool, its kind, what it selects, and its other
// options. It runs nothing.
//
// Read takes off the wrappers (wrappers.go), looks the program up (tools.go, tasks.go) and sorts its
// arguments (arguments.go). Line.Includes then says whether one command certainly runs all that
// another does, and asks the tool's ecosystem about the project's settings (reach.go). Whatever the
// tables do not know counts against that.
package command

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// A Kind is what a check finds out. A command that is no check has none.
type Kind string

// The kinds.
const (
	Test   Kind = "test"
	Lint   Kind = "lint"
	Types  Kind = "types"
	Build  Kind = "build"
	Format Kind = "format"
)

// A Line is a command line that has been read.
type Line struct {
	// Tool is the program with its subcommand or script, such as "go vet" or "npm lint".
	Tool string
	Kind Kind
	// Changes means that it changes things, never ends, or only pretends. It then has no Kind.
	Changes bool
	// Builds means that it is meant to write files.
	Builds bool
	// ReadsProse means that it may lint or format, whatever else it does.
	ReadsProse bool
	// ListsFaults means that it reports a fault by printing a file's name, and still exits 0.
	ListsFaults bool
	// RunsNoTest means that it is a test runner, told only to list, collect or compile.
	RunsNoTest bool
	// ChoosesReporter means that it has an option which may silence the runner's summary.
	ChoosesReporter bool

	// RunsElsewhere means that it runs in a container or on another machine.
	RunsElsewhere bool
	// LoadsVariables means that a wrapper such as direnv gives it variables which the command line does not show.
	LoadsVariables bool
	// Folder is where the tool runs.
	Folder string
	Selection
	// Options are those that are not harmless, the wrappers' and their variables included.
	Options []string

	argv []string
	// row is nil for a program that no table has, and for a script of several commands.
	row *tool
	// wraps means that it runs other programs, which the command line does not show.
	wraps bool
	// idles means that it is told not to do its work.
	idles bool
	// commands are the programs that it is seen to run, without their wrappers.
	commands [][]string
	// inScript means that a shell runs those.
	inScript bool
	// unsure means that a word after an unknown option may have been a path, and not its value.
	unsure bool
	// mayOverride means that it has an unknown option, or a filter that can replace one in the tool's settings.
	// Either may make it run what the same command without a selection skips.
	mayOverride bool
	// script is the name of a script in package.json, and scriptArgs are passed on to it.
	script     string
	scriptArgs []string
	// unselective is argv without its selection. It is nil if that cannot be told.
	unselective []string
}

// A Selection is the part of a project that a command is told to look at.
type Selection struct {
	// Paths are joined to the folder. One of Go's may end in "...".
	Paths []string
	// Packages are members of a workspace, by name.
	Packages    []string
	AllPackages bool
	// Filters can only leave out some of what the rest selects.
	Filters []string
}

// Read reads a command that runs in a folder. It does not look at the disk.
func Read(argv []string, folder string) Line {
	line := Line{Folder: folder, argv: argv}
	line.read(argv)
	line.RunsNoTest = line.idles && line.Kind == Test
	if line.Changes {
		line.Kind = ""
	}
	line.Builds = line.Kind != "" && (line.Builds || line.Kind == Build)
	line.ReadsProse = line.ReadsProse || line.Kind == Lint || line.Kind == Format || line.Kind == ""
	// The order of different options does not matter, but the last of a repeated one may win.
	slices.SortStableFunc(line.Options, func(a, b string) int { return strings.Compare(optionName(a), optionName(b)) })
	return line
}

func (l *Line) read(words []string) {
	for len(words) > 0 {
		l.commands = [][]string{words}
		if l.readTool(words) || l.readElsewhere(words) || l.readShellScript(words) {
			return
		}
		inner, isWrapper := l.unwrap(words)
		if !isWrapper {
			break
		}
		words = inner
	}
	l.wraps = true
	if len(words) > 0 && !l.readTasks(words) {
		l.readScriptFile(words)
	}
}

// gnuNames are what GNU's programs are called on macOS.
const gnuNames = "gmake gnumake gtimeout gtime genv gnice gnohup gstdbuf"

// programName takes off the folder, a version as in prettier@3, and what Windows adds.
func programName(word string) string {
	name := word[strings.LastIndexAny(word, `/\`)+1:]
	if at := strings.LastIndexByte(name, '@'); at > 0 {
		name = name[:at]
	}
	for _, suffix := range []string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, suffix)
	}
	switch {
	case name == "py", strings.HasPrefix(name, "python") && strings.Trim(name[len("python"):], "0123456789.") == "":
		return "python"
	case name == "py.test":
		return "pytest"
	case name == "gradlew" || name == "mvnw":
		return strings.TrimSuffix(name, "w")
	case kit.Among(gnuNames, name):
		return strings.TrimPrefix(strings.TrimPrefix(name, "gnu"), "g")
	}
	return name
}

// noteProgram keeps as an option whatever sets a program apart from the project's usual one, such as
// python3.9 or another environment's pytest.
func (l *Line) noteProgram(word string) {
	const usualFolders = ". bin .venv/bin venv/bin .venv/Scripts node_modules/.bin vendor/bin"
	path := filepath.ToSlash(filepath.Clean(word))
	folder, name := filepath.Split(path)
	versioned := strings.Contains(name, "@") || strings.HasPrefix(name, "python") && strings.ContainsAny(name, "012456789")
	if versioned || kit.Among(gnuNames, name) || !kit.Among(usualFolders, filepath.ToSlash(filepath.Clean(folder))) {
		l.Options = append(l.Options, path)
	}
}

// resolve returns a path that was typed in the tool's folder.
func (l *Line) resolve(typed string) string { return kit.Resolve(l.Folder, typed) }
