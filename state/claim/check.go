package claim

import (
	"path"
	"slices"
	"strings"
)

// check is a check as a sentence names it.
type check struct {
	kind       string
	command    string
	isAboutAll bool
}

// checkNamedBy returns the check that a name ends in: "all 12 parser tests", "`go vet`".
func checkNamedBy(name []string) (found check, ok bool) {
	for i := len(name) - 1; i >= 0; i-- {
		if isCode(name[i]) {
			command := strings.Trim(name[i], "` ")
			found = check{kind: kindOfCommand(command), command: command}
			return found, found.kind != ""
		}
		if kind := kindAt(name, i); kind != "" {
			return check{kind: kind, isAboutAll: kind == "test" && isWholeSuite(name)}, true
		}
		if !nameTails.at(name, i) {
			break
		}
	}
	return check{}, false
}

// checksListedIn returns the checks among the items of a list, such as "lint, docs and 12 tests".
// An item that says more than a name ("added tests") is left out.
func checksListedIn(words []string) []check {
	var checks []check
	for _, item := range breaks.split(words) {
		for len(item) > 0 && item[len(item)-1] == tick {
			item = item[:len(item)-1]
		}
		if found, ok := checkNamedBy(item); ok && isBareName(item) {
			checks = append(checks, found)
		}
	}
	return checks
}

func isBareName(name []string) bool {
	for i, word := range name {
		if !isCode(word) && !nameFillers.at(name, i) && kindAt(name, i) == "" {
			return false
		}
	}
	return true
}

// isWholeSuite is true of "all 40 tests", and false once a word narrows them: "all new tests".
func isWholeSuite(name []string) bool {
	for i := len(name) - 1; wholeSuiteNames.at(name, i); i-- {
		if wholeSuiteWords.at(name, i) {
			return true
		}
	}
	return false
}

func kindAt(words []string, i int) string {
	switch {
	case testNames.at(words, i):
		return "test"
	case lintNames.at(words, i):
		return "lint"
	case typeNames.at(words, i):
		return "types"
	case buildNames.at(words, i):
		return "build"
	}
	return ""
}

// kindOfCommand goes by the first word that names a check. It returns "" for other code.
func kindOfCommand(command string) string {
	fields := slices.DeleteFunc(strings.Fields(command), func(field string) bool {
		return strings.Contains(field, "=") || field[0] == '-'
	})
	if len(fields) == 0 {
		return ""
	}
	fields[0] = path.Base(fields[0])
	words := strings.FieldsFunc(strings.Join(fields, " "), func(r rune) bool { return r == ' ' || r == ':' })
	if !runners.at(words, 0) {
		return kindAt(words, 0)
	}
	for i, word := range words {
		parts := strings.Split(word, "-") // "check-types"
		for _, kind := range []string{kindAt(words, i), kindAt(parts, 0), kindAt(parts, len(parts)-1)} {
			if kind != "" {
				return kind
			}
		}
	}
	switch {
	case !slices.Contains(words, "check"):
		return ""
	case words[0] == "cargo":
		return "build"
	}
	return "test" // "make check" runs the tests, by custom
}
