package install

import (
	"regexp"
	"slices"
	"strings"
)

// Release 2 has put shell functions among the variables that Codex sets for the agent. This file takes them out.
const (
	functionsStart = "# devstate: the functions that record checks. devstate uninstall takes them out."
	variablesTable = "[shell_environment_policy.set]"
)

func (f *tomlFile) removeFunctions() {
	before, inside, after, found := f.cutBlock(functionsStart)
	if !found { // a host may have dropped the comments
		f.removeLines(regexp.MustCompile(`^\s*["']?(BASH_FUNC_|DEVSTATE_).*devstate_capture`).MatchString)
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
