package typed

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/kit"
)

// This file has the signs in a line's output that say which of its commands failed.

// A failureSign is how some tools say that they have failed, where no test runner's summary does.
type failureSign struct {
	// tools are the first words of their names. A script may run any of them.
	tools   string
	pattern string
	// isVague means that other programs print the like without having failed, so it does not count in a script.
	isVague bool
}

var failureSigns = []failureSign{
	{tools: "go golangci-lint staticcheck", pattern: `^(vet: )?\S+\.go:\d+:\d+: `},
	{tools: "cargo", pattern: `^error(\[E\d+\])?: could not compile|^error\[E\d+\]: |^Diff in `},
	{tools: "tsc vue-tsc tsgo", pattern: `\berror TS\d+: `},
	{tools: "mypy ruff biome", pattern: `^Found [1-9]\d* errors?( in \d+ files?.*)?\.?$|^Would reformat: `},
	{tools: "biome", pattern: `^\s*× Some errors were emitted`},
	{tools: "pyright", pattern: `^[1-9]\d* errors?, \d+ warnings?`},
	{tools: "pytest", pattern: `^ERROR: (usage|file or directory not found)|^ImportError while loading conftest`},
	{tools: "flake8", pattern: `^\S+\.py:\d+:\d+: [A-Z]\d+ `},
	{tools: "black", pattern: `^would reformat `},
	{tools: "eslint", pattern: `^✖ \d+ problems? \([1-9]\d* errors?`},
	{tools: "prettier", pattern: `^\[warn\] Code style issues found`},
	{tools: "shellcheck", pattern: `\^-*\^? SC\d+\b`},
	{tools: "golangci-lint", pattern: `^[1-9]\d* issues:$`},
	{tools: "markdownlint-cli2", pattern: `^Summary: [1-9]\d* error`},
	{tools: "swift xcodebuild", pattern: `^\S+:\d+:\d+: error: `},
	{tools: "go", pattern: `^stat .*: directory not found$|^go: (cannot find|no |updates to go.mod)|^no Go files in `},
	{tools: "cargo swift xcodebuild golangci-lint ruff mypy eslint", pattern: `^(error|Error|ERROR): `, isVague: true},
	{tools: "dotnet", pattern: `^Build FAILED\.`},
}

// taskFailure is how task runners say that a task has failed. It holds whatever the tests said before.
const taskFailure = `(?m)^g?make(\[\d+\])?: \*\*\* .*Error \d+$|^npm (ERR!|error) (code ELIFECYCLE|Lifecycle script|Test failed)|\bELIFECYCLE\b|` +
	`^error Command failed with exit code|^error: (script )?".*" exited with code|\bERROR task failed|^error: Recipe .* failed|` +
	`^(sh|bash|/bin/sh): .*: (command )?not found$|^\W*ERR_PNPM_|^task: Failed to run task|^(\[INFO\] )?BUILD FAIL(ED|URE)\b|^\*\* (TEST|BUILD) FAILED \*\*`

// testFailure is what is left of a test runner's report of a failure behind grep or tail.
const testFailure = `(?m)^\(fail\) |^\s*FAIL(ED)?\s+\S|^\W*[1-9]\d* (fail|failed|failing)\b|\b\d+ passed, [1-9]\d* failed\b`

func toolOf(line command.Line) string {
	program, _, _ := strings.Cut(line.Tool, " ")
	return program
}

// showsSignOf reports whether an output has a sign by which this command could have said that it failed.
func showsSignOf(line command.Line, output string) bool {
	return slices.ContainsFunc(failureSigns, func(sign failureSign) bool {
		return (line.Wraps() && !sign.isVague || kit.Among(sign.tools, toolOf(line))) && kit.Matches("(?m)"+sign.pattern, output)
	})
}

// alwaysShowsFailure reports a command whose failures devstate can tell from its output.
func alwaysShowsFailure(line command.Line) bool {
	hasSign := slices.ContainsFunc(failureSigns, func(sign failureSign) bool { return kit.Among(sign.tools, toolOf(line)) })
	return line.IsBareTool() && (hasSign || line.Kind == command.Test)
}

// mayHaveRunNothing reports whether some runner in a shared output has said that it ran no test.
func mayHaveRunNothing(output string) bool {
	return kit.Matches(`(?i)no tests? (to run|ran|found|files|were found|executed)|(running|ran) 0 tests|\b0 (passing|passed|examples)|tests 0$`, output)
}

// wasNotFound reports whether the shell has said that it cannot start a step's program.
func wasNotFound(step *Step, output string) bool {
	name := strings.ReplaceAll(regexp.QuoteMeta(step.Program()), "/", `[/\\]`)
	return kit.Matches(`(?m): `+name+`: (command not found|not found|No such file or directory|Permission denied)$|`+
		`: (command not found|no such file or directory|permission denied): `+name+`$|`+
		`'`+name+`' is not recognized as |ObjectNotFound: \(`+name+`:String\)|\\`+name+`\.ps1 cannot be loaded`, output)

}

// powerShellError is how PowerShell says that it has left out a statement. Version 5.1 translates all but the category.
const powerShellError = `(?m)is not recognized as |cannot be loaded|failed to run|^Line \|$|^(\w+Error|ResourceUnavailable|Invalid\w+|[A-Z][a-z]+-[A-Z]\w+) ?: |` +
	`CategoryInfo\s*: (ObjectNotFound|\w+Error|ResourceUnavailable|Invalid\w+|PermissionDenied)`

// powerShellRefusal is how it says that it has run nothing of a line, as version 5.1 does for &&.
const powerShellRefusal = `\A\s*ParserError: |: ParserError: \(:\) \[\], ParentContainsErrorRecordException`

// complains reports whether a command that is no check seems to have failed, going by the output.
func complains(step *Step, output string) bool {
	switch program := filepath.Base(step.Program()); {
	case program == "false":
		return true
	case program == "git":
		return kit.Matches(`(?m)^fatal: |^nothing (added )?to commit|^no changes added to commit|^error: (pathspec|failed to push|Your local)`, output)
	case slices.ContainsFunc(step.words, func(word string) bool { return kit.Among("install ci sync add", word) }):
		return kit.Matches(`(?m)^(ERROR: |npm (ERR!|error) |\W*ERR_PNPM_)`, output) || wasNotFound(step, output)
	case kit.Among("test [ grep rg pgrep cmp which command", program) && strings.TrimSpace(output) == "":
		return true // such a command answers no in silence, and a check that fails says why
	case kit.Among("source .", program) && len(step.words) > 1:
		return strings.Contains(output, step.words[1])
	default:
		return wasNotFound(step, output) || kit.Matches(`(?m)(^|: )`+regexp.QuoteMeta(program)+`:( |\d+: )`, output)
	}
}

// printsLog reports a command that may print the output of some other run, such as CI's.
func printsLog(step *Step) bool {
	args := step.words[1:]
	isLog := func(arg string) bool { return kit.Among(".log .txt .out .output", filepath.Ext(arg)) }
	switch {
	case step.IsCheck:
		return false
	case kit.Among("cat head tail grep rg sed less awk", step.Program()):
		return slices.ContainsFunc(args, isLog)
	case kit.Among("docker podman kubectl", step.Program()):
		return slices.Contains(args, "logs")
	}
	return kit.Among("gh glab curl journalctl", step.Program())
}
