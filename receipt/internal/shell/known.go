package shell

import (
	"iter"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/devstate.git/receipt/internal/kit"
)

// This file lists the constructs whose meaning the analysis knows. Whatever it does not list is doubt.

// A vetting goes through one piece of shell text.
type vetting struct {
	shell invocation
	file  *syntax.File
	// isWhole is false for the text of an eval or a trap.
	isWhole bool
	// around holds the nodes that enclose the present one, outermost first.
	around []syntax.Node
	// searched counts the nodes that were looked through on behalf of others.
	searched int
}

// maxSearched keeps a long script from taking quadratic time.
const maxSearched = 2_000_000

func (v *vetting) search(within syntax.Node) iter.Seq[syntax.Node] {
	return func(yield func(syntax.Node) bool) {
		for node := range syntax.Preorder(within) {
			v.searched++
			if !yield(node) {
				return
			}
		}
	}
}

// vet returns why a text cannot be followed in its shell.
func vet(file *syntax.File, shell invocation, isWhole bool) (why cause) {
	v := &vetting{shell: shell, file: file, isWhole: isWhole}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch {
		case node == nil:
			v.around = v.around[:len(v.around)-1]
			return true
		case why != noCause:
		case v.searched > maxSearched:
			why = causeComplex
		case shell.isPortable() && isExtension(node):
			why = causeDialect
		case v.dropsStatusOfWork(node):
			why = causeSubstitute
		case !v.knows(node):
			why = causeUnknown
		default:
			v.around = append(v.around, node)
			return true
		}
		return false
	})
	return why
}

// isExtension reports what dash lacks. It takes much of that for something else, and goes on.
func isExtension(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause, *syntax.ArrayExpr, *syntax.CStyleLoop:
		return true
	case *syntax.DeclClause:
		return !kit.Among("export local", node.Variant.Value)
	case *syntax.Assign:
		return node.Append || node.Index != nil
	case *syntax.SglQuoted:
		return node.Dollar
	case *syntax.ParamExp:
		return node.Index != nil || parameterName(node) == firstStage
	case *syntax.FuncDecl:
		return node.RsrvWord
	case *syntax.CallExpr:
		argv := words(node.Args)
		return len(argv) > 0 && (kit.Among("[ test", argv[0]) && slices.Contains(argv, "==") || argv[0] == "trap" && slices.Contains(argv, "ERR"))
	}
	return false
}

func (v *vetting) knows(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.File, *syntax.Comment, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted, *syntax.ExtGlob,
		*syntax.CmdSubst, *syntax.ProcSubst, *syntax.ArithmExp, *syntax.ParenArithm, *syntax.ArrayExpr, *syntax.ArrayElem,
		*syntax.Block, *syntax.Subshell, *syntax.IfClause, *syntax.WhileClause, *syntax.CaseClause, *syntax.WordIter,
		*syntax.TestClause, *syntax.BinaryTest, *syntax.UnaryTest, *syntax.ParenTest, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop:
		return true
	case *syntax.Stmt:
		return !node.Coprocess && !node.Disown && (!node.Negated || isPlainCondition(node))
	case *syntax.Redirect:
		return node.N == nil || !strings.HasPrefix(node.N.Value, "{") // which sets a variable
	case *syntax.ForClause:
		return !node.Select
	case *syntax.CaseItem:
		return node.Op == syntax.Break
	case *syntax.TimeClause:
		return node.Stmt != nil && (!v.shell.isPortable() && v.shell.shell() != "zsh" || v.runsOnlyPrograms(node.Stmt))
	case *syntax.BinaryCmd:
		return !isPipe(node) || !v.shell.keepsLastStage() || v.runsOnlyPrograms(node.Y)
	case *syntax.UnaryArithm, *syntax.BinaryArithm:
		return !assignsNumber(node) || v.isStatementOfArithmetic()
	case *syntax.ParamExp:
		return v.knowsParameter(node)
	case *syntax.Assign:
		return node.Name != nil // an option of declare has none
	case *syntax.DeclClause:
		return v.knowsDeclaration(node)
	case *syntax.FuncDecl:
		return v.knowsFunction(node)
	case *syntax.CallExpr:
		return len(node.Args) == 0 || v.knowsCall(node)
	}
	return false
}

// dropsStatusOfWork reports a substitution whose status nothing takes, unless it only looks something up.
func (v *vetting) dropsStatusOfWork(node syntax.Node) bool {
	switch node.(type) {
	case *syntax.CmdSubst:
		call, isCall := v.nearest(isCommand).(*syntax.CallExpr)
		if isCall && len(call.Args) == 0 {
			return false // an assignment has its status
		}
	case *syntax.ProcSubst:
	default:
		return false
	}
	return runs(node, func(argv []string) bool { return !isLookup(argv) })
}

func isCommand(node syntax.Node) bool {
	switch node.(type) {
	case syntax.Command, *syntax.Redirect:
		return true
	}
	return false
}

// nearest returns the innermost of the enclosing nodes that matches, or nil.
func (v *vetting) nearest(matches func(syntax.Node) bool) syntax.Node {
	for _, node := range slices.Backward(v.around) {
		if matches(node) {
			return node
		}
	}
	return nil
}

// isPlainCondition accepts simple commands, alone or in a pipeline, and bash's tests.
func isPlainCondition(stmt *syntax.Stmt) bool {
	return !slices.ContainsFunc(stagesOf(stmt), func(stage *syntax.Stmt) bool {
		switch stage.Cmd.(type) {
		case *syntax.CallExpr, *syntax.TestClause, *syntax.ArithmCmd:
			return false
		}
		return true
	})
}

// isAtTop reports a command that the script's own shell runs, outside any compound command.
func (v *vetting) isAtTop() bool {
	return v.isWhole && v.nearest(func(node syntax.Node) bool {
		list, isList := node.(*syntax.BinaryCmd)
		return isCommand(node) && (!isList || list.Op != syntax.AndStmt)
	}) == nil
}

func isFunction(node syntax.Node) bool {
	_, is := node.(*syntax.FuncDecl)
	return is
}

func assignsNumber(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.UnaryArithm:
		return node.Op == syntax.Inc || node.Op == syntax.Dec
	case *syntax.BinaryArithm:
		return strings.HasSuffix(node.Op.String(), "=") && !kit.Among("== != <= >=", node.Op.String())
	}
	return false
}

// isStatementOfArithmetic is true right inside (( )) or let, where an assignment is certain to happen.
func (v *vetting) isStatementOfArithmetic() bool {
	switch v.around[len(v.around)-1].(type) {
	case *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop:
		return true
	}
	return false
}

func (v *vetting) knowsParameter(param *syntax.ParamExp) bool {
	if parameterName(param) == firstStage {
		return (param.Param.Value == "pipestatus") == (v.shell.shell() == "zsh") && v.nearest(isPipe) == nil
	}
	return param.Exp == nil || param.Exp.Op != syntax.AssignUnset && param.Exp.Op != syntax.AssignUnsetOrNull
}

// knowsDeclaration accepts a local variable only if it hides no other, as the analysis has one scope.
func (v *vetting) knowsDeclaration(clause *syntax.DeclClause) bool {
	if clause.Variant.Value == "export" {
		return true
	}
	function := v.nearest(isFunction)
	leaks := func(local *syntax.Assign) bool {
		return local.Name == nil || v.mentions(v.file, local.Name.Value) > v.mentions(function, local.Name.Value)
	}
	return kit.Among("local declare typeset", clause.Variant.Value) && function != nil && !slices.ContainsFunc(clause.Args, leaks)
}

// mentions counts a name's occurrences, as a variable or as any other word.
func (v *vetting) mentions(node syntax.Node, name string) (count int) {
	for inner := range v.search(node) {
		if literal, isLiteral := inner.(*syntax.Lit); isLiteral && literal.Value == name {
			count++
		}
	}
	return count
}

// knowsFunction accepts one that is defined once and for certain, and takes the place of nothing known.
func (v *vetting) knowsFunction(function *syntax.FuncDecl) bool {
	if function.Name == nil || !v.isWhole || len(v.around) != 2 || v.around[1].(*syntax.Stmt).Background {
		return false
	}
	name := function.Name.Value
	isHook := strings.HasPrefix(name, "TRAP") || strings.HasPrefix(name, "command_not_found") || kit.Among("zshexit chpwd", name)
	return !isHook && !isBuiltin(name) && !isLookup([]string{name}) && v.definitions(name) == 1
}

func (v *vetting) definitions(name string) (count int) {
	for node := range v.search(v.file) {
		if function, is := node.(*syntax.FuncDecl); is && function.Name != nil && function.Name.Value == name {
			count++
		}
	}
	return count
}

// runsOnlyPrograms reports a simple command or a pipeline that cannot change the shell that runs it.
func (v *vetting) runsOnlyPrograms(stmt *syntax.Stmt) bool {
	return !slices.ContainsFunc(stagesOf(stmt), func(stage *syntax.Stmt) bool {
		argv := simpleCommand(stage)
		return len(argv) == 0 || isBuiltin(argv[0]) || v.definitions(argv[0]) > 0
	})
}
