// Package typed reads a line as an agent has typed it into its shell. It runs nothing.
//
// Read lists the line's commands, each with its folder and variables (walk.go, scope.go, words.go). PowerShell
// has a walk of its own (ps*.go), and a line of cmd.exe is first spelled for bash (cmd.go).
// Line.Functions says which shell functions can serve the line (functions.go). Line.Outcomes works out
// what became of each check from the one exit code and the one output that the host reports (outcome.go).
package typed

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/devstate.git/receipt/internal/kit"
)

// Limits on what is read. A longer line has no steps, and a longer loop is read once.
const (
	maxLineBytes = 1 << 20
	maxSteps     = 500
	maxLoopTurns = 16
)

// A Line is the simple commands of a typed line, in the order in which they would start.
type Line struct {
	Steps []*Step

	ending
	// noticesFunctions means that the line could tell a shell function from the program of the same name.
	noticesFunctions bool

	dialect Dialect
	// misread means that the line has a form whose effect is not known, so that it proves no pass.
	misread bool
	// hidesExitCode means that a non-zero exit code need not be that of the step which has failed.
	hidesExitCode bool
	// provenDespiteErrors are proven even if PowerShell has left out some statements after errors.
	provenDespiteErrors []*Step
	// suspectsAfterErrors may have given the exit code if it has.
	suspectsAfterErrors []*Step
}

// A Step is one simple command.
type Step struct {
	// Argv runs the command again in Dir. If only the shell can know some of its words, or its folder, then
	// Argv has a shell run the command's text.
	Argv []string
	Dir  string
	// Variables are those that the line has set for the command, as NAME=value. An unset one has no value.
	Variables []string
	// Sourced are the files that the line has sourced before, by their absolute paths.
	Sourced []string
	// HidesVariables means that the line may have set other variables too.
	HidesVariables bool
	// IsCheck means that the command tests, lints or builds the project.
	IsCheck bool

	// words are the command's own. A part that is not known is a placeholder.
	words []string
	// isExact means that Argv is words. isLost means that Dir is only the last folder that is known.
	isExact, isLost bool
	// premises must have succeeded for Dir and Variables to be right.
	premises []*Step
	// isLookedUp means that the shell would call a function of the program's name, if there were one.
	isLookedUp bool
	// isHarmless means that the command is taken to succeed.
	isHarmless bool
	// mayFailFalsely means that the line may fail only because the command has written to stderr.
	mayFailFalsely bool
	placement
}

// A placement is what the constructs around a command say about it.
type placement struct {
	// after are the steps that must have succeeded for this one to start.
	after []*Step
	// isConditional means that the command may not start even then.
	isConditional bool
	inBackground  bool
	// isFiltered means that some of the command's output reaches neither the host nor logFile.
	isFiltered bool
	// logFile takes the command's output in place of the host.
	logFile string
	// writesTo are all the files that take some of its output, through a redirection or tee.
	writesTo []string
	// redirectsErrors means that PowerShell takes the command's stderr.
	redirectsErrors bool
	// hasOddStream means that the command has a closed stream or a device, which no pipe can stand in for.
	hasOddStream bool
	// loop is the text of the outermost loop around the command whose turns are not known.
	loop string
}

// An ending is what the exit status of some commands says about them.
type ending struct {
	// proven have succeeded if the status is 0. One of the suspects has failed if it is not.
	proven, suspects []*Step
}

// and joins the endings of two parts that must both succeed.
func (e ending) and(other ending) ending {
	return ending{slices.Concat(e.proven, other.proven), slices.Concat(e.suspects, other.suspects)}
}

// A Shell is the state in which a line begins.
type Shell struct {
	Dialect Dialect
	Dir     string
	Getenv  func(name string) string
	// IsCheck reports whether a command that runs in a folder is a project check.
	IsCheck func(argv []string, dir string) bool
}

// Read reads a line. One of bash or zsh that does not parse has no steps.
func Read(text string, shell Shell) (line *Line) {
	// The parser keeps gaining new forms. One that trips the walk must not harm the agent's call.
	defer func() {
		if recover() != nil {
			line = &Line{}
		}
	}()
	w := &walker{Line: &Line{dialect: shell.Dialect}, shell: shell, text: text, functions: map[string]*syntax.Stmt{}}
	switch {
	case len(text) > maxLineBytes:
		return &Line{}
	case shell.Dialect.IsPowerShell():
		return readPowerShell(w)
	case shell.Dialect == Cmd:
		spelled, isSure := fromCmd(text, shell.Dir)
		w.text, w.misread = spelled, !isSure
	}
	file := parse(w.text)
	if file == nil {
		return &Line{}
	}
	w.ending = w.list(file.Stmts, &scope{dir: shell.Dir}, placement{})
	if w.mayLeaveEarly {
		w.proven = nil
	}
	return w.Line
}

func parse(text string) *syntax.File {
	if len(text) > maxLineBytes {
		return nil
	}
	for _, language := range []syntax.LangVariant{syntax.LangBash, syntax.LangZsh} {
		if file, err := syntax.NewParser(syntax.Variant(language)).Parse(strings.NewReader(text), ""); err == nil {
			return file
		}
	}
	return nil
}

// Checks returns the steps that are project checks.
func (l *Line) Checks() (checks []*Step) {
	for _, step := range l.Steps {
		if step.IsCheck {
			checks = append(checks, step)
		}
	}
	return checks
}

// Program returns the step's first word.
func (s *Step) Program() string { return s.words[0] }

// LogFiles returns the absolute paths of the files that take the step's output.
func (s *Step) LogFiles() []string { return s.writesTo }

// IsOnStash reports whether the line stashes changes before a step, and puts them back after it.
func (l *Line) IsOnStash(step *Step) bool {
	at := slices.Index(l.Steps, step)
	isAside := false
	for _, earlier := range l.Steps[:at] {
		isAside = earlier.stashVerb() == "push" || isAside && earlier.stashVerb() != "pop"
	}
	return isAside && slices.ContainsFunc(l.Steps[at:], func(later *Step) bool { return later.stashVerb() == "pop" })
}

// stashVerb is push if the step stashes changes, pop if it puts them back, and otherwise "".
func (s *Step) stashVerb() string {
	if len(s.words) < 2 || s.words[0] != "git" || s.words[1] != "stash" {
		return ""
	}
	switch {
	case len(s.words) == 2 || strings.HasPrefix(s.words[2], "-") || kit.Among("push save", s.words[2]):
		return "push"
	case kit.Among("pop apply", s.words[2]):
		return "pop"
	}
	return ""
}

// IsExact reports whether Argv has the command's own words.
func (s *Step) IsExact() bool { return s.isExact }
