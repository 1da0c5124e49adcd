package command

import (
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/ecosystem"
	"example.com/devstate.git/receipt/internal/kit"
)

// A tool is a row of the table in tools.go.
type tool struct {
	// name is the program and its subcommands.
	name string
	// kind is empty for a subcommand that is no check, though a later row would take it for one.
	kind Kind
	// onlyLists marks a test runner's subcommand that runs no test.
	onlyLists bool
	// needs are the options of which one makes it a check. Without any it changes files, or is a
	// different tool of the same name.
	needs string
	// lists are the options under which it prints the faulty files and exits 0.
	lists string
	// emitsUnless is the option without which a tool of another kind builds too.
	emitsUnless string
	operands    operandRole
	// bare is the path that it takes if it is given none. Empty means that its settings choose.
	bare string
	// finds are the names of the files that it finds in a folder by itself. Empty is all.
	finds string
	// ecosystem reads its settings. Nil means ecosystem.Generic.
	ecosystem ecosystem.Ecosystem
	// exact means that devstate knows every rule by which it skips a path or a package. Only then can a
	// wider selection cover a failure without proof.
	exact bool
	flags
}

// An operandRole is what a tool does with a word that is no option.
type operandRole int

const (
	asOptions operandRole = iota
	asPaths
	asGoPackages
	asFilters
	// asArguments are handed to a script, which may do anything with them.
	asArguments
)

// flags sorts a tool's options. Each field is a list that spaces divide, in which "-x" takes no
// value, "-x=" takes any, and "-x=1" stands for that value alone. An option that is in no list is
// kept like those in other, but nobody knows whether it takes a value.
type flags struct {
	harmless    string
	filters     string
	packages    string
	allPackages string
	folder      string
	other       string
	// overrides are filters that can replace a filter in the tool's settings.
	overrides string
	// builds turn a test into a build.
	builds string
	// changes make it no check.
	changes string
	// idles make it no check either: it only lists, explains or pretends.
	idles string
	// compiles make a test runner build its tests, and run none.
	compiles string
	// reporters are harmless, but may leave nothing that tells how the tests went.
	reporters string
}

// everyTool has the options that mean the same wherever they occur. A tool's own come first.
var everyTool = flags{
	harmless: "-v -q --verbose --quiet --silent --color --colors --no-color --no-colors --no-progress " +
		"--watch=false --watchAll=false --no-watch",
	changes: "--fix --fix-only --write --apply --in-place --watch --watchAll " +
		"--update --update-snapshots --updateSnapshot --snapshot-update",
	idles: "--dry-run --list --help -h -help --version",
}

// readTool reports whether the words begin with a tool of the table, and if so reads them.
func (l *Line) readTool(words []string) bool {
	program := programName(words[0])
	for i := range tools {
		row := &tools[i]
		rowProgram, subcommands, _ := strings.Cut(row.name, " ")
		if rowProgram != program {
			continue
		}
		args, matches := row.without(strings.Fields(subcommands), words[1:])
		if !matches || row.needs != "" && !hasOneOf(row.needs, args) {
			continue
		}
		l.noteProgram(words[0])
		l.Tool = strings.TrimSuffix(row.name, " run") // vitest is the same with it and without
		l.Kind = row.kind
		l.Changes = l.Changes || row.kind == "" || row.onlyLists
		l.idles = row.onlyLists
		l.row = row
		l.ListsFaults = hasOneOf(row.lists, args)
		l.Builds = row.emitsUnless != "" && !hasOneOf(row.emitsUnless, args)
		kept := l.readArguments(row, args)
		l.setUnselective(words, args, kept)
		return true
	}
	return false
}

// without takes the subcommands out of args. Options may precede them, as in "go -C api test".
func (t *tool) without(subcommands, args []string) (rest []string, found bool) {
	for len(subcommands) > 0 {
		switch {
		case len(args) == 0:
			return nil, false
		case args[0] == subcommands[0]:
			subcommands = subcommands[1:]
			args = args[1:]
		case isOption(args[0]) || strings.HasPrefix(args[0], "+"):
			length := t.lookUp(args).length
			rest = append(rest, args[:length]...)
			args = args[length:]
		default:
			return nil, false
		}
	}
	return append(rest, args...), true
}

// setUnselective needs the tool's own words, its arguments, and those of them that select nothing.
func (l *Line) setUnselective(words, args, kept []string) {
	nameLength := len(words) - len(args)
	optionsComeLast := slices.Equal(words[nameLength:], args)
	if optionsComeLast && !l.unsure {
		l.unselective = slices.Concat(l.argv[:len(l.argv)-len(args)], kept)
	}
}

func hasOneOf(options string, args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return kit.Among(options, arg) })
}
