package command

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// This file reads makefiles. Asking make would run the commands in them.

// A makefile is what can be told of make's rules from their text. A word that only make could work out has $? in it.
type makefile struct {
	folder    string
	variables map[string]string
	// overrides are the variables of the command line.
	overrides map[string]string
	rules     map[string]*makeRule
	phony     map[string]bool
	// isPartial means that there may be rules which were not read.
	isPartial bool
	// startsMake means that a recipe runs make again.
	startsMake bool
	filesRead  int
}

type makeRule struct {
	prerequisites []string
	// orderOnly are made first, but never make the target out of date.
	orderOnly []string
	hasRecipe bool
}

// readMakefile reads the files that a line of make itself would read.
func readMakefile(l Line) *makefile {
	m := &makefile{
		folder: l.Folder, variables: map[string]string{}, overrides: map[string]string{},
		rules: map[string]*makeRule{}, phony: map[string]bool{},
	}
	var files []string
	for _, option := range l.Options {
		if name, value, _ := strings.Cut(option, "="); kit.Among("-f --file --makefile", name) {
			files = append(files, value)
		} else {
			m.overrides[name] = value
		}
	}
	for name := range strings.FieldsSeq("GNUmakefile makefile Makefile") {
		if files == nil && kit.Exists(l.resolve(name)) {
			files = []string{name}
		}
	}
	m.isPartial = files == nil && l.inScript // the script may have gone to another folder
	m.include(files)
	return m
}

func (m *makefile) include(patterns []string) {
	const maxFiles = 200 // a file may include itself
	for _, pattern := range patterns {
		paths := []string{kit.Resolve(m.folder, pattern)}
		if strings.Contains(pattern, "*") {
			paths, _ = filepath.Glob(paths[0])
		}
		m.isPartial = m.isPartial || paths == nil
		for _, path := range paths {
			m.filesRead++
			if m.filesRead > maxFiles {
				m.isPartial = true
				return
			}
			text := kit.ReadText(path)
			m.isPartial = m.isPartial || text == nil && filepath.Base(path) != ".env"
			m.read(string(text))
		}
	}
}

func (m *makefile) read(text string) {
	assignment := kit.Regexp(`^\s*(?:(?:export|override)\s+)*([^\s:=+?!]+)\s*(:*|[+?!])=(.*)`)
	startsMake := kit.Regexp(`[({]MAKE[)}]|\b[gc]?make\b`)
	var current []*makeRule
	// Only make knows whether a line in an if or a define counts.
	depth := 0
	for line := range strings.Lines(strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(text)) {
		if strings.HasPrefix(line, "\t") {
			m.startsMake = m.startsMake || startsMake.MatchString(line)
			for _, rule := range current {
				rule.hasRecipe = true
			}
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		m.startsMake = m.startsMake || startsMake.MatchString(line)
		words := strings.Fields(line)
		switch assigned := assignment.FindStringSubmatch(line); {
		case len(words) == 0, kit.Among("else export unexport", words[0]) && assigned == nil:
		case kit.Among("ifeq ifneq ifdef ifndef define", words[0]):
			depth++
		case kit.Among("endif endef", words[0]):
			depth--
		case assigned != nil:
			m.assign(assigned[1], assigned[2], assigned[3], depth == 0)
		case kit.Among("include -include sinclude", words[0]):
			m.include(strings.Fields(m.expand(line))[1:])
		default:
			current = m.addRule(m.expand(line), depth == 0)
		}
	}
}

// assign takes the operator without its equals sign.
func (m *makefile) assign(name, operator, value string, isCertain bool) {
	old, isSet := m.variables[name]
	switch value = strings.TrimSpace(m.expand(value)); {
	case !isCertain || operator == "!":
		m.variables[name] = "$?"
	case operator == "+":
		m.variables[name] = old + " " + value
	case operator != "?" || !isSet:
		m.variables[name] = value
	}
}

// expand puts in the values of the variables that are known so far, and $? for any other reference.
func (m *makefile) expand(text string) string {
	const maxBytes = 1 << 20 // each variable can double the one before
	var expanded strings.Builder
	for start := strings.IndexByte(text, '$'); start >= 0; start = strings.IndexByte(text, '$') {
		end := start + referenceLength(text[start:])
		name := strings.Trim(text[start+1:end], "(){}")
		value, isKnown := m.overrides[name]
		if !isKnown {
			value, isKnown = m.variables[name]
		}
		if !isKnown || expanded.Len()+len(value) > maxBytes {
			value = "$?"
		}
		expanded.WriteString(text[:start] + value)
		text = text[end:]
	}
	return expanded.String() + text
}

// referenceLength measures the $X, $(...) or ${...} that a text begins with.
func referenceLength(text string) int {
	depth := 0
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		}
		if depth <= 0 {
			return i + 1
		}
	}
	return len(text)
}

// addRule reads "targets: prerequisites | more; recipe", and returns the rules of its targets.
func (m *makefile) addRule(line string, isCertain bool) (rules []*makeRule) {
	line, _, hasRecipe := strings.Cut(line, ";")
	targets, rest, isRule := strings.Cut(line, ":")
	m.isPartial = m.isPartial || !isRule || isUnknown(targets)
	if !isRule || strings.Contains(rest, "=") { // the latter sets a variable for the targets
		return nil
	}
	prerequisites, orderOnly, _ := strings.Cut(strings.TrimPrefix(rest, ":"), "|")
	if strings.TrimSpace(targets) == ".PHONY" {
		for name := range strings.FieldsSeq(prerequisites) {
			m.phony[name] = m.phony[name] || isCertain && !isUnknown(name)
		}
		return nil
	}
	for target := range strings.FieldsSeq(targets) {
		if m.rules[target] == nil {
			m.rules[target] = &makeRule{}
		}
		rule := m.rules[target]
		rule.prerequisites = append(rule.prerequisites, strings.Fields(prerequisites)...)
		rule.orderOnly = append(rule.orderOnly, strings.Fields(orderOnly)...)
		rule.hasRecipe = rule.hasRecipe || hasRecipe
		rules = append(rules, rule)
	}
	return rules
}

// withPrerequisites returns a target, and all that it depends on.
func (m *makefile) withPrerequisites(target string) []string {
	names, seen := []string{target}, map[string]bool{target: true}
	for i := 0; i < len(names); i++ {
		if m.rules[names[i]] == nil {
			continue
		}
		for _, name := range m.rules[names[i]].prerequisites {
			if !seen[name] {
				seen[name] = true
				names = append(names, name)
			}
		}
	}
	return names
}

// isAlwaysMade reports a name that is phony, or that no file has.
func (m *makefile) isAlwaysMade(name string) bool {
	return m.phony[name] || !strings.ContainsAny(name, "$*?[") && !kit.Exists(kit.Resolve(m.folder, name))
}

// mayDoNothing reports whether make can succeed at a target without running any recipe.
func (m *makefile) mayDoNothing(target string) bool {
	runsRecipe := func(name string) bool {
		return m.mayHaveRecipe(name) && slices.ContainsFunc(m.withPrerequisites(name), m.isAlwaysMade)
	}
	return !slices.ContainsFunc(m.withPrerequisites(target), runsRecipe)
}

// mayHaveRecipe says no only of a phony name that stands for its known prerequisites, and nothing else.
func (m *makefile) mayHaveRecipe(name string) bool {
	rule := cmp.Or(m.rules[name], &makeRule{})
	return !m.phony[name] || m.isPartial || rule.hasRecipe || rule.orderOnly != nil || slices.ContainsFunc(rule.prerequisites, isUnknown)
}

func isUnknown(word string) bool { return strings.Contains(word, "$") }

// comparesTimes reports whether a file's mtime may decide if a recipe runs.
func (m *makefile) comparesTimes() bool {
	// A name without a rule may have a pattern rule, or one that is built in.
	isFile := func(name string) bool { return !m.phony[name] && (m.rules[name] == nil || !m.isAlwaysMade(name)) }
	for target, rule := range m.rules {
		if slices.ContainsFunc(slices.Concat(rule.prerequisites, rule.orderOnly), isFile) || rule.prerequisites != nil && isFile(target) {
			return true
		}
	}
	return m.isPartial || m.startsMake
}

// makeLines returns the runs of make that the command is seen to have.
func (l Line) makeLines() (lines []Line) {
	if l.row != nil && l.row.name == "make" {
		return []Line{l}
	}
	for _, argv := range l.commands {
		if programName(argv[0]) == "make" {
			one := Read(argv, l.Folder)
			one.inScript = true
			lines = append(lines, one)
		}
	}
	return lines
}

// MayCompareWholeSeconds reports whether the command may take a file for built that was edited in the same second.
// Apple's make does, which CMake runs too. Nothing but its behaviour tells it from another make behind a wrapper.
func (l Line) MayCompareWholeSeconds() bool {
	return l.runsOneOf("cmake") || slices.ContainsFunc(l.makeLines(), func(one Line) bool { return readMakefile(one).comparesTimes() })
}
