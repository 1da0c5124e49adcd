package typed

import (
	"cmp"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// This file walks the statements of a line of PowerShell. It knows the forms in which agents run checks. Of any
// other it still lists the commands, so that a failure is seen, but the line then proves no pass.

// A psWalker is a walker for PowerShell.
type psWalker struct {
	*walker
	// live are the courses that reach the present point, and passed are those that have ended the line with 0.
	live, passed courses
	// effects counts the commands, assignments and exits so far.
	effects int
	// ranScript means that a script has run within this shell, and may have changed its folder.
	ranScript bool
}

func readPowerShell(w *walker) *Line {
	p := &psWalker{walker: w, live: courses{{statuses: map[string]status{succeeded: {value: yes}, lastCode: {value: null}}}}}
	l := &lexer{rest: w.text}
	tokens := l.tokens("")
	p.misread = l.isBroken || strings.ContainsAny(w.text, "‘’‚‛“”„–—―") // PowerShell takes these for quotes and dashes
	p.noticesFunctions = true
	p.hidesExitCode = w.shell.Dialect != WrappedPowerShell
	p.statements(tokens, &scope{dir: w.shell.Dir}, placement{})
	for _, c := range p.live {
		// PowerShell itself goes by $?, and a host may go by $LASTEXITCODE.
		if c.statuses[lastCode].value != null {
			p.exit(c, c.statuses[lastCode])
		}
		if ok := c.statuses[succeeded]; c.statuses[lastCode].value == null || w.shell.Dialect != WrappedPowerShell {
			p.exit(c, status{map[value]value{yes: zero, no: nonZero}[ok.value], ok.suspects})
		}
	}
	p.proven = p.passed.withoutErrors().proven()
	p.provenDespiteErrors = p.passed.proven()
	return p.Line
}

// exit ends the line on one course.
func (p *psWalker) exit(c course, code status) {
	if code.value != nonZero && code.value != yes {
		p.passed = p.passed.plus(courses{c})
	}
	if code.value == "" {
		code.suspects = c.failed
	}
	switch {
	case code.value == zero, code.value == null:
	case c.hadError:
		p.suspectsAfterErrors = union(p.suspectsAfterErrors, code.suspects)
	default:
		p.suspects = union(p.suspects, code.suspects)
	}
}

func (p *psWalker) statements(tokens []token, s *scope, at placement) {
	const maxCourses = 64
	for len(tokens) > 0 {
		if len(p.Steps) > maxSteps || p.effects > 2*maxSteps {
			p.misread = true
			return
		}
		if len(p.live) > maxCourses {
			p.misread = true
			p.live = p.live[:maxCourses]
		}
		tokens = p.statement(tokens, s, at)
	}
}

// statement walks the first statement, and returns the tokens after it.
func (p *psWalker) statement(tokens []token, s *scope, at placement) []token {
	if tokens[0].is(";") {
		return tokens[1:]
	}
	if _, _, _, isIf := clause(tokens, "if"); isIf {
		return p.conditional(tokens, s, at)
	}
	if _, body, rest, isTry := clause(tokens, "try"); isTry {
		return p.try(body, rest, s, at)
	}
	own, rest := cut(tokens, ";")
	switch keyword := own[0].keyword(); {
	case own[0].kind == assignmentToken:
		p.assignment(own, s, at)
	case keyword == "exit", keyword == "throw":
		p.leave(own, s, at)
	case kit.Among("if else elseif try catch finally foreach for while do switch function filter trap return break continue param using class", keyword):
		p.misread = true
		p.groups(own, s, at)
	default:
		p.chain(own, s, at)
	}
	return rest
}

// clause reads a keyword, its condition if it has one, and its block. These may stand on lines of their own.
func clause(tokens []token, keyword string) (condition, body token, rest []token, isThere bool) {
	next := func() (t token) {
		for len(tokens) > 0 && (t.text == "" || t.is(";")) {
			t, tokens = tokens[0], tokens[1:]
		}
		return t
	}
	if next().keyword() != keyword {
		return token{}, token{}, nil, false
	}
	if body = next(); body.kind == parensToken {
		condition, body = body, next()
	}
	return condition, body, tokens, body.kind == bracesToken
}

// conditional walks an if with its other branches, and returns the tokens after them.
func (p *psWalker) conditional(tokens []token, s *scope, at placement) []token {
	var ended courses
	for _, keyword := range slices.Concat([]string{"if"}, slices.Repeat([]string{"elseif"}, maxLoopTurns), []string{"else"}) {
		condition, body, rest, isThere := clause(tokens, keyword)
		if !isThere {
			continue
		}
		tokens = rest
		if slices.ContainsFunc(p.live, func(c course) bool { _, isKnown := c.decides(condition.text); return !isKnown }) {
			p.groups([]token{condition}, s, at)
		}
		taken, others := p.live.where(condition.text, true), p.live.where(condition.text, false)
		if keyword == "else" {
			others = nil
		}
		ended = ended.plus(p.branch(taken, others, s, at, func(s *scope, at placement) { p.statements(body.inner, s, at) }))
		p.live = others
		at.isConditional = true
	}
	p.live = p.live.plus(ended)
	return tokens
}

// branch walks what only some courses reach, and returns how those go on.
func (p *psWalker) branch(taken, others courses, s *scope, at placement, walk func(*scope, placement)) courses {
	// A step is not conditional if it only waits for others to succeed.
	waitsFor := taken.withoutErrors().proven()
	at.isConditional = at.isConditional || slices.ContainsFunc(others.withoutErrors(), func(c course) bool {
		return len(intersection(waitsFor, c.proven)) == len(waitsFor)
	})
	inner := s.clone()
	p.live = taken
	walk(inner, at)
	if p.live != nil {
		s.merge(inner)
	}
	return p.live
}

// try walks a try that has only a finally, and returns the tokens after them.
func (p *psWalker) try(body token, rest []token, s *scope, at placement) []token {
	skipped := p.live.then(func(c course) courses { return courses{c.afterError()} })
	p.statements(body.inner, s, at)
	p.live = p.live.plus(skipped) // an error leaves out the rest of the block
	_, cleanup, after, hasFinally := clause(rest, "finally")
	if !hasFinally {
		return rest
	}
	// The block runs after an exit too, and one of its own would replace that.
	p.misread = p.misread || kit.Matches(`(?i)\bexit\b`, cleanup.text)
	p.statements(cleanup.inner, s, at)
	return after
}

// leave walks exit or throw.
func (p *psWalker) leave(tokens []token, s *scope, at placement) {
	p.effects++
	code := cmp.Or(textOfTokens(tokens[1:]), "0")
	if tokens[0].keyword() == "throw" {
		code = "1"
	}
	p.hidesExitCode = p.hidesExitCode || code != "0" && !strings.EqualFold(code, lastCode)
	p.groups(tokens[1:], s, at)
	for _, c := range p.live {
		p.exit(c, c.statusOf(code))
	}
	p.live = nil
}

// chain walks pipelines with && and || between them.
func (p *psWalker) chain(tokens []token, s *scope, at placement) {
	first, rest := cut(tokens, "&& ||")
	p.pipeline(first, s, at)
	for len(rest) > 0 {
		// All the links behind && share their folder and variables, since each runs only after those before.
		links, after := cut(rest[1:], "||")
		isAnd := rest[0].is("&&")
		if !isAnd {
			links, after = cut(rest[1:], "&& ||")
		}
		taken, others := p.live.where("($?)", isAnd), p.live.where("($?)", !isAnd)
		p.live = others.plus(p.branch(taken, others, s, at, func(s *scope, at placement) { p.chain(links, s, at) }))
		rest = after
	}
}

// groups walks the brackets among some tokens, whose statements may or may not run.
func (p *psWalker) groups(tokens []token, s *scope, at placement) {
	for i, t := range tokens {
		if t.kind != parensToken && t.kind != bracesToken {
			p.expand(t, s) // to notice a subexpression in a string
			continue
		}
		inner := at
		inner.isFiltered = at.isFiltered || t.kind == parensToken
		effects, before := p.effects, p.live
		p.live = before.plus(p.branch(before, before, s, inner, func(s *scope, at placement) { p.statements(t.inner, s, at) }))
		p.live = p.live.plus(p.live.setting(yes)) // as version 5.1 does after brackets
		if t.kind == bracesToken && p.effects == effects {
			p.live = before
		}
		// A method may do anything, and a block may run many times, or elsewhere.
		isCall := i > 0 && t.isJoined && kit.Matches(`(\.|::)\w+\z`, tokens[i-1].text) && !kit.Matches(`(?i)\.(tostring|trim\w*)\z`, tokens[i-1].text)
		p.misread = p.misread || isCall || t.kind == bracesToken && p.effects != effects
	}
}

// assignment walks a statement that sets a variable.
func (p *psWalker) assignment(tokens []token, s *scope, at placement) {
	p.effects++
	name, right := variableName(tokens[0].text), tokens[1:]
	source := textOfTokens(right)
	v := variable{name: name, isExported: !strings.HasPrefix(name, "$")}
	if strings.HasSuffix(tokens[0].text, "+=") {
		source = ""
	}
	p.live = p.live.then(func(c course) courses {
		if copied := c.statusOf(source); copied.value != "" || c.statuses[name].value != "" {
			c = c.with(name, copied.value, copied.suspects...)
		}
		return courses{c}
	})
	at.isFiltered = true
	p.statements(right, s, at)
	other, _ := s.find(variableName(source))
	switch {
	case isVariable(source) && other.saved != nil && other.saved.name == name:
		s.restore(*other.saved)
		return
	case isVariable(source) && !v.isExported && !strings.HasPrefix(variableName(source), "$"):
		v.saved = &other
		other.name = variableName(source)
	case strings.EqualFold(source, "$null"):
		v.isKnown, v.isUnset = true, true
	case len(right) == 1 && kit.Matches(`\A(['"$]|(0|[1-9]\d{0,8})\z)`, source):
		v.value = p.expand(right[0], s)
		v.isKnown = !strings.Contains(v.value, unknown)
		v.isUnset = v.value == "" // only since version 7.5 can a variable be empty
	}
	if !v.isKnown {
		s.unresolved = append(s.unresolved, textOfTokens(tokens))
	}
	s.set(v)
	isErrorAction := name == "$erroractionpreference"
	s.errexit = s.errexit || isErrorAction && strings.EqualFold(v.value, "stop")
	// These change what an error does, or what a program gets.
	p.misread = p.misread || isErrorAction && !kit.Among("stop continue", strings.ToLower(v.value)) ||
		kit.Among(lastCode+" $psdefaultparametervalues $psnativecommandargumentpassing", name) || strings.Contains(name, ":")
}
