package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (a *analysis) call(p path, call *syntax.CallExpr, at place) []path {
	if len(call.Args) == 0 {
		return a.assignments(p, call, at)
	}
	args := call.Args
	// Before a function or a special builtin, some shells keep these.
	for _, assignment := range call.Assigns {
		p = a.put(p, assignment.Name.Value, unknown)
	}
	if len(args) > 1 && args[0].Lit() == "command" && !strings.HasPrefix(args[1].Lit(), "-") {
		args = args[1:]
	}
	argv := words(args)
	if body, ok := a.functions[argv[0]]; ok && len(args) == len(call.Args) {
		at.inFunction = true
		return mapped(a.statement(p, body, at), func(end path) path {
			if end.flow != exiting {
				end.flow = onward
			}
			return end
		})
	}
	if ends, ok := a.builtin(p, args, argv, at); ok {
		return ends
	}
	return a.program(p, argv, at)
}

func (a *analysis) program(p path, argv []string, at place) []path {
	if nested, ok := findInvocation(argv); ok {
		return a.script(p, nested, at.depth)
	}
	switch role := roleOf(argv); {
	case role == harmless, at.piped && isFilter(argv):
		return []path{p.withStatus(false)}
	case p.saved && isHousekeeping(argv):
		return p.orLosing(nothing)
	case role == question:
		return ask(p, unknown, at)
	}
	return p.forgive().orLosing(failure)
}

// ask follows a question. One whose answer is known only passes a status on.
func ask(p path, holds value, at place) []path {
	if holds != unknown {
		return holds.not().asStatus(p)
	}
	return p.orLosing(at.lossOfNo())
}

// builtin follows the commands that steer the shell.
func (a *analysis) builtin(p path, args []*syntax.Word, argv []string, at place) (ends []path, ok bool) {
	switch argv[0] {
	case "exit":
		return a.leave(p, args[1:], exiting, failure), true
	case "return":
		return a.leave(p, args[1:], returning, at.lossOfNo()), true
	case "break":
		p.flow = breaking
	case "continue":
		p.flow = continuing
	case "false":
		return []path{p.losing(failure)}, true
	case "set":
		p.apply(argv[1:])
	case "setopt", "unsetopt":
		for _, name := range argv[1:] {
			p.set(name, argv[0] == "setopt")
		}
	case "trap":
		p = a.setTrap(p, argv[1:], at)
	case "eval":
		return a.list(p, a.parse(strings.Join(argv[1:], " "), at, false).Stmts, at), true
	case "exec":
		if len(args) > 1 {
			return mapped(a.call(p, &syntax.CallExpr{Args: args[1:]}, at), func(end path) path {
				end.flow, end.onExit = exiting, nil
				return end
			}), true
		}
	case "wait":
		if len(args) > 1 {
			return a.wordValue(p, args[len(args)-1]).asStatus(p), true
		}
	case "[", "test":
		return ask(p, a.test(p, args[1:]), at), true
	case "read", "unset":
		for _, name := range argv[1:] {
			p = a.put(p, name, unknown)
		}
		if argv[0] == "read" {
			return p.orLosing(nothing), true
		}
	default:
		return nil, false
	}
	return []path{p.withStatus(false)}, true
}

// leave follows exit or return. A status other than 0 counts as a failure, which a caller may hide.
func (a *analysis) leave(p path, operands []*syntax.Word, to flow, lost loss) []path {
	p.flow = to
	status := nonzeroIf(p.failing)
	if len(operands) > 0 {
		status = a.wordValue(p, operands[0])
		if p.cause == causeList && operands[0].Lit() == "0" {
			p.cause = causeExit
		}
	}
	return mapped(status.asStatus(p), func(end path) path {
		if end.failing {
			return end.losing(lost)
		}
		return end
	})
}

func (a *analysis) setTrap(p path, operands []string, at place) path {
	if operands[0] == "--" {
		operands = operands[1:]
	}
	// The same text gives the same handler, or a trap in a loop would never settle.
	handler, ok := a.handlers[operands[0]]
	if !ok {
		handler = a.parse(strings.TrimPrefix(operands[0], "-"), at, false)
		a.handlers[operands[0]] = handler
	}
	if a.works(handler, 0) {
		a.gaveUp = cmp.Or(a.gaveUp, causeTrap)
	}
	events := strings.Fields(strings.ToUpper(strings.Join(operands[1:], " ")))
	if slices.Contains(events, "EXIT") || slices.Contains(events, "0") {
		p.onExit = handler
	}
	if slices.Contains(events, "ERR") {
		p.onError = handler
	}
	return p
}

// works reports whether a handler does more than tidy up. The status of that would be dropped.
func (a *analysis) works(handler syntax.Node, depth int) bool {
	return runs(handler, func(argv []string) bool {
		if body, isFunction := a.functions[argv[0]]; isFunction {
			a.steps++
			return depth > maxCalls || a.steps > maxSteps || a.works(body, depth+1)
		}
		return isWork(argv) && !isHousekeeping(argv) && argv[0] != "wait"
	})
}

func (a *analysis) assignAll(p path, assignments []*syntax.Assign) path {
	for _, assignment := range assignments {
		p = a.assign(p, assignment)
	}
	return p
}

// assignments have the status of their last command substitution.
func (a *analysis) assignments(p path, call *syntax.CallExpr, at place) []path {
	paths := []path{a.assignAll(p, call.Assigns).withStatus(false)}
	for _, substitution := range substitutions(call) {
		paths = each(paths, func(before path) []path {
			child := before.blame(causeSubstitute)
			child.errexit = false // bash clears it here
			// The shells differ on whether its $? is that from before the assignment.
			ends := slices.Concat(a.subshell(child, substitution.Stmts, at), a.subshell(child.withStatus(p.failing), substitution.Stmts, at))
			return mapped(ends, before.after)
		})
	}
	return paths
}
