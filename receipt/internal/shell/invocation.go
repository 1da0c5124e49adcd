package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/devstate.git/receipt/internal/kit"
)

// An invocation is a command line that gives a shell a -c script.
type invocation struct {
	argv []string
	// Indexes into argv: the shell, the flags that hold c, and the script.
	shellAt, flagAt, scriptAt int
	options                   options
	// knownFlags is false if one of them may change what the script does, as -n does.
	knownFlags bool
}

type options struct{ errexit, pipefail bool }

func (c invocation) shell() string { return kit.ProgramName(c.argv[c.shellAt]) }

// isPOSIX reports a shell that may have no extensions, such as pipefail.
func (c invocation) isPOSIX() bool { return slices.Contains([]string{"sh", "dash", "ash"}, c.shell()) }

// isPortable reports a shell of which only the standard's constructs are known.
func (c invocation) isPortable() bool { return c.shell() != "bash" && c.shell() != "zsh" }

// mayBeApplesBash reports a name under which macOS has bash 3.2.
func (c invocation) mayBeApplesBash() bool { return c.shell() == "bash" || c.shell() == "sh" }

// keepsLastStage reports a shell that runs the end of a pipeline itself, and not in a subshell.
func (c invocation) keepsLastStage() bool {
	return c.shell() == "zsh" || strings.HasPrefix(c.shell(), "ksh")
}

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
		// As an argument, ./sh is far likelier to be a folder.
		isRelative := strings.HasPrefix(arg, "./") || strings.HasPrefix(arg, "../")
		if !kit.Among("sh bash dash ash zsh ksh ksh93 mksh", kit.ProgramName(arg)) || i > 0 && isRelative {
			continue
		}
		call := invocation{argv: argv, shellAt: i}
		read := call.options.apply(argv[i+1:])
		call.flagAt = i + 1 + read.scriptFlagAt
		call.scriptAt = i + 1 + read.operandAt
		call.knownFlags = read.known
		if read.scriptFlagAt >= 0 && call.scriptAt < len(argv) {
			return call, true
		}
	}
	return invocation{}, false
}

// flags are what the flags of a shell or of set came to, besides their options.
type flags struct {
	scriptFlagAt int // the index of those that hold c, or -1
	operandAt    int
	known        bool
}

// apply reads flags in order.
func (o *options) apply(args []string) flags {
	read := flags{scriptFlagAt: -1, known: true}
	for ; read.operandAt < len(args); read.operandAt++ {
		arg := args[read.operandAt]
		switch {
		case arg == "--" || arg == "-":
			read.operandAt++
			return read
		case arg == "--rcfile" || arg == "--init-file":
			read.operandAt++
		case strings.HasPrefix(arg, "--"):
			read.known = o.set(arg[2:], true) && read.known
		case (strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+")) && !strings.Contains(arg, "="):
			o.applyLetters(args, &read)
		default:
			return read
		}
	}
	return read
}

func (o *options) applyLetters(args []string, read *flags) {
	at := read.operandAt
	on := args[at][0] == '-'
	for _, letter := range args[at][1:] {
		switch {
		case letter == 'c':
			read.scriptFlagAt = at
		case letter == 'e':
			o.errexit = on
		case (letter == 'o' || letter == 'O') && read.operandAt+1 < len(args):
			read.operandAt++
			read.known = o.set(args[read.operandAt], on) && read.known
		case !strings.ContainsRune("afhluvxCE", letter):
			read.known = false
		}
	}
}

// globOptions only change which files a pattern names.
const globOptions = "globstar nullglob extglob dotglob failglob extendedglob inherit_errexit"

// set reports whether it knows an option. It accepts zsh's spellings too, such as ERR_EXIT and no_pipefail.
func (o *options) set(spelled string, on bool) (known bool) {
	name, negated := strings.CutPrefix(strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(spelled)), "no")
	switch name {
	case "errexit":
		o.errexit = on != negated
	case "pipefail":
		o.pipefail = on != negated
	default:
		return kit.Among("unset xtrace verbose glob clobber allexport errtrace login rc rcs profile "+globOptions, name) || kit.Among(globOptions, spelled)
	}
	return true
}
