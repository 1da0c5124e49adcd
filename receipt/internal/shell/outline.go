package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Script is the simple commands of a shell script, in the order in which they are written.
type Script struct {
	// Commands that set variables for themselves begin with env.
	Commands [][]string
	// Plain means that they are joined only by &&, semicolons and pipes, that none redirects to or
	// from a file, and that they use no variables or substitutions.
	Plain bool
}

// Outline returns the script of a command line that begins with a shell and has -c.
func Outline(argv []string) (script Script, isScript bool) {
	call, found := findInvocation(argv)
	if !found || call.shellAt != 0 {
		return Script{}, false
	}
	return outline(argv[call.scriptAt], call.language()), true
}

// OutlineOf is Outline for a script's text.
func OutlineOf(text string) Script { return outline(text, syntax.LangBash) }

func outline(text string, language syntax.LangVariant) Script {
	// A form that trips the parser gives no outline, and must not cost the run.
	defer func() { _ = recover() }()
	if len(text) > maxScriptBytes {
		return Script{}
	}
	file, err := parse(text, language)
	if err != nil {
		return Script{}
	}
	script := Script{Plain: true}
	for node := range syntax.Preorder(file) {
		script.Plain = script.Plain && isPlain(node)
		if call, isCall := node.(*syntax.CallExpr); isCall && len(call.Args) > 0 {
			script.Commands = append(script.Commands, slices.Concat(asEnv(call.Assigns), words(call.Args)))
		}
	}
	return script
}

func isPlain(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.File, *syntax.Word, *syntax.SglQuoted, *syntax.DblQuoted, *syntax.Assign:
		return true
	case *syntax.Lit:
		return !strings.Contains(node.Value, "~")
	case *syntax.CallExpr:
		return len(node.Args) > 0
	case *syntax.Stmt:
		return !node.Negated && !node.Background
	case *syntax.BinaryCmd:
		return node.Op != syntax.OrStmt
	case *syntax.Redirect:
		return node.Op == syntax.DplOut
	}
	return false
}

func asEnv(assignments []*syntax.Assign) []string {
	if len(assignments) == 0 {
		return nil
	}
	argv := []string{"env"}
	for _, assignment := range assignments {
		value := ""
		if assignment.Value != nil {
			value = unquote(assignment.Value.Parts, false)
		}
		if assignment.Name != nil {
			argv = append(argv, assignment.Name.Value+"="+value)
		}
	}
	return argv
}
