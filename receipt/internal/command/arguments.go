package command

import (
	"path/filepath"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// An optionRole is the list of flags that an option is in.
type optionRole int

const (
	unknownOption optionRole = iota
	harmlessOption
	filterOption
	overrideOption
	packageOption
	allPackagesOption
	folderOption
	otherOption
	buildOption
	changingOption
	idleOption
	compileOption
	reporterOption
)

// An option is one option with its value.
type option struct {
	role        optionRole
	name, value string
	// length is how many words it took.
	length int
	// afterReporter means that it shares its word with an option that chooses the reporter.
	afterReporter bool
}

func (o option) String() string {
	if o.value == "" {
		return o.name
	}
	return o.name + "=" + o.value
}

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' }

func optionName(word string) string {
	name, _, _ := strings.Cut(word, "=")
	return name
}

// lookUp reads the option that args begin with.
func (t *tool) lookUp(args []string) option {
	word := args[0]
	if t.operands == asGoPackages && strings.HasPrefix(word, "--") && word != "--help" && word != "--version" {
		word = word[1:] // Go takes one dash or two
	}
	for _, known := range []*flags{&t.flags, &everyTool} {
		if found := known.find(word, args[1:]); found.role != unknownOption {
			return found
		}
	}
	if found := t.lookUpCluster(word, args[1:]); found.role != unknownOption {
		return found
	}
	name, value, _ := strings.Cut(word, "=")
	return option{name: name, value: value, length: 1}
}

func (f *flags) find(word string, following []string) option {
	name, value, hasValue := strings.Cut(word, "=")
	length := 1
	if !hasValue && len(following) > 0 {
		value = following[0]
		length = 2
	}
	lists := [...]string{
		harmlessOption: f.harmless, filterOption: f.filters, packageOption: f.packages, allPackagesOption: f.allPackages,
		folderOption: f.folder, otherOption: f.other, buildOption: f.builds, changingOption: f.changes,
		idleOption: f.idles, compileOption: f.compiles, reporterOption: f.reporters, overrideOption: f.overrides,
	}
	for role, list := range lists {
		switch {
		case kit.Among(list, name+"="+value), kit.Among(list, name+"="):
			return option{role: optionRole(role), name: name, value: value, length: length}
		case kit.Among(list, name) && hasValue:
			return option{role: optionRole(role), name: name, value: value, length: 1}
		case kit.Among(list, name):
			return option{role: optionRole(role), name: name, length: 1}
		}
	}
	return option{}
}

// lookUpCluster reads short options that share a word, such as -xvs, -j4 and -vk NAME. All but the
// last must be harmless.
func (t *tool) lookUpCluster(word string, following []string) option {
	const longestCluster = 64
	if len(word) < 3 || len(word) > longestCluster || word[0] != '-' || word[1] == '-' || t.operands == asGoPackages {
		return option{}
	}
	first := t.lookUp([]string{word[:2], word[2:]})
	switch {
	case first.length == 2:
		first.length = 1
		return first
	case first.role != harmlessOption && first.role != reporterOption:
		return option{}
	}
	last := t.lookUp(append([]string{"-" + word[2:]}, following[:min(len(following), 1)]...))
	last.afterReporter = last.afterReporter || first.role == reporterOption
	return last
}

// readArguments sorts a tool's arguments into the line. It returns those that select nothing.
func (l *Line) readArguments(t *tool, args []string) (kept []string) {
	var operands []string
	for len(args) > 0 {
		length, selects := 1, false
		switch {
		case args[0] == "--":
		case isOption(args[0]):
			length, selects = l.readOption(t, args)
		case strings.HasPrefix(args[0], "+") || t.operands == asOptions:
			l.Options = append(l.Options, args[0])
		default:
			operands = append(operands, args[0])
			selects = true
		}
		if !selects {
			kept = append(kept, args[:length]...)
		}
		args = args[length:]
	}
	// Operands come last, since an option may have changed the folder.
	for _, operand := range operands {
		l.readOperand(t, operand)
	}
	return kept
}

// readOption reads the option that args begin with, and returns how many words it took.
func (l *Line) readOption(t *tool, args []string) (length int, selects bool) {
	o := t.lookUp(args)
	l.ChoosesReporter = l.ChoosesReporter || o.role == reporterOption || o.afterReporter
	l.mayOverride = l.mayOverride || o.role == overrideOption || o.role == unknownOption
	switch o.role {
	case harmlessOption, reporterOption:
	case idleOption:
		l.Changes = true
		l.idles = true
	case compileOption:
		l.Filters = append(l.Filters, o.String())
		l.Builds = true
		l.idles = true
	case filterOption, overrideOption:
		l.Filters = append(l.Filters, o.String())
	case packageOption:
		l.Packages = append(l.Packages, o.value)
	case allPackagesOption:
		l.AllPackages = true
	case folderOption:
		l.Folder = l.resolve(o.value)
	case changingOption:
		l.Changes = true
	case buildOption:
		l.Kind = Build
		l.Options = append(l.Options, o.String())
	case otherOption:
		l.Options = append(l.Options, o.String())
	case unknownOption:
		if o.value == "" && len(args) > 1 && !isOption(args[1]) && t.operands != asArguments {
			o.value = args[1]
			o.length = 2
			l.unsure = true
		}
		l.Options = append(l.Options, o.String())
	}
	return o.length, o.role == filterOption || o.role == overrideOption || o.role == packageOption || o.role == compileOption
}

func (l *Line) readOperand(t *tool, operand string) {
	isRelative := operand == "." || strings.HasPrefix(operand, "./") || strings.HasPrefix(operand, "..")
	switch {
	case t.operands == asFilters, t.operands == asArguments && looksLikePath(operand):
		l.Filters = append(l.Filters, operand)
	case t.operands == asArguments:
		l.Options = append(l.Options, operand)
	case t.operands == asGoPackages && strings.HasSuffix(operand, ".go"):
		l.Options = append(l.Options, operand) // files make a package of their own, whatever their build tags
	case t.operands == asGoPackages && !isRelative && !filepath.IsAbs(operand):
		l.Packages = append(l.Packages, operand)
	default:
		// pytest names a test as file::name, and RSpec as file:line, which overrides the tags that its settings exclude.
		volume := filepath.VolumeName(operand)
		path, _, namesTest := strings.Cut(operand[len(volume):], ":")
		if namesTest {
			l.Filters = append(l.Filters, operand)
			l.mayOverride = l.mayOverride || !strings.Contains(operand, "::")
		}
		l.Paths = append(l.Paths, l.resolve(volume+path))
	}
}

func looksLikePath(word string) bool {
	return strings.ContainsAny(word, "/.") && !strings.Contains(word, "=")
}
