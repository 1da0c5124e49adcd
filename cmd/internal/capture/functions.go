// Package capture records the checks that an agent types, by shell functions that call devstate in place
// of each tool. functions.go writes the functions, and run_unix.go is what they call.
package capture

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/host"
	"example.com/devstate.git/cmd/internal/shellword"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/fault"
)

// Command is the first argument by which a function calls devstate. Only the functions use it.
const Command = "capture"

// helper is the function that all the others call. Claude Code would drop one that begins with _.
const helper = "devstate_capture"

// The functions pass these variables to devstate, which hides them from the program.
const (
	presentVariable = "DEVSTATE_FUNCTIONS"
	shellVariable   = "DEVSTATE_SHELL" // the ids of the shell and of its parent
	startVariable   = "DEVSTATE_SHELL_START"
)

// helperBody hands a command to devstate, in bash or zsh. A script that has inherited the functions drops them, so
// that its children get none. The shell's first variables may be secret, so set -x must not show them: bash's
// trace is redirected, and zsh's is switched off until the function returns.
const helperBody = `{
  case " ${FUNCNAME[*]-} ${ZSH_SCRIPT:+main} " in *" main "*)
    unset -f NAMES
    command "$@"; return ;;
  esac
  case " ${FUNCNAME[*]-} :${ZSH_EVAL_CONTEXT-}:" in *" source "* | *:file:*) command "$@"; return ;; esac
  if [ ! -x PROGRAM ]; then command "$@"; return; fi
  if [ -n "${ZSH_VERSION-}" ]; then set +x; whence -p -- "$1"; else type -P -- "$1"; fi >/dev/null 2>&1 || { command "$@"; return; }
  if [ "$1" = nohup ] && [ "${BASH_SUBSHELL-${ZSH_SUBSHELL-0}}" != 0 ]; then trap '' HUP; fi
  { local -x ` + startVariable + `="${devstate_start-}" ` + shellVariable + `="$$ $PPID"; } 2>/dev/null
  PROGRAM ` + Command + ` "$@"
}`

func helperFor(program string, names []string) string {
	return strings.NewReplacer("PROGRAM", shellword.Single(program), "NAMES", strings.Join(names, " ")).Replace(helperBody)
}

// Script returns the definitions of the functions for bash or zsh. program is the absolute path of devstate. A
// function of the user's own stays as it is. zsh's builtin which would name our functions, so it is wrapped to skip them.
func Script(program string) string {
	names := receipt.Programs()
	for _, h := range host.All() {
		if h.NeedsProfile {
			names = append(names, h.Name) // its shell reads no profile, so the host is started with the functions exported
		}
	}
	return `# devstate: record the checks that an agent runs in a project that has opted in.
export ` + presentVariable + `=1
function ` + helper + ` ` + helperFor(program, []string{`"$1"`}) + `
function devstate_define {
  [ -z "${ZSH_VERSION-}" ] || set +x
  devstate_start=$(command env)
  [ "${#devstate_start}" -lt 100000 ] || devstate_start=
  local name
  for name in ` + strings.Join(names, " ") + `; do
    case ${SHELLOPTS-}:$name in *posix*:*[-./]*) continue ;; esac
    typeset -f "$name" >/dev/null || eval "function $name { ` + helper + ` $name \"\$@\"; }"
  done
  if [ -n "${ZSH_VERSION-}" ] && ! typeset -f which >/dev/null; then
    eval 'function which { ( for name; do [[ ${functions[$name]-} != *` + helper + `* ]] || unset -f -- "$name"; done; builtin which "$@" ) }'
  fi
}
devstate_define 2>/dev/null
unset -f devstate_define
`
}

// An Export is a function in the form in which bash takes it from its environment.
type Export struct{ Variable, Value string }

// Exports returns the functions for a host that can only set variables. bash imports no function with a slash in
// its name. Where bash is also sh, it complains of any name that is no identifier.
func Exports(program string) []Export {
	importable := regexp.MustCompile(`^[\w.-]+$`)
	if sh, _ := filepath.EvalSymlinks("/bin/sh"); !strings.HasSuffix(sh, "dash") && !strings.HasSuffix(sh, "busybox") {
		importable = regexp.MustCompile(`^\w+$`)
	}
	names := slices.DeleteFunc(receipt.Programs(), func(name string) bool { return !importable.MatchString(name) })
	exports := []Export{{exported(helper), "() " + helperFor(program, names)}}
	for _, name := range names {
		exports = append(exports, Export{exported(name), "() { " + helper + " " + name + ` "$@"; }`})
	}
	return exports
}

func exported(function string) string { return "BASH_FUNC_" + function + "%%" }

// InThisShell reports whether the shell that started this process has the functions.
func InThisShell() bool { return os.Getenv(presentVariable) != "" || os.Getenv(exported(helper)) != "" }

// Withdraw takes the functions out of this process's environment, so that what it runs is not captured again.
func Withdraw() {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		isFunction := strings.HasPrefix(name, "BASH_FUNC_") && strings.Contains(name+value, helper)
		if isFunction || name == presentVariable || name == shellVariable || name == startVariable {
			_ = os.Unsetenv(name)
		}
	}
}

// Program returns the absolute path by which the functions call this binary. A host's rule that allows
// go test will run the binary too, so it must lie outside the project, if one is given.
func Program(project string) (string, error) {
	self, err := os.Executable()
	resolved, _ := filepath.EvalSymlinks(self)
	switch {
	case runtime.GOOS == "windows":
		return "", fault.New(fault.Unmet, fault.CaptureOff, "capture needs Linux or macOS; on Windows, use WSL or devstate verify")
	case err != nil:
		return "", fault.New(fault.Unmet, fault.ProgramUnknown, "cannot find this binary: %v", err)
	case project != "" && (isInside(self, project) || isInside(resolved, project)):
		return "", fault.New(fault.BadRequest, fault.ProgramInProject,
			"%s lies in the project, where an agent could replace it and have it run for any allowed command; move it outside, and run that", self)
	}
	return self, nil
}

func isInside(path, folder string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}
