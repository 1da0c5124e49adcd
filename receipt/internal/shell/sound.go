package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// soundCommand returns the least change to call in which the analysis finds no
// hazard: stricter flags, or else a repaired script too.
func soundCommand(call invocation) []string {
	script := call.argv[call.scriptAt]
	if len(script) > maxScriptBytes {
		return nil
	}
	if sound := stricter(call, script); sound != nil {
		return sound
	}
	file, err := parse(script, call.language())
	if err != nil {
		return nil
	}
	repair(file)
	var repaired strings.Builder
	if err := syntax.NewPrinter(syntax.SingleLine(true)).Print(&repaired, file); err != nil {
		return nil
	}
	return stricter(call, strings.TrimSpace(repaired.String()))
}

func stricter(call invocation, script string) []string {
	shell := call.argv[call.shellAt]
	extended := shell
	if call.isPOSIX() {
		extended = "bash" // dash has no pipefail
	}
	for _, start := range [][]string{
		{shell},
		{shell, "-e"},
		{extended},
		{extended, "-o", "pipefail"},
		{extended, "-e", "-o", "pipefail"},
	} {
		argv := slices.Concat(call.argv[:call.shellAt], start[:1], call.argv[call.shellAt+1:call.flagAt], start[1:],
			call.argv[call.flagAt:call.scriptAt], []string{script}, call.argv[call.scriptAt+1:])
		if candidate, ok := findInvocation(argv); ok && analyse(candidate) == noCause {
			return argv
		}
	}
	return nil
}

// repair removes what no flag can overrule.
func repair(file *syntax.File) {
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.File:
			node.Stmts = repairList(node.Stmts)
		case *syntax.Block:
			node.Stmts = repairList(node.Stmts)
		case *syntax.Subshell:
			node.Stmts = repairList(node.Stmts)
		case *syntax.ForClause:
			node.Do = repairList(node.Do)
		case *syntax.Stmt:
			dropFallbacks(node)
		case *syntax.CallExpr:
			repairNestedShell(node)
		}
		return true
	})
}

func repairList(stmts []*syntax.Stmt) []*syntax.Stmt {
	if kept := slices.DeleteFunc(slices.Clone(stmts), relaxesOptions); len(kept) > 0 {
		stmts = kept
	}
	// Only trailing jobs move to the foreground. An earlier one may be a server that never ends.
	for _, stmt := range slices.Backward(stmts) {
		if !stmt.Background && !slices.Equal(simpleCommand(stmt), []string{"wait"}) {
			break
		}
		stmt.Background = false
	}
	for i, stmt := range stmts {
		dropFallbacks(stmt)
		list, ok := stmt.Cmd.(*syntax.BinaryCmd)
		isUncaught := ok && list.Op == syntax.AndStmt && runs(list.X, isWork) && !runs(list.Y, isJump)
		if i < len(stmts)-1 && (isUncaught || isAssertion(stmt)) {
			exit := &syntax.CallExpr{Args: []*syntax.Word{literalWord("exit")}}
			stmt.Cmd = &syntax.BinaryCmd{Op: syntax.OrStmt, X: &syntax.Stmt{Cmd: stmt.Cmd}, Y: &syntax.Stmt{Cmd: exit}}
		}
	}
	return stmts
}

func isAssertion(stmt *syntax.Stmt) bool {
	_, isTest := stmt.Cmd.(*syntax.TestClause)
	return isTest && !stmt.Negated
}

func simpleCommand(stmt *syntax.Stmt) []string {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		return words(call.Args)
	}
	return nil
}

func relaxesOptions(stmt *syntax.Stmt) bool {
	argv := simpleCommand(stmt)
	return slices.Equal(argv, []string{"set", "+e"}) || slices.Equal(argv, []string{"set", "+o", "pipefail"})
}

// dropFallbacks turns `work || true` into `work`. A fallback that does work of its own stays.
func dropFallbacks(stmt *syntax.Stmt) {
	for {
		list, ok := stmt.Cmd.(*syntax.BinaryCmd)
		if !ok || list.Op != syntax.OrStmt || assigns(list.Y) || runs(list.Y, isWork) || runs(list.Y, isFailingExit) {
			return
		}
		stmt.Cmd, stmt.Negated, stmt.Redirs = list.X.Cmd, list.X.Negated, list.X.Redirs
	}
}

func isFailingExit(argv []string) bool {
	return (argv[0] == "exit" || argv[0] == "return") && !slices.Equal(argv[1:], []string{"0"})
}

func repairNestedShell(call *syntax.CallExpr) {
	argv := words(call.Args)
	nested, ok := findInvocation(argv)
	if !ok || strings.Contains(strings.Join(argv[nested.shellAt:nested.scriptAt+1], " "), expansion) {
		return
	}
	sound := soundCommand(nested)
	if sound == nil {
		return
	}
	// The words around the shell keep their own quoting and expansions.
	operands := call.Args[nested.scriptAt+1:]
	var replacement []*syntax.Word
	for _, arg := range sound[nested.shellAt : len(sound)-len(operands)] {
		quoted, err := syntax.Quote(arg, syntax.LangPOSIX)
		if err != nil {
			return
		}
		replacement = append(replacement, literalWord(quoted))
	}
	call.Args = slices.Concat(call.Args[:nested.shellAt], replacement, operands)
}

func literalWord(text string) *syntax.Word {
	return &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: text}}}
}
