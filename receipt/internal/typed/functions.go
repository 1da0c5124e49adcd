package typed

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/kit"
)

// Functions returns the programs for which a shell function can stand without the line noticing: those that it
// runs as a check on this machine, and never in the background.
func (l *Line) Functions() (programs []string) {
	if l.noticesFunctions {
		return nil
	}
	const functionName = `^[\w./][\w./@+-]*$`
	for _, check := range l.Checks() {
		isHarmed := func(step *Step) bool {
			return step.Program() == check.Program() && (step.inBackground || step.hasOddStream)
		}
		line := command.Read(check.words, check.Dir)
		// A function could see neither a container's files nor the variables that a wrapper loads.
		isServed := check.isLookedUp && kit.Matches(functionName, check.Program()) && !line.RunsElsewhere && !line.LoadsVariables
		if isServed && !slices.ContainsFunc(l.Steps, isHarmed) && !slices.Contains(programs, check.Program()) {
			programs = append(programs, check.Program())
		}
	}
	return programs
}

// Unwrap returns the agent's own line from all the text that its shell was started with.
//
// Claude Code runs its own preparations, and then: eval 'LINE' && pwd -P >| FILE. A text that loads the functions
// itself, by eval "$(devstate shell-init)", has the line after that statement.
func Unwrap(text string) string {
	file := parse(text)
	if file == nil || len(file.Stmts) == 0 {
		return text
	}
	w := &walker{text: text, shell: Shell{Getenv: func(string) string { return "" }}}
	if call := wrappedEval(file.Stmts[len(file.Stmts)-1]); call != nil {
		line, _ := w.word(call.Args[1], &scope{})
		return line
	}
	for i, statement := range file.Stmts[:len(file.Stmts)-1] {
		if source := w.textOf(statement); strings.HasPrefix(source, "eval ") && strings.Contains(source, " shell-init") {
			return text[file.Stmts[i+1].Pos().Offset():]
		}
	}
	return text
}

// wrappedEval returns the eval of a statement that ends as Claude Code's does, or nil.
func wrappedEval(statement *syntax.Stmt) *syntax.CallExpr {
	callOf := func(statement *syntax.Stmt, name string) *syntax.CallExpr {
		if both, isBinary := statement.Cmd.(*syntax.BinaryCmd); isBinary && both.Op == syntax.AndStmt {
			statement = both.Y
		}
		if call, isCall := statement.Cmd.(*syntax.CallExpr); isCall && len(call.Args) == 2 && call.Args[0].Lit() == name {
			return call
		}
		return nil
	}
	both, isBinary := statement.Cmd.(*syntax.BinaryCmd)
	if !isBinary || callOf(statement, "pwd") == nil {
		return nil
	}
	return callOf(both.X, "eval")
}
