package typed

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/command"
)

// A scope is the state of one shell or subshell, as far as the line's text tells it.
type scope struct {
	dir, previousDir string
	// isLost means that the shell has left dir for a folder that is not known.
	isLost    bool
	variables []variable
	sourced   []string
	// hidesVariables means that other variables may have been set too.
	hidesVariables bool
	// unresolved are the texts of the assignments and the changes of folder whose results are not known.
	unresolved        []string
	errexit, pipefail bool
}

// A variable is one that the line has set.
type variable struct {
	name, value         string
	isKnown, isExported bool
}

func (s *scope) clone() *scope {
	inner := *s
	inner.variables = slices.Clone(s.variables)
	inner.sourced = slices.Clone(s.sourced)
	inner.unresolved = slices.Clone(s.unresolved)
	return &inner
}

// merge takes over the scope of commands that may or may not have run. What they change is then not known.
func (s *scope) merge(inner *scope) {
	s.isLost = inner.isLost || inner.dir != s.dir
	s.hidesVariables = inner.hidesVariables
	s.sourced = inner.sourced
	s.unresolved = inner.unresolved
	s.pipefail = s.pipefail && inner.pipefail
	for _, v := range inner.variables {
		if !slices.Contains(s.variables, v) {
			v.isKnown = false
			s.set(v)
		}
	}
}

// resolve returns the absolute form of a path that was typed in the scope's folder.
func (s *scope) resolve(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.dir, path)
}

func (s *scope) find(name string) (variable, bool) {
	at := slices.IndexFunc(s.variables, func(v variable) bool { return v.name == name })
	if at < 0 {
		return variable{}, false
	}
	return s.variables[at], true
}

func (s *scope) set(v variable) {
	s.variables = slices.DeleteFunc(s.variables, func(other variable) bool { return other.name == v.name })
	s.variables = append(s.variables, v)
}

// exported returns what a command gets of the line's variables, and whether it may get others that can steer it.
func (s *scope) exported() (assignments []string, hidesSome bool) {
	hidesSome = s.hidesVariables
	for _, v := range s.variables {
		assignment := v.name + "=" + v.value
		switch {
		case !v.isExported:
		case v.isKnown:
			assignments = append(assignments, assignment)
		case v.name != "PATH" && !command.IsHarmlessVariable(assignment):
			hidesSome = true
		}
	}
	return assignments, hidesSome
}

// source notes a sourced file. Any such file may set variables that steer a test, but for the scripts that
// activate a toolchain.
func (s *scope) source(step *Step, isExact bool) {
	if len(step.words) < 2 || !isExact || s.isLost {
		s.hidesVariables = true
		return
	}
	file := s.resolve(step.words[1])
	_, err := os.Stat(file)
	step.isHarmless = err == nil
	s.sourced = append(s.sourced, file)
	activates := slices.ContainsFunc([]string{"/bin/activate", "/Scripts/activate", "/nvm.sh", "/conda.sh", "/.cargo/env"}, func(ending string) bool {
		return strings.HasSuffix(filepath.ToSlash(file), ending)
	})
	s.hidesVariables = s.hidesVariables || !activates
}

// setOptions reads set, setopt or unsetopt.
func (s *scope) setOptions(words []string) {
	turnsOn := words[0] != "unsetopt"
	for _, word := range words[1:] {
		isFlag := strings.HasPrefix(word, "-") || strings.HasPrefix(word, "+")
		if isFlag {
			turnsOn = word[0] == '-'
		}
		switch {
		case isFlag && strings.Contains(word, "a"), word == "allexport":
			s.hidesVariables = true
		case isFlag && strings.Contains(word, "e"), word == "errexit":
			s.errexit = turnsOn
		case isPipefail([]string{word}):
			s.pipefail = turnsOn
		}
	}
}
