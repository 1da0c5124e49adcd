package install

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/devstate.git/cmd/internal/capture"
)

// A host's settings may set variables in the agent's shell, and bash takes functions from variables.
const (
	functionsStart = "# devstate: the functions that record checks. devstate uninstall takes them out."
	variablesTable = "[shell_environment_policy.set]"
)

func (f *tomlFile) removeFunctions() {
	before, inside, after, found := f.cutBlock(functionsStart)
	if !found {
		return
	}
	// Whatever has been put between the comments or right below them since is the user's, and keeps its table.
	isOurs := func(line string) bool {
		return strings.TrimSpace(line) == "" || strings.Contains(line, "devstate_capture")
	}
	kept := strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(inside)), isOurs), "")
	if strings.TrimSpace(kept) == variablesTable && !beginsWithKey(after) {
		kept = ""
	}
	f.text = before + kept + after
}

func beginsWithKey(text string) bool {
	return regexp.MustCompile(`^(?:\s*#.*\n)*\s*[^\s#\[]`).MatchString(text)
}

// addFunctions replaces any earlier functions. It tries each place where TOML could take them, and keeps the
// first that parses as intended.
func (f *tomlFile) addFunctions(exports []capture.Export) error {
	if has, err := f.hasFunctions(exports); has || err != nil {
		return err
	}
	f.removeFunctions()
	lines := func(keyPrefix string) (text string) {
		for _, export := range exports {
			text += fmt.Sprintf("%s%q = %q\n", keyPrefix, export.Variable, export.Value)
		}
		return text
	}
	var candidates []tomlFile
	for _, table := range []struct{ name, keyPrefix string }{{`\s*\.\s*set`, ""}, {"", "set."}} {
		header := regexp.MustCompile(`(?m)^\x{FEFF}?[ \t]*\[\s*shell_environment_policy` + table.name + `\s*\].*\n`)
		if at := header.FindStringIndex(f.text); at != nil {
			text := f.text[:at[1]] + f.block(functionsStart, lines(table.keyPrefix)) + f.text[at[1]:]
			candidates = append(candidates, tomlFile{text: text, origin: f.origin})
		}
	}
	f.appendBlock(functionsStart, variablesTable+"\n"+lines(""))
	for _, candidate := range append(candidates, *f) {
		if has, _ := candidate.hasFunctions(exports); has {
			*f = candidate
			return nil
		}
	}
	return errors.New("its variables for the shell cannot be added to; write them as a table of their own, under " + variablesTable)
}

func (f *tomlFile) hasFunctions(exports []capture.Export) (bool, error) {
	config, err := f.parse()
	differs := func(export capture.Export) bool { return config.Policy.Set[export.Variable] != export.Value }
	return err == nil && !slices.ContainsFunc(exports, differs), err
}
