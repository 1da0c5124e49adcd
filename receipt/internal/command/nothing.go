package command

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// NamesOnlyMissingPaths reports whether the command is given paths, and none of them is there.
func (l Line) NamesOnlyMissingPaths() bool {
	if l.Paths == nil || l.Packages != nil || l.Tool == "unittest" || l.Tool == "manage.py test" || l.Tool == "pylint" {
		return false // those take the names of modules too
	}
	return !slices.ContainsFunc(l.Paths, mayExist)
}

func mayExist(path string) bool {
	path = withoutDots(path)
	if strings.ContainsAny(filepath.Base(path), "*?[{") || strings.Contains(path, "*") || strings.Contains(path, "...") {
		return true
	}
	// Some tools add an extension by themselves.
	entries, _ := os.ReadDir(filepath.Dir(path))
	hasExtension := func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), filepath.Base(path)+".") }
	return kit.Exists(path) || slices.ContainsFunc(entries, hasExtension)
}

// rejections are how tools say that a word of their command line names nothing. Each captures it.
var rejections = []string{
	`(?m)^flag provided but not defined: (\S+)`,
	`(?m)^package (\S+) is not in std`,
	`(?m)^no required module provides package (\S+);`,
	`(?m)^no Go files in (.+)`,
	`error: unrecognized arguments: (\S+)`,
	"(?m)^error: no \\w+ target named `(\\S+)`",
	"(?m)^error: package ID specification `(\\S+)` did not match",
	`(?m)^error: unexpected argument '(\S+)' found`,
	`(?m)^npm \S+ Missing script: "(\S+)"`,
	`(?m)^mise ERROR no task (\S+) found`,
	`(?m)^` + makeSays + `: \*\*\* No rule to make target ` + makeQuotes + `\.`,
}

// Rejected reports whether the output is the tool's complaint about a word of the command line.
func (l Line) Rejected(output string) bool {
	for _, pattern := range rejections {
		word := firstMatch(pattern, output)
		isTheWord := func(arg string) bool { return optionName(arg) == optionName(word) }
		if word != "" && (slices.ContainsFunc(l.argv[1:], isTheWord) || slices.Equal(l.Paths, []string{word})) {
			return true
		}
	}
	return false
}

// firstMatch returns what the pattern's first group matches, or "".
func firstMatch(pattern, text string) string {
	if match := kit.Regexp(pattern).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
