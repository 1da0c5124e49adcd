package typed

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/kit"
)

// A scope is the state of one shell or subshell, as far as the line's text tells it.
type scope struct {
	dir, previousDir string
	// stack has the folders that pushd has left, as far as they are known.
	stack []string
	// isLost means that the shell has left dir for a folder that is not known.
	isLost    bool
	variables []variable
	// premises are the steps that must have succeeded for the folder, the variables and pipefail to be these, as in "make && cd sub".
	premises []*Step
	sourced  []string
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
	// isUnset means that the line has removed it.
	isUnset bool
	// saved is the variable of the environment that this one has copied, as the line had set it by then.
	saved *variable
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
	if !slices.Equal(s.stack, inner.stack) {
		s.stack = nil
	}
	s.hidesVariables = inner.hidesVariables
	s.sourced = inner.sourced
	s.premises = inner.premises
	s.unresolved = inner.unresolved
	s.pipefail = s.pipefail && inner.pipefail
	for _, v := range inner.variables {
		if !slices.Contains(s.variables, v) {
			v.isKnown, v.saved = false, nil
			s.set(v)
		}
	}
	for _, v := range slices.Clone(s.variables) {
		if _, isKept := inner.find(v.name); !isKept {
			s.set(variable{name: v.name, isExported: v.isExported})
		}
	}
}

// resolve returns the absolute form of a path that was typed in the scope's folder.
func (s *scope) resolve(path string) string {
	switch {
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	case path != "" && os.IsPathSeparator(path[0]): // on Windows, the top of the present drive
		return filepath.Join(filepath.VolumeName(s.dir), path)
	}
	return filepath.Join(s.dir, path)
}

// pop takes the last folder off the stack. It returns "" if that is not known.
func (s *scope) pop() (dir string) {
	if last := len(s.stack) - 1; last >= 0 {
		dir, s.stack = s.stack[last], s.stack[:last]
	}
	return dir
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

// restore gives a variable back what was saved of it. One that the line had not set is forgotten.
func (s *scope) restore(saved variable) {
	s.set(saved)
	if !saved.isExported {
		s.variables = s.variables[:len(s.variables)-1]
	}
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
			hidesSome = hidesSome || v.isUnset // the hook may never have had the variable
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
	s.hidesVariables = s.hidesVariables || !activates(file)
}

// activates reports a script that only chooses a toolchain.
func activates(file string) bool {
	return kit.Matches(`(?i)/((bin|scripts)/activate(\.ps1)?|nvm\.sh|conda\.sh|\.cargo/env)\z`, filepath.ToSlash(file))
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
