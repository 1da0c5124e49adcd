package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/devstate.git/receipt/internal/kit"
)

// The builtins that steer a shell or set its variables, in any of the dialects. Any other word is a program.
const (
	followedBuiltins = "exit return break continue set setopt unsetopt shopt trap eval exec command wait read unset source ."
	otherBuiltins    = "alias autoload bg builtin bye coproc declare disable disown emulate enable export fc fg float functions getln " +
		"getopts integer let local logout mapfile nocorrect noglob readarray readonly repeat sched suspend typeset unfunction vared " +
		"zmodload zparseopts -"
)

func isBuiltin(name string) bool { return kit.Among(followedBuiltins+" "+otherBuiltins, name) }

func (v *vetting) knowsCall(call *syntax.CallExpr) bool {
	argv := words(call.Args)
	name, operands := argv[0], argv[1:]
	isLiteral := !strings.Contains(strings.Join(argv, " "), expansion)
	switch name {
	case "return":
		return v.nearest(isFunction) != nil && len(operands) <= 1
	case "exit":
		return len(operands) <= 1
	case "break", "continue":
		return len(operands) == 0 && v.isInLoop()
	case "set":
		var asked options
		isKnown := asked.apply(operands).known && (isLiteral || operands[0] == "--")
		// An older dash exits at pipefail. That is safe only if it ends the whole script.
		return isKnown && (!asked.pipefail || !v.shell.isPortable() || v.isAtTop())
	case "setopt", "unsetopt":
		var ignored options
		return v.shell.shell() == "zsh" && !slices.ContainsFunc(operands, func(option string) bool { return !ignored.set(option, true) })
	case "shopt":
		return v.shell.shell() == "bash" && !slices.ContainsFunc(operands, func(option string) bool { return !kit.Among("-s -u "+globOptions, option) })
	case "trap":
		return v.knowsTrap(operands)
	case "eval":
		return isLiteral
	case "exec", "command":
		return len(operands) == 0 || roleOf(argv) == question ||
			!isBuiltin(operands[0]) && !strings.HasPrefix(operands[0], "-") && v.definitions(operands[0]) == 0
	case "source", ".":
		return len(operands) > 0 && setsOnlyVariables(operands[0])
	case "wait", "unset":
		return !slices.ContainsFunc(operands, func(word string) bool { return strings.HasPrefix(word, "-") }) && (isLiteral || name == "wait")
	case "[", "test":
		return v.shell.shell() == "bash" || !slices.Contains(operands, "==")
	case "printf", "print":
		return len(operands) == 0 || !strings.HasPrefix(operands[0], "-v")
	}
	return !kit.Among(otherBuiltins, name) && v.namesProgram(call.Args[0])
}

// namesProgram takes a variable from outside for the name of a program. One that the script sets, or
// that an outer shell has put into its text, may be anything.
func (v *vetting) namesProgram(word *syntax.Word) bool {
	if strings.Contains(unquote(word.Parts, false), "/") {
		return true
	}
	for node := range syntax.Preorder(word) {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			return runs(node, func(argv []string) bool { return roleOf(argv) == question }) // $(which tool)
		case *syntax.ParamExp:
			if node.Param == nil || strings.Contains(expansion, "{"+node.Param.Value+"}") || v.maySteer(node.Param.Value) {
				return false
			}
		}
	}
	return true
}

// maySteer reports a variable that the script sets to anything but a plain program's name.
func (v *vetting) maySteer(variable string) bool {
	for node := range v.search(v.file) {
		var values []*syntax.Word
		if assignment, is := node.(*syntax.Assign); is && assignment.Name != nil && assignment.Name.Value == variable && assignment.Value != nil {
			values = []*syntax.Word{assignment.Value}
		}
		if loop, is := node.(*syntax.WordIter); is && loop.Name != nil && loop.Name.Value == variable {
			values = loop.Items
		}
		for _, value := range words(values) {
			if first, _, _ := strings.Cut(value, " "); isBuiltin(first) || first == expansion || first == "" {
				return true
			}
		}
	}
	return false
}

// isInLoop is false across a function or a subshell, where the shells differ on what break does.
func (v *vetting) isInLoop() bool {
	for i, node := range slices.Backward(v.around) {
		switch node := node.(type) {
		case *syntax.ForClause:
			return true
		case *syntax.WhileClause:
			return slices.Contains(node.Do, v.around[i+1].(*syntax.Stmt))
		case *syntax.FuncDecl, *syntax.Subshell, *syntax.CmdSubst:
			return false
		case *syntax.BinaryCmd:
			if isPipe(node) {
				return false
			}
		}
	}
	return false
}

// knowsTrap accepts one at the top of a script. In a function or a subshell, the shells differ on when it fires.
func (v *vetting) knowsTrap(operands []string) bool {
	if len(operands) > 0 && operands[0] == "--" {
		operands = operands[1:]
	}
	isUnknown := func(event string) bool {
		return !kit.Among("EXIT 0 ERR HUP INT QUIT TERM 1 2 3 15", strings.TrimPrefix(event, "SIG"))
	}
	return v.isAtTop() && len(operands) >= 2 && !slices.ContainsFunc(operands[1:], isUnknown)
}

// setsOnlyVariables goes by the name of a sourced file. Any other could change how failures are handled.
func setsOnlyVariables(file string) bool {
	name := filepath.Base(file)
	return kit.Among("activate env nvm.sh conda.sh sdkman-init.sh profile .profile .bash_profile .bashrc .zshrc", name) ||
		strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env")
}
