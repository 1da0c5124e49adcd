package typed

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// This file walks the pipelines and the commands of a line of PowerShell.

// cmdlets has PowerShell's commands that leave later checks alone, each under the name of its POSIX counterpart.
var cmdlets = []struct{ like, names string }{
	{"cd", "set-location cd sl chdir"},
	{"pushd", "push-location pushd"},
	{"popd", "pop-location popd"},
	{"echo", "write-output echo write write-host out-host out-default out-string"},
	{"tee", "tee-object tee"},
	{"cat", "get-content cat gc type"},
	{"grep", "select-string sls"},
	{"tail", "select-object select"},
	{"awk", "foreach-object foreach % where-object where ? sort-object sort measure-object measure format-table ft format-list fl out-null"},
	{"sed", "out-file set-content add-content"},
	{"sleep", "start-sleep sleep clear-host cls write-warning write-verbose get-date get-location pwd"},
	{"ls", "get-childitem ls dir gci get-item get-command test-path resolve-path join-path split-path write-error convertfrom-json convertto-json"},
	{"cp", "copy-item cp copy move-item mv move new-item ni mkdir md set-itemproperty get-process stop-process"},
	{"rm", "remove-item rm del ri rmdir"},
}

const (
	// windowsAliases are programs on other systems.
	windowsAliases = "write tee cat sort sleep ls cp mv mkdir rm rmdir"
	// otherCmdlet matches the rest of PowerShell's own commands. Any of them may change what a later word means.
	otherCmdlet = `\A((add|clear|enter|get|import|invoke|new|remove|rename|set|start|use|wait)-[a-z]+|` +
		`iex|icm|ipmo|sal|nal|set|sv|nv|rv|clv|si|cli|ren|rni|erase|rd|start|saps|sajb|cd\.\.|cd\\|cd~|[a-z]:)\z`
)

// likeOf returns the POSIX name for one of cmdlets, or "".
func likeOf(name string) string {
	name = strings.ToLower(name)
	for _, row := range cmdlets {
		if kit.Among(row.names, name) && (runtime.GOOS == "windows" || !kit.Among(windowsAliases, name)) {
			return row.like
		}
	}
	return ""
}

// A stage is one command of a pipeline.
type stage struct {
	// tokens lack the redirections, and the operator that calls a command.
	tokens       []token
	redirections [][2]token
	operator     string
	// like is the POSIX name of a cmdlet.
	like string
}

func (p *psWalker) stageOf(tokens []token) (st stage) {
	if len(tokens) > 1 && (tokens[0].is("&") || tokens[0].keyword() == ".") {
		st.operator, tokens = tokens[0].text, tokens[1:]
	}
	for i := 0; i < len(tokens); i++ {
		switch t := tokens[i]; {
		case t.kind == redirectionToken && !strings.Contains(t.text, "&") && i+1 < len(tokens):
			i++
			st.redirections = append(st.redirections, [2]token{t, tokens[i]})
		case t.kind == redirectionToken:
			st.redirections = append(st.redirections, [2]token{t})
		case t.kind == operatorToken: // it starts a job
			p.misread = true
		default:
			st.tokens = append(st.tokens, t)
		}
	}
	if st.tokens != nil {
		st.like = likeOf(st.tokens[0].keyword())
	}
	return st
}

// operands returns the words of a cmdlet that are neither parameters nor the values of the common ones.
func (p *psWalker) operands(st stage, s *scope) (words []string) {
	for i, t := range st.tokens[1:] {
		if !strings.HasPrefix(t.text, "-") && !kit.Among("-erroraction -ea -encoding -width", st.tokens[i].keyword()) {
			words = append(words, p.expand(t, s))
		}
	}
	return words
}

// has reports whether a cmdlet has a parameter that begins with one of some letters.
func (st stage) has(letters string) bool {
	return slices.ContainsFunc(st.tokens, func(t token) bool { return kit.Matches(`\A-[`+letters+`]`, t.keyword()) })
}

// pipeline walks commands with | between them. $? is false if any of them has failed.
func (p *psWalker) pipeline(tokens []token, s *scope, at placement) {
	var stages []stage
	for len(tokens) > 0 {
		own, rest := cut(tokens, "|")
		if st := p.stageOf(own); st.tokens != nil {
			stages = append(stages, st)
		}
		tokens = rest[min(1, len(rest)):]
	}
	// The output goes from left to right, so each stage's placement follows from that of the next.
	placements := make([]placement, len(stages))
	for i, st := range slices.Backward(stages) {
		placements[i] = p.redirected(st, s, at)
		at = p.feeding(st, s, placements[i])
	}
	before := p.live
	p.live = p.live.setting(yes)
	for i, st := range stages {
		p.command(st, s, placements[i])
		if st.like == "tail" && st.has("fi") { // -First and -Index end the stages before, and take that for a success
			p.live = p.live.plus(before.setting(yes))
		}
	}
	if slices.ContainsFunc(stages, func(st stage) bool {
		return st.like == "" && !st.isExpression() || st.like == "sed" || st.like == "tee"
	}) {
		p.live = p.live.plus(before.then(func(c course) courses { return courses{c.afterError()} }))
	}
}

// redirected notes where a stage's redirections send its output.
func (p *psWalker) redirected(st stage, s *scope, at placement) placement {
	for _, redirection := range st.redirections {
		operator, file := redirection[0].text, redirection[1]
		at.redirectsErrors = at.redirectsErrors || strings.ContainsAny(operator[:1], "2*")
		if file.text != "" {
			at = writing(at, p.expand(file, s), s, kit.Among("> 1> *>", operator))
		}
	}
	return at
}

// feeding returns the placement of the stage before this one.
func (p *psWalker) feeding(st stage, s *scope, at placement) placement {
	at.redirectsErrors = false
	switch files := p.operands(st, s); {
	case st.like == "sed" && len(files) == 1:
		return writing(at, files[0], s, !st.has("a") && st.tokens[0].keyword() != "add-content")
	case st.like == "tee" && len(files) == 1 && !st.has("v"):
		at.writesTo = writing(at, files[0], s, false).writesTo
	case st.like != "echo" && st.like != "tee":
		at.isFiltered = true
	}
	return at
}

// writing sends output to a file. With takesAll, the file has all of stdout and nothing older.
func writing(at placement, file string, s *scope, takesAll bool) placement {
	isKnown := !strings.Contains(file, unknown)
	if isKnown {
		at.writesTo = append(slices.Clone(at.writesTo), s.resolve(slashed(file)))
	}
	if isKnown && takesAll {
		at.logFile = s.resolve(slashed(file))
	} else {
		at.isFiltered = true
	}
	return at
}

// slashed spells a path with forward slashes. PowerShell takes both kinds on every system.
func slashed(path string) string { return strings.ReplaceAll(path, `\`, "/") }

func (st stage) isExpression() bool {
	return st.tokens[0].kind != wordToken || st.operator == "" && kit.Matches(`\A(['"$@\[!+-]|[\d.]*\d\z)`, st.tokens[0].text)
}

func (p *psWalker) command(st stage, s *scope, at placement) {
	// Brackets have their own $?, which must not replace that of the earlier stages.
	earlier := p.live
	p.groups(st.tokens, s, at)
	p.live = p.live.plus(earlier)
	if st.isExpression() {
		text := textOfTokens(st.tokens)
		assigns := slices.ContainsFunc(st.tokens, func(t token) bool { return kit.Matches(`\A[^'"]*(=|\+\+|--\z)`, t.keyword()) })
		p.misread = p.misread || st.operator != "" || assigns && !kit.Matches(`(?i)\A\[(system\.)?console\]::`, text)
		return
	}
	at.after = p.live.withoutErrors().proven()
	at.isConditional = at.isConditional || len(p.live.withoutErrors()) == 0
	step := &Step{Dir: s.dir, placement: at}
	p.add(step)
	name := slashed(p.expand(st.tokens[0], s))
	switch {
	case st.like != "":
		p.cmdlet(step, st, s)
	case st.operator == "." || activates(name):
		step.words = []string{".", name}
		s.source(step, !strings.Contains(name, unknown))
		p.misread = p.misread || !activates(name)
		p.mayFail(step)
	default:
		p.program(step, name, st, s)
	}
	if !kit.Among("echo tail awk", st.like) {
		p.effects++
	}
}

func (p *psWalker) cmdlet(step *Step, st stage, s *scope) {
	operands := p.operands(st, s)
	step.words = append([]string{st.like}, operands...)
	step.isHarmless = kit.Among("echo tee grep tail awk sed sleep", st.like)
	namesDrive := slices.ContainsFunc(operands, func(word string) bool { return kit.Matches(`(?i)\A(env|function|alias|variable):`, word) })
	switch {
	case kit.Among("cd pushd popd", st.like):
		p.setLocation(step, st, s)
	case namesDrive && st.like == "rm" && len(operands) == 1 && kit.Matches(`(?i)\Aenv:[\\/]?\w+\z`, operands[0]):
		s.set(variable{name: strings.TrimLeft(operands[0][len("env:"):], `\/`), isKnown: true, isExported: true, isUnset: true})
	case namesDrive && kit.Among("rm cp sed", st.like):
		p.misread = true
	}
	p.mayFail(step)
}

// mayFail follows a command that sets only $?.
func (p *psWalker) mayFail(step *Step) {
	p.live = p.live.then(func(c course) courses {
		if step.isHarmless {
			return courses{c.passing(step)}
		}
		return courses{c.passing(step), c.failing(step)}
	})
}

func (p *psWalker) setLocation(step *Step, st stage, s *scope) {
	isExact := len(step.words) <= 2 && !st.has("s") // -StackName
	if len(step.words) > 1 {
		target := slashed(step.words[1])
		if target == "~" || strings.HasPrefix(target, "~/") {
			target = cmp.Or(p.shell.home(), unknown) + target[1:]
		}
		step.words[1] = target
		isPattern := strings.ContainsAny(target, "*?[") && !st.has("l") // -LiteralPath
		isExact = isExact && !strings.Contains(target, unknown) && !isPattern && !kit.Among("- +", target)
	} else {
		isExact = isExact && st.like == "popd" // where a bare one leads depends on the version
	}
	before := s.dir
	p.changeFolder(step, textOfTokens(st.tokens), s, isExact)
	p.stayIfMissing(s, before)
}

// program walks the call of a program or a script.
func (p *psWalker) program(step *Step, name string, st stage, s *scope) {
	arguments, isExact := p.arguments(st.tokens[1:], s)
	step.words = append([]string{name}, arguments...)
	isScript := strings.EqualFold(filepath.Ext(name), ".ps1")
	p.describe(step, textOfTokens(st.tokens), s, isExact && !strings.Contains(name, unknown))
	if isScript && step.isExact {
		step.Argv = slices.Concat([]string{p.shell.Dialect.program(), "-NoProfile", "-File"}, step.words)
	}
	isProgram := !strings.Contains(name, unknown) && likeOf(name) == "" && !kit.Matches(otherCmdlet, strings.ToLower(name))
	p.misread = p.misread || !isProgram || step.IsCheck && (p.ranScript || !step.isExact)
	p.ranScript = p.ranScript || isScript
	// On Windows npm is a script, and in many versions it does not get a bare --, nor pass on the options behind it.
	p.misread = p.misread || runtime.GOOS == "windows" && name == "npm" && strings.Contains(textOfTokens(st.tokens), " -- -")
	mayBeOld := p.shell.Dialect != PowerShell
	step.mayFailFalsely = step.redirectsErrors && (p.shell.Dialect == WindowsPowerShell || mayBeOld && s.errexit)
	p.live = p.live.then(func(c course) courses {
		passed := c.passing(step).with(lastCode, zero)
		failed := c.failing(step).with(lastCode, nonZero, step)
		if s.errexit {
			p.suspects = union(p.suspects, []*Step{step})
		}
		if mayBeOld && step.redirectsErrors {
			return courses{passed, failed, passed.failing(step)}
		}
		return courses{passed, failed}
	})
}
