package typed

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/devstate.git/receipt/internal/kit"
)

const (
	// harmlessCommands are taken to succeed.
	harmlessCommands = ": true echo printf set setopt unsetopt shopt unset umask sleep pwd date mkdir clear"
	// filters are taken to succeed when they read a pipe.
	filters = "cat tee head tail cut tr sort uniq wc sed awk"
	// noticingCommands look a name up, show how commands run, or would apply to devstate in a function too.
	noticingCommands = "type which whence where hash declare typeset functions compgen alias unalias unfunction autoload enable " +
		"builtin eval source . trap ulimit exec emulate"
	// activators are functions of the user's that choose a toolchain. Like an activated venv, they steer no test.
	activators   = "nvm conda mamba micromamba pyenv rbenv rvm sdk workon deactivate"
	maxCallDepth = 3
)

// call walks a simple command.
func (w *walker) call(call *syntax.CallExpr, s *scope, at placement) ending {
	substituted := w.substitutions(call, s, at)
	if len(call.Args) == 0 {
		for _, assignment := range call.Assigns {
			w.assign(assignment, s, false)
		}
		end := w.add(&Step{words: []string{":"}, isHarmless: true, placement: at})
		return ending{slices.Concat(substituted.proven, end.proven), substituted.suspects}
	}
	words, isExact := w.fields(call.Args, s)
	if len(words) == 0 {
		return ending{}
	}
	if body := w.functions[words[0]]; body != nil {
		return w.callFunction(body, s, at)
	}
	w.noticesFunctions = w.noticesFunctions || noticesFunctions(words)
	step := &Step{words: words, Dir: s.dir, isLookedUp: true, placement: at}
	for len(step.words) > 1 && kit.Among("command exec noglob", step.words[0]) && !strings.HasPrefix(step.words[1], "-") {
		step.words = step.words[1:]
		step.isLookedUp = false
	}
	own := s.clone()
	for _, assignment := range call.Assigns {
		w.assign(assignment, own, true)
	}
	own.unresolved = s.unresolved // the command's text has its own assignments
	w.describe(step, w.textOf(call), own, isExact)
	end := w.add(step)
	w.applyBuiltin(step, call, s, isExact)
	w.mayLeaveEarly = w.mayLeaveEarly || words[0] == "exec"
	return end
}

func (w *walker) callFunction(body *syntax.Stmt, s *scope, at placement) ending {
	if w.calls == maxCallDepth {
		return ending{}
	}
	w.calls++
	defer func() { w.calls-- }()
	return w.statement(body, s, at)
}

// noticesFunctions reports whether a command could behave otherwise because a function is defined.
func noticesFunctions(words []string) bool {
	hasFlag := func(letters string) bool {
		return slices.ContainsFunc(words[1:], func(word string) bool { return strings.HasPrefix(word, "-") && strings.ContainsAny(word, letters) })
	}
	switch words[0] {
	case "command":
		return len(words) > 1 && strings.HasPrefix(words[1], "-")
	case "unset":
		return hasFlag("f")
	case "set":
		return len(words) == 1 || hasFlag("xvaET") || slices.ContainsFunc(words, func(word string) bool {
			return kit.Among("xtrace verbose posix allexport errtrace functrace", word)
		})
	}
	return kit.Among(noticingCommands, words[0]) || kit.Among(activators, words[0]) || words[0] == "setopt" && !isPipefail(words)
}

func isPipefail(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return kit.Among("pipefail pipe_fail", strings.ToLower(word)) })
}

// describe fills in what it takes to run a step again.
func (w *walker) describe(step *Step, text string, s *scope, isExact bool) {
	step.IsCheck = w.shell.IsCheck(step.words, s.dir)
	step.isHarmless = kit.Among(harmlessCommands, step.Program()) || kit.Among(filters, step.Program()) && !namesFile(step.words)
	if !step.IsCheck {
		return
	}
	if w.shell.Dialect != Posix && opensDocument(step.Program(), s) {
		w.misread = true
		step.isConditional = true
	}
	step.Variables, step.HidesVariables = s.exported()
	step.Sourced = s.sourced
	step.isLost = s.isLost
	step.premises = s.premises
	step.isExact = isExact && !s.isLost
	step.Argv = step.words
	if !step.isExact {
		step.Argv = w.shell.Dialect.running(append(slices.Clone(s.unresolved), cmp.Or(step.loop, text)))
	}
}

// namesFile reports a filter that is given a file to read or to edit, which may be missing.
func namesFile(words []string) bool {
	last := words[len(words)-1]
	return words[0] != "tee" && len(words) > 1 && filepath.Ext(last) != "" && !strings.ContainsAny(last, " *$^")
}

// applyBuiltin does to the scope what a command of the shell's own does.
func (w *walker) applyBuiltin(step *Step, call *syntax.CallExpr, s *scope, isExact bool) {
	args := step.words[1:]
	switch step.Program() {
	case "cd", "pushd", "popd":
		w.changeFolder(step, w.textOf(call), s, isExact)
	case "source", ".":
		s.source(step, isExact)
	case "eval":
		s.hidesVariables = true
	case "unset":
		for _, name := range args {
			if !strings.HasPrefix(name, "-") {
				s.set(variable{name: name, isKnown: true, isExported: true})
			}
		}
		s.hidesVariables = true // the hook may never have had the variable
	case "set", "setopt", "unsetopt":
		s.setOptions(step.words)
	case "exit", "return", "break", "continue", "trap":
		w.mayLeaveEarly = true
	}
}

func (w *walker) changeFolder(step *Step, text string, s *scope, isExact bool) {
	target := step.words[len(step.words)-1]
	switch {
	case step.Program() == "popd":
		target = s.pop()
	case target == "-":
		target = s.previousDir
	case len(step.words) == 1:
		target = w.shell.home()
	}
	if !isExact || target == "" || s.isLost {
		s.isLost = true
		s.unresolved = append(s.unresolved, text)
		step.isHarmless = true
		return
	}
	if step.Program() == "pushd" {
		s.stack = append(slices.Clone(s.stack), s.dir)
	}
	if w.shell.Dialect == Posix && kit.Matches(`\A/(tmp|[a-zA-Z])\z`, target) {
		target = nativePath(target + "/")
	}
	s.previousDir, s.dir = s.dir, s.resolve(target)
	info, err := os.Stat(s.dir)
	step.isHarmless = err == nil && info.IsDir()
}

// declare walks export and its like.
func (w *walker) declare(clause *syntax.DeclClause, s *scope, at placement) {
	w.substitutions(clause, s, at)
	isExport := clause.Variant.Value == "export"
	for _, argument := range clause.Args {
		if argument.Name != nil {
			w.assign(argument, s, isExport)
			continue
		}
		// A flag, or words that are known only at run time, as in export $(cat .env).
		s.hidesVariables = true
		w.noticesFunctions = true
	}
	w.noticesFunctions = w.noticesFunctions || len(clause.Args) == 0
}

func (w *walker) assign(assignment *syntax.Assign, s *scope, isExport bool) {
	name := assignment.Name.Value
	v, wasSet := s.find(name)
	if !wasSet {
		v = variable{name: name, value: w.shell.Getenv(name), isKnown: true, isExported: w.shell.Getenv(name) != ""}
	}
	v.isExported = v.isExported || isExport
	if !assignment.Naked {
		v.value, v.isKnown = w.word(assignment.Value, s)
		v.isKnown = v.isKnown && !assignment.Append && assignment.Array == nil && assignment.Index == nil
	}
	if !v.isKnown {
		s.unresolved = append(s.unresolved, w.textOf(assignment))
	}
	s.set(v)
}
