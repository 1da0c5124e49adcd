// Package capture records the checks that an agent types, by shell functions that call devstate in place
// of each tool. A function lasts for one call of the agent's shell, and is never exported.
//
// functions.go writes the script that a shell reads at its start, and the functions that the script asks
// for. run_unix.go is what the functions call.
package capture

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/shellword"
	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/chat"
	"example.com/devstate.git/state/run"
)

// These are the first arguments by which the script and the functions call devstate. Nothing else uses them.
const (
	DefineCommand = "capture-functions"
	RunCommand    = "capture"
)

// startVariable passes the shell's first environment to devstate, which hides it from the program.
const startVariable = "DEVSTATE_SHELL_START"

// lineVariable passes a run.TypedLine, as JSON.
const lineVariable = "DEVSTATE_SHELL_LINE"

// script asks devstate for the functions of the line that the shell was started with. It does not start
// devstate if the line cannot hold a check.
//
// A shell that traces its commands gets no function, and neither does one in POSIX mode, where an assignment
// in front of a function outlasts the call. Claude Code puts the line behind its own preparations, which
// must not be searched for hints.
const script = `# devstate: record the checks of the one line that this shell was started with.
function devstate_define {
  case $- in *[xv]*) return 0 ;; esac
  case ${SHELLOPTS-} in *posix*) return 0 ;; esac
  [ -z "${ZSH_VERSION-}" ] || [[ ! -o posixbuiltins ]] || return 0
  [ -z "${ZSH_VERSION-}" ] || { emulate -L zsh; local MATCH MBEGIN MEND match mbegin mend; }
  local text="${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}" line
  local wrapped="[&]& eval ('.*)" program=@PROGRAM@ purpose=@PURPOSE@
  line=$text
  if [[ $text =~ $wrapped ]]; then line=${BASH_REMATCH[1]-${match[1]-$text}}; fi
  [[ $line =~ $purpose && $line =~ $program && -x @BINARY@ ]] || return 0
  eval "$(@BINARY@ ` + DefineCommand + ` "$text" </dev/null)"
}
devstate_define 2>/dev/null || true
unset -f devstate_define
`

// Script returns the script for bash and zsh. binary is the absolute path of devstate.
func Script(binary string) string {
	program, purpose := receipt.CheckHints()
	return strings.NewReplacer("@BINARY@", shellword.Single(binary), "@PROGRAM@", shellword.Single(program), "@PURPOSE@", shellword.Single(purpose)).Replace(script)
}

// function stands for a program. It only runs the program if the user's own function calls it, or if the
// line has changed the PATH so that the program is gone. A function or an alias of the user's keeps its name.
const function = `typeset -f @NAME@ >/dev/null || function @NAME@ {
  if [ -n "${ZSH_VERSION-}" ]; then [[ ${#${funcstack:#\(eval\)}} = 1 ]] && whence -p -- @NAME@; else [ "${#FUNCNAME[@]}" = 1 ] && type -P -- @NAME@; fi >/dev/null 2>&1 &&
    [ -x @BINARY@ ] || { command @NAME@ "$@"; return; }
  ` + startVariable + `=@START@ ` + lineVariable + `=@LINE@ @BINARY@ ` + RunCommand + ` @NAME@ "$@"
}
`

// Define returns the functions for the text that a shell was started with. It returns none unless the shell is
// an agent's, and a check of the line would be recorded.
func Define(text string) string {
	const maxStartBytes = 100_000 // the system limits the size of one variable
	dir, _ := os.Getwd()
	line := chat.ReadLine(receipt.AgentsLine(text), dir)
	binary, err := Program("")
	if err != nil {
		return ""
	}
	start := strings.Join(os.Environ(), "\n")
	if len(start) > maxStartBytes {
		return "" // the hooks can still tell which variables the line sets
	}
	typed, _ := json.Marshal(describeLine(receipt.AgentsLine(text), line))
	var functions strings.Builder
	for _, name := range line.Functions() {
		isRecorded := func(check *receipt.Step) bool { return check.Program() == name && agentsSession(check.Dir, nil) != nil }
		if slices.ContainsFunc(line.Checks(), isRecorded) {
			functions.WriteString(strings.NewReplacer(
				"@NAME@", name, "@START@", shellword.Single(start), "@LINE@", shellword.Single(string(typed)), "@BINARY@", shellword.Single(binary),
			).Replace(function))
		}
	}
	return functions.String()
}

// describeLine returns what a captured run cannot learn from its own process.
func describeLine(text string, line *receipt.Line) (typed run.TypedLine) {
	for _, assignment := range regexp.MustCompile(`\b(\w{1,100})=`).FindAllStringSubmatch(text, -1) {
		typed.Variables = append(typed.Variables, assignment[1])
	}
	for _, check := range line.Checks() {
		typed.LogFiles = append(typed.LogFiles, check.LogFiles()...)
	}
	typed.Variables = withinOneVariable(typed.Variables)
	typed.LogFiles = withinOneVariable(typed.LogFiles)
	return typed
}

// withinOneVariable returns as many different texts as fit into one variable.
func withinOneVariable(texts []string) []string {
	const maxBytes = 20_000
	size := 0
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(texts))), func(text string) bool {
		size += len(text)
		return size > maxBytes
	})
}
