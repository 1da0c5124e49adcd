package shell

import "mvdan.cc/sh/v3/syntax"

func (a *analysis) command(p path, command syntax.Command, at place) []path {
	if binary, ok := command.(*syntax.BinaryCmd); ok {
		if isPipe(binary) {
			return a.pipeline(p, binary, at)
		}
		return a.andOr(p, binary, at)
	}
	// Any other command replaces the statuses of the last pipeline, once it has read them.
	return mapped(a.singleCommand(p, command, at), func(end path) path { return a.put(end, firstStage, unknown) })
}

func (a *analysis) singleCommand(p path, command syntax.Command, at place) []path {
	switch command := command.(type) {
	case nil:
		return []path{p.withStatus(false)}
	case *syntax.CallExpr:
		return a.call(p, command, at)
	case *syntax.DeclClause:
		return []path{a.assignAll(p, command.Args).withStatus(false)}
	case *syntax.Block:
		return a.list(p, command.Stmts, at)
	case *syntax.Subshell:
		return a.subshell(p, command.Stmts, at)
	case *syntax.IfClause:
		return a.conditional(p, command, actsOnAnswer(&syntax.IfClause{Then: command.Then, Else: command.Else}), at)
	case *syntax.CaseClause:
		return a.cases(p, command, at)
	case *syntax.WhileClause:
		return a.whileLoop(p, command, at)
	case *syntax.ForClause:
		return a.forLoop(p, command, at)
	case *syntax.TestClause:
		return ask(p, a.extendedTest(p, command.X), at)
	case *syntax.ArithmCmd:
		if after, assigned := a.arithmeticEffects(p, command); assigned {
			return after.orLosing(nothing)
		}
		return ask(p, a.arithmetic(p, command.X), at)
	case *syntax.LetClause:
		after, _ := a.arithmeticEffects(p, command)
		return after.orLosing(nothing)
	case *syntax.TimeClause:
		return a.statement(p, command.Stmt, at)
	case *syntax.FuncDecl:
		a.functions[command.Name.Value] = command.Body
		return []path{p.withStatus(false)}
	}
	a.gaveUp = causeComplex
	return nil
}

func (a *analysis) andOr(p path, list *syntax.BinaryCmd, at place) []path {
	isOr := list.Op == syntax.OrStmt
	// A guard, such as `grep -q TODO x && exit 1`, or a fallback, such as `[ -d x ] || make x`.
	answered := runs(list.Y, isJump) || assigns(list.Y) || isOr && asksOrWorks(list.Y)
	return then(a.statement(p, list.X, at.asTested()), func(left path) []path {
		if answered {
			left = left.forgive()
		}
		if left.failing != isOr {
			return []path{left}
		}
		if isOr {
			left = left.blame(causeOr)
		}
		return a.statement(left, list.Y, at)
	})
}

func asksOrWorks(stmt *syntax.Stmt) bool {
	_, isTest := stmt.Cmd.(*syntax.TestClause)
	return isTest || runs(stmt, func(argv []string) bool { return roleOf(argv) != harmless })
}

func isPipe(node syntax.Node) bool {
	binary, isBinary := node.(*syntax.BinaryCmd)
	return isBinary && (binary.Op == syntax.Pipe || binary.Op == syntax.PipeAll)
}

func stagesOf(stmt *syntax.Stmt) []*syntax.Stmt {
	if pipe, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && isPipe(pipe) {
		return append(stagesOf(pipe.X), stagesOf(pipe.Y)...)
	}
	return []*syntax.Stmt{stmt}
}

func (a *analysis) pipeline(p path, pipe *syntax.BinaryCmd, at place) []path {
	paths := []path{p}
	for i, stage := range stagesOf(&syntax.Stmt{Cmd: pipe}) {
		at.piped = at.piped || i > 0
		paths = each(paths, func(before path) []path {
			start := before.withStatus(p.failing)
			if i > 0 && !p.pipefail {
				start = start.blame(causePipeline)
			}
			return mapped(a.subshell(start, []*syntax.Stmt{stage}, at), func(end path) path {
				if i == 0 {
					return a.put(end, firstStage, nonzeroIf(end.failing))
				}
				return end.withStatus(end.failing || p.pipefail && before.failing)
			})
		})
	}
	return paths
}

// conditional follows an if, an elif or an else.
func (a *analysis) conditional(p path, clause *syntax.IfClause, answered bool, at place) []path {
	if len(clause.Cond) == 0 {
		return a.list(p, clause.Then, at)
	}
	return then(a.list(p, clause.Cond, at.asTested()), func(tested path) []path {
		if answered {
			tested = tested.forgive()
		}
		tested = tested.blame(causeCondition)
		switch {
		case !tested.failing:
			return a.list(tested, clause.Then, at)
		case clause.Else != nil:
			return a.conditional(tested, clause.Else, answered, at)
		}
		return []path{tested.withStatus(false)}
	})
}

func (a *analysis) cases(p path, clause *syntax.CaseClause, at place) []path {
	subject := a.wordValue(p, clause.Word)
	var ends []path
	for _, item := range clause.Items {
		certain, possible := false, false
		for _, pattern := range item.Patterns {
			equal := compare(subject, "==", a.wordValue(p, pattern))
			certain = certain || equal == nonzero || pattern.Lit() == "*"
			possible = possible || equal != zero
		}
		switch {
		case !possible:
		case len(item.Stmts) == 0:
			ends = append(ends, p.withStatus(false))
		default:
			ends = append(ends, a.list(p, item.Stmts, at)...)
		}
		if certain {
			return ends
		}
	}
	return append(ends, p.withStatus(false))
}

// loop repeats round until no new path comes of it. A round breaks to end the loop.
func loop(p path, at place, round func(path) []path) []path {
	var ends []path
	// The first round may see the status from before the loop, but one without any round ends in 0.
	seen := map[path]bool{p: true, p.withStatus(false): true}
	for queue := []path{p, p.withStatus(false)}; len(queue) > 0; queue = queue[1:] {
		for _, end := range round(queue[0].blame(goingOn(queue[0], at))) {
			switch end.flow {
			case breaking:
				end.flow = onward
				ends = append(ends, end)
			case onward, continuing:
				end.flow = onward
				if !seen[end] {
					seen[end] = true
					queue = append(queue, end)
				}
			case returning, exiting:
				ends = append(ends, end)
			}
		}
	}
	return ends
}

func (a *analysis) forLoop(p path, clause *syntax.ForClause, at place) []path {
	if iteration, ok := clause.Loop.(*syntax.WordIter); ok && iteration.Name != nil { // zsh allows several names
		p = a.put(p, iteration.Name.Value, unknown)
	}
	if header, ok := clause.Loop.(*syntax.CStyleLoop); ok {
		p = a.forgetNumbers(p, header)
	}
	return loop(p, at, func(start path) []path {
		done := start
		done.flow = breaking
		return append(a.list(start, clause.Do, at), done)
	})
}

func (a *analysis) whileLoop(p path, clause *syntax.WhileClause, at place) []path {
	// `until ready` and `while ! ready` end when the command has succeeded after all.
	retries := len(clause.Cond) == 1 && clause.Until != clause.Cond[0].Negated && !runs(&syntax.Block{Stmts: clause.Do}, isWork)
	return loop(p, at, func(start path) []path {
		return then(a.list(start, clause.Cond, at.asTested()), func(tested path) []path {
			tested = tested.forgive().blame(causeCondition)
			if tested.failing == clause.Until {
				return a.list(tested, clause.Do, at)
			}
			if retries {
				tested.loss, tested.cause = p.loss, p.cause
			}
			tested.flow = breaking
			return []path{tested.withStatus(start.failing)}
		})
	})
}

// forgetNumbers makes every variable that a node names unknown.
func (a *analysis) forgetNumbers(p path, node syntax.Node) path {
	for inner := range syntax.Preorder(node) {
		p = a.put(p, literal(inner), unknown)
	}
	return p
}
