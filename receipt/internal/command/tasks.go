package command

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/ecosystem"
	"example.com/devstate.git/receipt/internal/kit"
)

// A taskRunner runs scripts or targets that the project has named.
type taskRunner struct {
	name string
	// verbs may stand before the task's name. With needsVerb, one must.
	verbs     string
	needsVerb bool
	// several means that every operand is a task. Otherwise the rest go to the first.
	several bool
	// readsPackageJSON means that its tasks are the scripts there.
	readsPackageJSON bool
	// runsPrograms means that it runs an installed tool if it has no task of that name.
	runsPrograms bool
	flags
}

var taskRunners = []taskRunner{
	{name: "npm", verbs: "run run-script", readsPackageJSON: true, flags: flags{
		harmless: "-s --loglevel=", packages: "-w= --workspace=", allPackages: "--workspaces -ws", folder: "--prefix= -C=",
	}},
	{name: "pnpm", verbs: "run", readsPackageJSON: true, runsPrograms: true, flags: flags{
		harmless: "-s --reporter= --stream --no-bail", packages: "-F= --filter=", allPackages: "-r --recursive", folder: "-C= --dir=",
	}},
	{name: "yarn", verbs: "run", readsPackageJSON: true, runsPrograms: true, flags: flags{harmless: "-s", folder: "--cwd="}},
	{name: "bun", verbs: "run", readsPackageJSON: true, runsPrograms: true, flags: flags{packages: "-F= --filter=", folder: "--cwd="}},
	{name: "deno", verbs: "task", needsVerb: true},
	{name: "turbo", verbs: "run", several: true, flags: flags{harmless: "--force", packages: "-F= --filter=", idles: "--dry"}},
	{name: "nx", verbs: "run", flags: flags{harmless: "--output-style= --skip-nx-cache", packages: "-p= --projects=", other: "--base= --head="}},
	{name: "composer", verbs: "run run-script"},
	{name: "mise", verbs: "run r", flags: flags{folder: "-C= --cd=", changes: "-n"}},
	{name: "just", flags: flags{other: "-f= --justfile=", idles: "-n -l -s --show"}},
	{name: "task", several: true, flags: flags{folder: "-d= --dir=", changes: "-w", idles: "-n -l --dry --summary"}},
	{name: "make", several: true, flags: flags{
		harmless: "-s -k -B --always-make --no-print-directory -j -j=2 -j=4 -j=8 -j=16", folder: "-C= --directory=", other: "-f= --file= --makefile=",
		changes: "-t --touch", idles: "-n -q -v --just-print --recon --question",
	}},
	{name: "rake", several: true, flags: flags{idles: "-n -T --tasks"}},
	{name: "hatch", verbs: "run"},
	{name: "poe"},
	{name: "fastlane", verbs: "ios mac android"},
	{name: "mvn", several: true, flags: flags{
		harmless: "-B --batch-mode -e -ntp --no-transfer-progress -o --offline", filters: "-Dtest=", packages: "-pl= --projects=",
		other: "-f= -P= -T= -s= -am", builds: "-DskipTests -Dmaven.test.skip", changes: "-v",
	}},
	{name: "gradle", several: true, flags: flags{
		harmless: "-i --info --stacktrace --console= --no-daemon --offline --continue --rerun --rerun-tasks", filters: "--tests=",
		folder: "-p= --project-dir=", other: "-x= --exclude-task=", changes: "-t --continuous", idles: "-m --test-dry-run",
	}},
}

// scriptArguments are what people pass through a script to the tool in it.
var scriptArguments = tool{operands: asArguments, flags: flags{
	harmless: "--run --reporter=", filters: "-t= -k= -g= -run= --grep= --testNamePattern= --test-name-pattern=", changes: "-u -w --ui",
	idles: "--listTests --collect-only",
}}

// readTasks reports whether the words begin with a task runner, and if so reads them.
func (l *Line) readTasks(words []string) bool {
	program := programName(words[0])
	if program == "tox" || program == "nox" {
		l.readSessions(program, words[1:])
		return true
	}
	at := slices.IndexFunc(taskRunners, func(r taskRunner) bool { return r.name == program })
	if at < 0 {
		return false
	}
	runner := &taskRunners[at]
	l.noteProgram(words[0])
	l.row = &tool{name: program, operands: asArguments, flags: runner.flags}
	if runner.readsPackageJSON || program == "turbo" {
		l.row.ecosystem = ecosystem.JavaScript{}
		l.row.exact = true
	}
	args := l.readLeadingOptions(l.row, words[1:])
	if program == "yarn" && len(args) > 2 && args[0] == "workspace" {
		l.Packages = append(l.Packages, args[1])
		args = args[2:]
	}
	hasVerb := len(args) > 0 && kit.Among(runner.verbs, args[0])
	if hasVerb {
		args = l.readLeadingOptions(l.row, args[1:])
	}
	switch {
	case len(args) == 0:
		l.Changes = true // a bare make may do anything
	case runner.needsVerb && !hasVerb:
	case program == "npm" && !hasVerb:
		if kit.Among("test t tst", args[0]) {
			l.readScript(runner, "test", args[1:])
		}
	case program == "nx" && kit.Among("run-many affected", args[0]):
		l.Options = append(l.Options, args[0])
		l.readTargets(program, l.readLeadingOptions(l.row, nxTargets(args[1:])))
	case runner.several:
		l.readTargets(program, args)
	case runner.runsPrograms && l.Packages == nil && !l.AllPackages && l.readTool(args):
		l.wraps = false
	default:
		l.readScript(runner, args[0], args[1:])
	}
	return true
}

// readScript reads one task, whose arguments are passed on to it.
func (l *Line) readScript(runner *taskRunner, name string, args []string) {
	l.Tool = runner.name + " " + name
	l.take(readName(name))
	// npm alone takes options of its own after the name, up to a double dash.
	for runner.name == "npm" && len(args) > 0 && args[0] != "--" {
		length := 1
		if isOption(args[0]) {
			length, _ = l.readOption(l.row, args)
		} else {
			l.scriptArgs = append(l.scriptArgs, args[0])
		}
		args = args[length:]
	}
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	l.scriptArgs = append(l.scriptArgs, args...)
	if runner.readsPackageJSON {
		l.script = name
	}
	l.readArguments(&scriptArguments, l.scriptArgs)
}

// readTargets reads a list of tasks, with options and variables among them.
func (l *Line) readTargets(program string, args []string) {
	l.Tool = program
	for len(args) > 0 {
		name := args[0]
		// Gradle names one project's task as :core:test.
		if colon := strings.LastIndexByte(name, ':'); program == "gradle" && colon >= 0 {
			l.Packages = append(l.Packages, name[:colon])
			name = name[colon+1:]
		}
		if name != "clean" {
			l.Tool += " " + name
			l.take(readTarget(program, name))
		}
		args = l.readLeadingOptions(l.row, args[1:])
	}
}

// nxTargets turns "-t lint,test" into the bare names that other task runners take.
func nxTargets(args []string) (named []string) {
	for _, arg := range args {
		name, value, _ := strings.Cut(arg, "=")
		switch {
		case kit.Among("-t --target --targets", name):
			arg = value
		case isOption(arg):
			named = append(named, arg)
			continue
		}
		named = append(named, strings.FieldsFunc(arg, func(r rune) bool { return r == ',' })...)
	}
	return named
}

// readTarget knows the phases of Maven and Gradle that run the tests on their way.
func readTarget(program, name string) meaning {
	switch {
	case program == "mvn" && kit.Among("package verify install", name), program == "gradle" && name == "build":
		return meaning{kind: Test, builds: true, readsProse: true}
	case program == "mvn" && name == "test-compile", program == "gradle" && kit.Among("classes testClasses", name):
		return meaning{kind: Build}
	}
	return readName(name)
}

// readSessions reads tox and nox, which run the tests unless they are told otherwise.
func (l *Line) readSessions(program string, args []string) {
	l.Tool = program
	l.row = &tool{name: program, operands: asArguments, flags: flags{other: "-e= -s=", idles: "-l -a --notest"}}
	l.readArguments(l.row, args)
	named := readName(strings.Join(l.Options, " "))
	named.kind = cmp.Or(named.kind, Test)
	named.readsProse = true
	l.take(named)
	l.Changes = l.Changes || hasOneOf("list config devenv quickstart", args)
}

// readScriptFile reads a script of the project, such as ./scripts/test.sh or python run_tests.py.
func (l *Line) readScriptFile(words []string) {
	interpreted := kit.Among("sh bash dash zsh python node ruby", programName(words[0]))
	if interpreted {
		l.noteProgram(words[0])
		options := flags{harmless: "-x", other: "-I= -o= -c="}
		if programName(words[0]) == "python" {
			options.harmless = "-u" // to a shell, that makes an unset variable an error
		}
		words = l.readLeadingOptions(&tool{operands: asArguments, flags: options}, words[1:])
	}
	if len(words) == 0 {
		return
	}
	file := strings.ReplaceAll(words[0], `\`, "/")
	extension := path.Ext(file)
	isScript := kit.Among(".sh .bash .zsh .py .js .mjs .cjs .rb .ps1 .cmd .bat", extension)
	// Without an extension it must be a file of the project: /usr/bin/test is no script.
	if !isScript && (extension != "" || path.IsAbs(file) || !interpreted && !strings.Contains(file, "/")) {
		return
	}
	named := readName(strings.TrimSuffix(path.Base(file), extension))
	if named.kind == "" {
		return
	}
	l.Tool = l.resolve(file)
	l.row = &scriptArguments
	l.take(named)
	l.readArguments(l.row, words[1:])
}
