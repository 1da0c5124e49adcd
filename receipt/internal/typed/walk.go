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

// A walker goes through a line's syntax in the order of execution, and adds the steps to the line.
type walker struct {
	*Line
	shell Shell
	text  string
	// functions are those that the line has defined, and calls is how deep in them the walk is.
	functions map[string]*syntax.Stmt
	calls     int
	// mayLeaveEarly means that the shell may have exited with 0 before this point, or will have a trap choose its status.
	mayLeaveEarly bool
}

func (w *walker) textOf(node syntax.Node) string {
	return w.text[node.Pos().Offset():node.End().Offset()]
}

// list walks statements that follow each other.
//
// It does not trust set -e to have stopped at a failure: Claude Code runs the line before an &&, where the
// shell ignores that option. So under set -e an earlier command is a suspect, but is never proven.
func (w *walker) list(statements []*syntax.Stmt, s *scope, at placement) (end ending) {
	var guards ending // of the statements that leave the shell if they fail
	for _, statement := range statements {
		if s.errexit {
			guards.suspects = append(guards.suspects, end.suspects...)
		}
		guarded, isGuard := guardOf(statement)
		if !isGuard {
			before := s.dir
			end = w.statement(statement, s, at)
			w.stayIfMissing(s, before)
			continue
		}
		guard := w.statement(guarded, s, at)
		guards = guards.and(guard)
		at.after = slices.Concat(at.after, guard.proven)
		end = ending{}
	}
	return guards.and(end)
}

// stayIfMissing puts the scope back if a statement has changed to a folder that is not there. The line then goes on
// where it was, as when the shell is in that folder already. A folder that the line names again may be one that it
// makes and removes.
func (w *walker) stayIfMissing(s *scope, before string) {
	if s.dir == before || strings.Count(w.text, filepath.Base(s.dir)) > 1 && len(w.Steps) > 1 {
		return
	}
	if _, err := os.Stat(s.dir); err != nil {
		s.dir = before
		w.misread = true // the folder may have been removed since
	}
}

// guardOf returns the left side of "COMMAND || exit 1".
func guardOf(statement *syntax.Stmt) (guarded *syntax.Stmt, isGuard bool) {
	either, isBinary := statement.Cmd.(*syntax.BinaryCmd)
	if !isBinary || either.Op != syntax.OrStmt || statement.Background || statement.Negated {
		return nil, false
	}
	call, isCall := either.Y.Cmd.(*syntax.CallExpr)
	if !isCall || len(call.Args) == 0 || call.Args[0].Lit() != "exit" {
		return nil, false
	}
	return either.X, len(call.Args) == 1 || kit.Among("1 2", call.Args[1].Lit())
}

func (w *walker) statement(statement *syntax.Stmt, s *scope, at placement) ending {
	if len(w.Steps) > maxSteps {
		w.mayLeaveEarly = true
		w.noticesFunctions = true
		return ending{}
	}
	if statement.Background || statement.Coprocess || statement.Disown {
		at.inBackground = true
		s = s.clone()
	}
	for _, redirect := range statement.Redirs {
		w.substitutions(redirect, s, at)
		w.redirect(redirect, s, &at)
	}
	end := w.command(statement.Cmd, s, at)
	if statement.Negated || statement.Background || statement.Disown {
		return ending{}
	}
	return end
}

// redirect notes where a redirection sends the output.
func (w *walker) redirect(redirect *syntax.Redirect, s *scope, at *placement) {
	target, isExact := w.word(redirect.Word, s)
	isUsualDevice := kit.Among("/dev/null /dev/stdin /dev/stdout /dev/stderr", target)
	if target == "-" || strings.HasPrefix(target, "/dev/") && !isUsualDevice {
		at.hasOddStream = true
	}
	isWritten := slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.RdrAll, syntax.RdrClob, syntax.AppOut, syntax.AppAll}, redirect.Op)
	if isWritten && isExact {
		at.writesTo = append(slices.Clone(at.writesTo), s.resolve(target))
	}
	isStdout := redirect.N == nil || redirect.N.Value == "1"
	switch redirect.Op {
	case syntax.RdrIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc, syntax.DplIn:
	case syntax.DplOut:
		at.isFiltered = at.isFiltered || !kit.Among("1 2", target)
	case syntax.RdrOut, syntax.RdrAll, syntax.RdrClob:
		if isStdout && isExact && !strings.HasPrefix(target, "/dev/") {
			at.logFile = s.resolve(target)
			break
		}
		at.isFiltered = true
	default:
		at.isFiltered = true
	}
}

func (w *walker) command(command syntax.Command, s *scope, at placement) ending {
	switch command := command.(type) {
	case nil:
		return ending{}
	case *syntax.CallExpr:
		return w.call(command, s, at)
	case *syntax.DeclClause:
		w.declare(command, s, at)
		return ending{}
	case *syntax.BinaryCmd:
		return w.binary(command, s, at)
	case *syntax.Block:
		return w.list(command.Stmts, s, at)
	case *syntax.Subshell:
		return w.list(command.Stmts, s.clone(), at)
	case *syntax.IfClause:
		return w.branches(command, s, at)
	case *syntax.ForClause:
		return w.forLoop(command, s, at)
	case *syntax.WhileClause:
		at.loop = cmp.Or(at.loop, w.textOf(command))
		w.list(command.Cond, s, at)
		return w.perhaps(command.Do, s, at)
	case *syntax.CaseClause:
		var end ending
		for _, item := range command.Items {
			end.suspects = append(end.suspects, w.perhaps(item.Stmts, s, at).suspects...)
		}
		return end
	case *syntax.TimeClause:
		w.noticesFunctions = true
		if command.Stmt == nil {
			return ending{}
		}
		return w.statement(command.Stmt, s, at)
	case *syntax.FuncDecl:
		w.noticesFunctions = true
		w.functions[command.Name.Value] = command.Body
		return ending{}
	case *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause:
		w.substitutions(command, s, at)
	default:
		w.noticesFunctions = true
	}
	return w.add(&Step{words: []string{"test"}, Dir: s.dir, placement: at})
}

func (w *walker) binary(command *syntax.BinaryCmd, s *scope, at placement) ending {
	switch command.Op {
	case syntax.AndStmt:
		left := w.statement(command.X, s, at)
		at.after = slices.Concat(at.after, left.proven)
		isUntold := left.proven == nil && !isDeclaration(command.X)
		at.isConditional = at.isConditional || isUntold
		before := s.clone()
		right := w.statement(command.Y, s, at)
		if s.dir != before.dir || s.pipefail != before.pipefail || !slices.Equal(s.variables, before.variables) {
			s.premises = slices.Concat(s.premises, left.proven)
			if isUntold {
				s.premises = append(s.premises, &Step{}) // a step that is never known to have succeeded
			}
		}
		return left.and(right)
	case syntax.OrStmt:
		w.statement(command.X, s, at)
		return w.perhaps([]*syntax.Stmt{command.Y}, s, at)
	}
	piped := at
	piped.isFiltered = at.isFiltered || !passesAllOn(command.Y)
	piped.writesTo = slices.Concat(at.writesTo, w.filesOfStage(command.Y, s))
	left := w.statement(command.X, s.clone(), piped)
	right := w.statement(command.Y, s.clone(), at)
	if !s.pipefail {
		return right
	}
	return left.and(right)
}

// filesOfStage returns the files that a stage of a pipeline writes its input to.
func (w *walker) filesOfStage(stage *syntax.Stmt, s *scope) []string {
	var at placement
	for _, redirect := range stage.Redirs {
		w.redirect(redirect, s, &at)
	}
	if call, isCall := stage.Cmd.(*syntax.CallExpr); isCall && len(call.Args) > 0 && call.Args[0].Lit() == "tee" {
		for _, argument := range call.Args[1:] {
			if file, isExact := w.word(argument, s); isExact && !strings.HasPrefix(file, "-") {
				at.writesTo = append(at.writesTo, s.resolve(file))
			}
		}
	}
	return at.writesTo
}

func isDeclaration(statement *syntax.Stmt) bool {
	_, is := statement.Cmd.(*syntax.DeclClause)
	return is
}

// passesAllOn reports a stage of a pipeline that leaves the output as it is.
func passesAllOn(stage *syntax.Stmt) bool {
	call, isCall := stage.Cmd.(*syntax.CallExpr)
	return isCall && stage.Redirs == nil && len(call.Args) > 0 && kit.Among("cat tee", call.Args[0].Lit())
}

// perhaps walks statements that may or may not run.
func (w *walker) perhaps(statements []*syntax.Stmt, s *scope, at placement) ending {
	at.isConditional = true
	inner := s.clone()
	end := w.list(statements, inner, at)
	s.merge(inner)
	return ending{suspects: end.suspects}
}

func (w *walker) branches(clause *syntax.IfClause, s *scope, at placement) (end ending) {
	for ; clause != nil; clause = clause.Else {
		w.list(clause.Cond, s, at)
		end.suspects = append(end.suspects, w.perhaps(clause.Then, s, at).suspects...)
		at.isConditional = true
	}
	return end
}

// forLoop walks a loop over a few known words once for each word.
func (w *walker) forLoop(clause *syntax.ForClause, s *scope, at placement) (end ending) {
	w.substitutions(clause.Loop, s, at)
	if loop, isOverWords := clause.Loop.(*syntax.WordIter); isOverWords {
		values, isExact := w.fields(loop.Items, s)
		if isExact && len(values) <= maxLoopTurns {
			for _, value := range values {
				s.set(variable{name: loop.Name.Value, value: value, isKnown: true})
				end.suspects = append(end.suspects, w.list(clause.Do, s, at).suspects...)
			}
			return end
		}
		s.set(variable{name: loop.Name.Value})
	}
	at.loop = cmp.Or(at.loop, w.textOf(clause))
	return w.perhaps(clause.Do, s, at)
}

// substitutions walks the commands that run while a node's words are expanded.
func (w *walker) substitutions(node syntax.Node, s *scope, at placement) (end ending) {
	at.isFiltered = true
	at.logFile = ""
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			end = w.list(node.Stmts, s.clone(), at)
		case *syntax.ProcSubst:
			beside := at
			beside.inBackground = true
			w.list(node.Stmts, s.clone(), beside)
		default:
			return true
		}
		return false
	})
	return end
}

// add appends a step. It returns what the step's own status says.
func (w *walker) add(step *Step) ending {
	step.isConditional = step.isConditional || w.mayLeaveEarly
	w.Steps = append(w.Steps, step)
	return ending{proven: []*Step{step}, suspects: []*Step{step}}
}
