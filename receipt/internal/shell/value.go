package shell

import (
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// A value is all that the analysis knows of a number. That is enough to follow
// an exit status through variables and comparisons.
type value uint8

const (
	unknown value = iota
	zero
	nonzero
)

// Slots for the statuses that the shell itself keeps.
const (
	lastJob    = "!"
	firstStage = "PIPESTATUS[0]"
)

func nonzeroIf(condition bool) value {
	if condition {
		return nonzero
	}
	return zero
}

func (v value) not() value {
	if v == unknown {
		return unknown
	}
	return nonzeroIf(v == zero)
}

// asStatus returns the paths on which $? is v.
func (v value) asStatus(p path) []path {
	if v == unknown {
		return p.orLosing(nothing)
	}
	return []path{p.withStatus(v == nonzero)}
}

func (a *analysis) get(p path, name string) value {
	if name == "?" {
		return nonzeroIf(p.failing)
	}
	if bit := a.slots[name]; p.known&bit != 0 {
		return nonzeroIf(p.nonzero&bit != 0)
	}
	return unknown
}

// put stores v. Past 64 variables the bit is 0, and the value stays unknown.
func (a *analysis) put(p path, name string, v value) path {
	bit, ok := a.slots[name]
	if !ok && v != unknown {
		bit = 1 << len(a.slots)
		a.slots[name] = bit
	}
	p.known, p.nonzero = p.known&^bit, p.nonzero&^bit
	if v != unknown {
		p.known |= bit
	}
	if v == nonzero {
		p.nonzero |= bit
	}
	return p
}

func (a *analysis) assign(p path, assignment *syntax.Assign) path {
	if assignment.Name == nil || assignment.Naked {
		return p
	}
	v := unknown
	if assignment.Value != nil && assignment.Index == nil && !assignment.Append {
		v = a.wordValue(p, assignment.Value)
		if param, ok := solePart(assignment.Value.Parts).(*syntax.ParamExp); ok {
			name := parameterName(param)
			p.saved = p.saved || name == "?" || name == firstStage
		}
	}
	return a.put(p, assignment.Name.Value, v)
}

func (a *analysis) wordValue(p path, word *syntax.Word) value {
	switch part := solePart(word.Parts).(type) {
	case *syntax.ParamExp:
		return a.get(p, parameterName(part))
	case *syntax.ArithmExp:
		return a.arithmetic(p, part.X)
	}
	// An exit status is taken modulo 256.
	if n, err := strconv.ParseUint(unquote(word.Parts, false), 10, 8); err == nil {
		return nonzeroIf(n != 0)
	}
	return unknown
}

// parameterName returns "" for an expansion that alters the value.
func parameterName(param *syntax.ParamExp) string {
	hasDefault := param.Exp != nil && (param.Exp.Op == syntax.DefaultUnset || param.Exp.Op == syntax.DefaultUnsetOrNull)
	if param.Param == nil || param.Excl || param.Length || param.Slice != nil || param.Repl != nil || param.Exp != nil && !hasDefault {
		return ""
	}
	name := param.Param.Value
	if param.Index != nil {
		name += "[" + literal(param.Index) + "]"
	}
	if name == "PIPESTATUS" || name == "pipestatus[1]" {
		return firstStage
	}
	return name
}

func literal(node syntax.Node) string {
	if word, ok := node.(*syntax.Word); ok {
		return word.Lit()
	}
	return ""
}

func (a *analysis) arithmetic(p path, expr syntax.ArithmExpr) value {
	switch expr := expr.(type) {
	case *syntax.Word:
		if syntax.ValidName(expr.Lit()) {
			return a.get(p, expr.Lit())
		}
		return a.wordValue(p, expr)
	case *syntax.ParenArithm:
		return a.arithmetic(p, expr.X)
	case *syntax.BinaryArithm:
		x, y := a.arithmetic(p, expr.X), a.arithmetic(p, expr.Y)
		switch expr.Op {
		case syntax.Add, syntax.Or, syntax.OrArit, syntax.AddAssgn, syntax.OrAssgn:
			if x == nonzero || y == nonzero {
				return nonzero
			}
			return min(x, y)
		default:
			return compare(x, expr.Op.String(), y)
		}
	}
	return unknown
}

// arithmeticEffects applies the assignments in an arithmetic command.
func (a *analysis) arithmeticEffects(p path, command syntax.Node) (after path, assigned bool) {
	for node := range syntax.Preorder(command) {
		switch expr := node.(type) {
		case *syntax.UnaryArithm:
			switch expr.Op {
			case syntax.Inc:
				p, assigned = a.put(p, literal(expr.X), nonzero), true
			case syntax.Dec:
				p, assigned = a.put(p, literal(expr.X), unknown), true
			}
		case *syntax.BinaryArithm:
			switch expr.Op.String() {
			case "=", "+=", "|=", "-=", "*=", "/=", "%=", "&=", "^=", "<<=", ">>=":
				v := a.arithmetic(p, expr)
				if expr.Op == syntax.Assgn {
					v = a.arithmetic(p, expr.Y)
				}
				p, assigned = a.put(p, literal(expr.X), v), true
			}
		}
	}
	return p, assigned
}

// compare returns nonzero if the comparison holds, and zero if it does not.
func compare(x value, operator string, y value) value {
	if x == unknown || y == unknown || x == nonzero && y == nonzero {
		return unknown
	}
	switch operator {
	case "-eq", "==":
		return nonzeroIf(x == y)
	case "-ne", "!=":
		return nonzeroIf(x != y)
	case "-gt", ">":
		return nonzeroIf(x > y)
	case "-lt", "<":
		return nonzeroIf(x < y)
	}
	return unknown
}

// test evaluates the operands of test or [, as compare does.
func (a *analysis) test(p path, operands []*syntax.Word) value {
	if n := len(operands); n > 0 && operands[n-1].Lit() == "]" {
		operands = operands[:n-1]
	}
	if len(operands) < 3 {
		return unknown
	}
	first := a.comparison(p, operands[0], operands[1].Lit(), operands[2])
	switch {
	case len(operands) == 3:
		return first
	case len(operands) == 7 && operands[3].Lit() == "-a":
		return both(first, a.test(p, operands[4:]))
	case len(operands) == 7 && operands[3].Lit() == "-o":
		return both(first.not(), a.test(p, operands[4:]).not()).not()
	}
	return unknown
}

// extendedTest evaluates the expression in [[ ]], as compare does.
func (a *analysis) extendedTest(p path, expr syntax.TestExpr) value {
	binary, ok := expr.(*syntax.BinaryTest)
	if !ok {
		return unknown
	}
	switch binary.Op {
	case syntax.AndTest:
		return both(a.extendedTest(p, binary.X), a.extendedTest(p, binary.Y))
	case syntax.OrTest:
		return both(a.extendedTest(p, binary.X).not(), a.extendedTest(p, binary.Y).not()).not()
	default:
		x, xOK := binary.X.(*syntax.Word)
		y, yOK := binary.Y.(*syntax.Word)
		if !xOK || !yOK {
			return unknown
		}
		return a.comparison(p, x, binary.Op.String(), y)
	}
}

func (a *analysis) comparison(p path, x *syntax.Word, operator string, y *syntax.Word) value {
	if operator == "=" {
		operator = "=="
	}
	return compare(a.wordValue(p, x), operator, a.wordValue(p, y))
}

func both(x, y value) value {
	if x == zero || y == zero {
		return zero
	}
	return min(x, y)
}
