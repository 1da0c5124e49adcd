package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// A role is what a command's failure means.
type role int

const (
	work     role = iota // its failure matters
	question             // it answers no by failing, which a condition may ask for
	harmless             // it is taken not to fail
)

func roleOf(argv []string) role {
	switch programName(argv[0]) {
	case ":", "true", "echo", "printf", "print", "set", "setopt", "unsetopt", "shopt", "unset", "export", "alias", "umask",
		"shift", "trap", "exit", "return", "break", "continue", "sleep",
		"pwd", "date", "nproc", "uname", "whoami", "hostname", "dirname", "basename", "mktemp", "seq":
		return harmless
	case "[", "test", "grep", "egrep", "fgrep", "rg", "pgrep", "which", "type", "hash", "read", "getopts":
		return question
	case "command":
		if len(argv) > 1 && (argv[1] == "-v" || argv[1] == "-V") {
			return question
		}
	case "git":
		if len(argv) > 1 && argv[1] == "grep" {
			return question
		}
	}
	return work
}

// isFilter reports a command that only passes on what a pipe gives it.
func isFilter(argv []string) bool {
	return slices.Contains([]string{"cat", "tee", "head", "tail", "cut", "tr", "sort", "uniq", "wc"}, programName(argv[0]))
}

// isHousekeeping reports a command that shows a log or tidies up. Between
// `rc=$?` and `exit $rc` its failure is beside the point; that of more work is not.
func isHousekeeping(argv []string) bool {
	tools := []string{"rm", "rmdir", "mv", "cp", "ls", "cd", "popd", "kill", "pkill", "grep", "sed", "awk", "deactivate"}
	verbs := []string{"clean", "cleanup", "teardown", "down", "stop", "rm", "logs"}
	return isFilter(argv) || slices.Contains(tools, programName(argv[0])) ||
		slices.ContainsFunc(argv[:min(len(argv), 3)], func(word string) bool { return slices.Contains(verbs, word) })
}

// runs reports whether node holds a simple command that satisfies match.
func runs(node syntax.Node, match func(argv []string) bool) bool {
	for n := range syntax.Preorder(node) {
		if call, ok := n.(*syntax.CallExpr); ok && len(call.Args) > 0 && match(words(call.Args)) {
			return true
		}
	}
	return false
}

func isWork(argv []string) bool { return roleOf(argv) == work }

func isJump(argv []string) bool {
	return slices.Contains([]string{"exit", "return", "break", "continue", "false"}, argv[0])
}

// actsOnAnswer reports whether node does more with a question's answer than print it.
func actsOnAnswer(node syntax.Node) bool {
	return assigns(node) || runs(node, isWork) || runs(node, isJump)
}

func assigns(node syntax.Node) bool {
	for n := range syntax.Preorder(node) {
		if _, ok := n.(*syntax.Assign); ok {
			return true
		}
	}
	return false
}
