package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// An invocation is a command line that gives a shell a -c script.
type invocation struct {
	argv []string
	// Indexes into argv: the shell, the flags that hold c, and the script.
	shellAt, flagAt, scriptAt int
	options                   options
}

type options struct{ errexit, pipefail bool }

func (c invocation) shell() string { return programName(c.argv[c.shellAt]) }

// isPOSIX reports a shell that may have no extensions, such as pipefail.
func (c invocation) isPOSIX() bool { return slices.Contains([]string{"sh", "dash", "ash"}, c.shell()) }

// language is bash even for sh, which is bash on some systems.
func (c invocation) language() syntax.LangVariant {
	switch c.shell() {
	case "zsh":
		return syntax.LangZsh
	case "mksh":
		return syntax.LangMirBSDKorn
	}
	return syntax.LangBash
}

func parse(script string, language syntax.LangVariant) (*syntax.File, error) {
	return syntax.NewParser(syntax.Variant(language)).Parse(strings.NewReader(script), "")
}

func programName(path string) string {
	name := path[strings.LastIndexAny(path, `/\`)+1:]
	return strings.TrimSuffix(strings.ToLower(name), ".exe")
}

// wrapped gives the arguments that may name a program. Wrappers are too many to
// list (env, timeout, uv run, docker exec), so any program may be one unless it
// is known not to be.
func wrapped(argv []string) []string {
	if len(argv) > 0 && roleOf(argv) != work {
		return nil
	}
	return argv
}

func findInvocation(argv []string) (invocation, bool) {
	for i, arg := range wrapped(argv) {
		switch programName(arg) {
		case "sh", "bash", "dash", "ash", "zsh", "ksh", "ksh93", "mksh":
			call := invocation{argv: argv, shellAt: i}
			flagAt, operandAt := call.options.apply(argv[i+1:])
			call.flagAt, call.scriptAt = i+1+flagAt, i+1+operandAt
			if flagAt >= 0 && call.scriptAt < len(argv) {
				return call, true
			}
		}
	}
	return invocation{}, false
}

// apply reads the flags of a shell or of set, in order. It returns the index of
// the flags that hold c, or -1, and that of the first operand.
func (o *options) apply(args []string) (flagAt, operandAt int) {
	flagAt = -1
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--" || arg == "-":
			return flagAt, i + 1
		case arg == "--rcfile" || arg == "--init-file":
			i++
		case strings.HasPrefix(arg, "--"):
			o.set(arg[2:], true)
		case strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+"):
			at, on := i, arg[0] == '-'
			for _, letter := range arg[1:] {
				switch {
				case letter == 'c':
					flagAt = at
				case letter == 'e':
					o.errexit = on
				case (letter == 'o' || letter == 'O') && i+1 < len(args):
					i++
					o.set(args[i], on)
				}
			}
		default:
			return flagAt, i
		}
	}
	return flagAt, len(args)
}

// set accepts zsh's spellings too, such as ERR_EXIT and no_pipefail.
func (o *options) set(name string, on bool) {
	name, negated := strings.CutPrefix(strings.ToLower(strings.ReplaceAll(name, "_", "")), "no")
	switch name {
	case "errexit":
		o.errexit = on != negated
	case "pipefail":
		o.pipefail = on != negated
	}
}
