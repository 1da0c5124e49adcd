package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/devstate.git/receipt/internal/kit"
)

// A role is what a command's failure means.
type role int

const (
	work     role = iota // its failure matters
	question             // it answers no by failing, which a condition may ask for
	harmless             // it is taken not to fail
)

func roleOf(argv []string) role {
	if !isStandard(argv[0]) {
		return work
	}
	switch kit.ProgramName(argv[0]) {
	case ":", "true", "echo", "printf", "print", "set", "setopt", "unsetopt", "shopt", "unset", "export", "umask",
		"shift", "trap", "exit", "return", "break", "continue", "sleep",
		"pwd", "date", "nproc", "uname", "whoami", "hostname", "dirname", "basename", "mktemp", "seq":
		return harmless
	case "[", "test", "grep", "egrep", "fgrep", "rg", "pgrep", "which", "type", "hash", "read":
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

// isStandard tells the system's test from a project's own ./test.
func isStandard(program string) bool {
	return !strings.Contains(program, "/") || strings.HasPrefix(program, "/bin/") || strings.HasPrefix(program, "/usr/bin/")
}

// isLookup reports a command that only finds names or values for another, as in $(go list ./...).
func isLookup(argv []string) bool {
	const programs = "cd ls find realpath readlink id getconf sysctl sed awk jq expr printenv tty pkg-config xcrun git gofmt goimports"
	const subcommands = "go/list go/env go/version npm/bin npm/root npm/prefix yarn/bin pnpm/bin rustc/--print poetry/env brew/--prefix"
	return roleOf(argv) != work || isFilter(argv) || kit.Among(programs, argv[0]) || len(argv) > 1 && kit.Among(subcommands, argv[0]+"/"+argv[1])
}

// isFilter reports a command that only passes on what a pipe gives it.
func isFilter(argv []string) bool {
	return isStandard(argv[0]) && kit.Among("cat tee head tail cut tr sort uniq wc", kit.ProgramName(argv[0]))
}

// isHousekeeping reports a command that shows a log or tidies up. Between
// `rc=$?` and `exit $rc` its failure is beside the point; that of more work is not.
func isHousekeeping(argv []string) bool {
	const (
		tools       = "rm rmdir mv cp ls cd popd kill pkill grep sed awk deactivate"
		verbs       = "clean cleanup teardown down stop rm logs"
		managers    = "docker docker-compose podman podman-compose kubectl git go cargo dotnet systemctl pm2 supabase minikube"
		taskRunners = "make gmake mvn mvnw gradle gradlew npm pnpm yarn bun just task rake"
	)
	program := kit.ProgramName(argv[0])
	operands := slices.DeleteFunc(slices.Clone(argv[1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
	isScript := !isStandard(argv[0]) && strings.HasSuffix(program, ".sh")
	if len(operands) > 1 && (kit.Among("compose container network volume", operands[0]) || operands[0] == "run" && kit.Among(taskRunners, program)) {
		operands = operands[1:]
	}
	switch {
	case isFilter(argv), kit.Among(tools, program), kit.Among(verbs, argv[0]):
		return true
	case len(operands) == 0:
		return false
	case kit.Among(managers, program):
		return kit.Among(verbs, operands[0])
	}
	// Each operand is a task, as in make clean test.
	return (isScript || kit.Among(taskRunners, program)) && !slices.ContainsFunc(operands, func(task string) bool { return !kit.Among(verbs, task) })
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
