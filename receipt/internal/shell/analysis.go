package shell

import (
	"cmp"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// Past these limits a script is reported as too complex.
const (
	maxSteps       = 200_000
	maxDepth       = 200
	maxCalls       = 3 // from a trap
	maxScriptBytes = 128 << 10
)

// An analysis follows the paths through one script and those nested in it.
type analysis struct {
	functions map[string]*syntax.Stmt
	handlers  map[string]*syntax.File
	slots     map[string]uint64
	steps     int
	gaveUp    cause
}

// A place is what the syntax around a command implies for it.
type place struct {
	shell invocation
	depth int
	// tested is set in a condition, after ! and before && or ||, where set -e does nothing.
	tested     bool
	piped      bool // it reads from a pipe
	inFunction bool
}

func (at place) asTested() place {
	at.tested = true
	return at
}

// lossOfNo says what it means here if a command such as grep fails: an answer in a condition, and otherwise a failure.
func (at place) lossOfNo() loss {
	if at.tested {
		return answer
	}
	return failure
}

// analyse returns what can hide a failure in call's script.
func analyse(call invocation) cause {
	a := &analysis{handlers: map[string]*syntax.File{}, slots: map[string]uint64{}}
	ends := a.script(path{}, call, 0)
	if a.gaveUp != noCause {
		return a.gaveUp
	}
	for _, p := range ends {
		if p.loss != nothing && !p.failing {
			return p.blame(causeList).cause
		}
	}
	return noCause
}

// script follows a new shell, started on parent.
func (a *analysis) script(parent path, call invocation, depth int) []path {
	outer := a.functions
	a.functions = map[string]*syntax.Stmt{}
	defer func() { a.functions = outer }()
	at := place{shell: call, depth: depth}
	start := path{options: call.options, loss: parent.loss, cause: parent.cause}
	if !call.knownFlags {
		a.gaveUp = causeUnknown
	}
	ends := a.subshell(start, a.parse(call.argv[call.scriptAt], at, true).Stmts, at)
	return mapped(ends, parent.after)
}

// parse gives up on text that cannot be followed. isWhole is false for that of an eval or a trap.
func (a *analysis) parse(script string, at place, isWhole bool) *syntax.File {
	a.steps += len(script) / 16
	if len(script) > maxScriptBytes {
		a.gaveUp = causeComplex
		return &syntax.File{}
	}
	file, err := parse(script, at.shell.language())
	if err != nil {
		a.gaveUp = causeSyntax
		return &syntax.File{}
	}
	a.gaveUp = cmp.Or(a.gaveUp, vet(file, at.shell, isWhole))
	return file
}

func (a *analysis) subshell(p path, stmts []*syntax.Stmt, at place) []path {
	child := p
	child.onExit, child.onError = nil, nil
	ends := each(a.list(child, stmts, at), func(end path) []path { return a.trap(end, end.onExit, at) })
	return mapped(ends, p.after)
}

// trap follows a handler. Only its exit counts: it does not otherwise change the status.
func (a *analysis) trap(p path, handler *syntax.File, at place) []path {
	if handler == nil {
		return []path{p}
	}
	start := p
	start.flow, start.errexit, start.onError = onward, false, nil
	return mapped(a.list(start, handler.Stmts, at), func(end path) path {
		if end.flow != exiting {
			kept := p
			kept.known, kept.nonzero = end.known, end.nonzero
			return kept
		}
		exited := p.withStatus(end.failing).blame(causeExit)
		exited.flow = exiting
		return exited
	})
}

func (a *analysis) list(p path, stmts []*syntax.Stmt, at place) []path {
	paths := []path{p}
	for i, stmt := range stmts {
		paths = then(paths, func(p path) []path {
			if i > 0 {
				p = p.blame(goingOn(p, at))
			}
			return a.statement(p, stmt, at)
		})
	}
	return paths
}

// goingOn names what let the script get past a failure.
func goingOn(p path, at place) cause {
	switch {
	case at.tested && p.errexit:
		return causeCondition
	case p.errexit:
		return causeAndList
	}
	return causeList
}

func (a *analysis) statement(p path, stmt *syntax.Stmt, at place) []path {
	a.steps++
	at.depth++
	if a.steps > maxSteps || at.depth > maxDepth {
		a.gaveUp = causeComplex
	}
	switch {
	case a.gaveUp != noCause:
		return nil
	case stmt.Background:
		return a.background(p, stmt, causeBackground, at)
	case at.shell.isPOSIX() && slices.ContainsFunc(stmt.Redirs, redirectsBothStreams):
		return a.background(p, stmt, causeRedirect, at)
	case stmt.Negated:
		return then(a.command(p, stmt.Cmd, at.asTested()), func(end path) []path {
			if end.failing {
				return []path{end.withStatus(false).forgive().blame(causeNegation)}
			}
			// A negation that fails is a failed assertion, which set -e does not catch.
			return []path{end.losing(at.lossOfNo()).blame(causeNegation)}
		})
	}
	ends := a.command(p, stmt.Cmd, at)
	if at.tested || !triggersErrexit(stmt.Cmd) {
		return ends
	}
	return then(ends, func(end path) []path {
		if !end.failing {
			return []path{end}
		}
		var overlooked []path
		if at.shell.mayBeApplesBash() && applesBashOverlooks(stmt.Cmd, end) {
			overlooked = []path{end.blame(causeOldBash)}
		}
		if end.errexit {
			end.flow = exiting
		}
		if at.inFunction {
			return append(overlooked, end)
		}
		return append(overlooked, a.trap(end, end.onError, at)...)
	})
}

// applesBashOverlooks reports a failure after which bash 3.2 goes on, though a later bash would exit or run its ERR trap.
func applesBashOverlooks(command syntax.Command, end path) bool {
	if _, isSubshell := command.(*syntax.Subshell); isSubshell {
		return end.onError != nil && !end.errexit
	}
	return isBracketed(command) && (end.errexit || end.onError != nil)
}

// isBracketed reports a [[ ]] or a (( )).
func isBracketed(command syntax.Command) bool {
	switch command.(type) {
	case *syntax.TestClause, *syntax.ArithmCmd:
		return true
	}
	return false
}

func redirectsBothStreams(r *syntax.Redirect) bool {
	return r.Op == syntax.RdrAll || r.Op == syntax.AppAll
}

// triggersErrexit is false for compound commands, where set -e has already
// acted on the commands inside, or let them pass.
func triggersErrexit(command syntax.Command) bool {
	switch command := command.(type) {
	case *syntax.BinaryCmd:
		return isPipe(command)
	case *syntax.Block, *syntax.IfClause, *syntax.WhileClause, *syntax.ForClause, *syntax.CaseClause, *syntax.TimeClause:
		return false
	}
	return true
}

func (a *analysis) background(p path, stmt *syntax.Stmt, why cause, at place) []path {
	job := []*syntax.Stmt{{Cmd: stmt.Cmd, Negated: stmt.Negated}}
	return mapped(a.subshell(p, job, at), func(end path) path {
		return a.put(end, lastJob, nonzeroIf(end.failing)).withStatus(false).blame(why)
	})
}
