package intoto

import (
	"path/filepath"
	"regexp"
	"strings"
)

// A Machine holds the local paths that a statement must not reveal.
type Machine struct {
	Project, Home string
	// Exists is called with a path's first folder, to tell real paths from patterns such as /api/v1.
	Exists func(path string) bool
}

// What may stand before and after a path in an argument or a sentence.
const (
	pathStart = `(^|[\s=:,;'"(\[@<>|&]|(?:^|\s)-[A-Za-z]|file://)`
	pathEnds  = `\s:,;'")\]<>|&`
)

// Scrubber returns a function that makes the project's paths relative, and cuts any other path down to its last name.
func (m Machine) Scrubber() func(text string) string {
	// Replace the project and the home folder first, because their paths may hold a space.
	project, home := folderPattern(m.Project), folderPattern(m.Home)
	absolute := regexp.MustCompile(pathStart + `((?:~|[A-Za-z]:)?[/\\][^` + pathEnds + `]*)`)
	return func(text string) string {
		text = replaceFolder(project, text, ".")
		text = replaceFolder(home, text, "~")
		return absolute.ReplaceAllStringFunc(text, func(match string) string {
			parts := absolute.FindStringSubmatch(match)
			return parts[1] + m.shorten(parts[2])
		})
	}
}

// folderPattern returns a pattern that matches a folder in a text, or nil for an empty path or a root, which reveal nothing.
func folderPattern(folder string) *regexp.Regexp {
	if folder == "" || folder == filepath.Dir(folder) {
		return nil
	}
	spellings := regexp.QuoteMeta(folder) + "|" + regexp.QuoteMeta(filepath.ToSlash(folder))
	return regexp.MustCompile(pathStart + `(?:` + spellings + `)($|[/\\` + pathEnds + `])`)
}

func replaceFolder(pattern *regexp.Regexp, text, with string) string {
	if pattern == nil {
		return text
	}
	return pattern.ReplaceAllString(text, "${1}"+with+"${2}")
}

func (m Machine) shorten(path string) string {
	names := strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
	isRooted := path[0] == '/' || path[0] == '\\'
	isAddress := strings.HasPrefix(path, "//")
	if len(names) == 0 || isAddress || path == "/dev/null" || isRooted && !m.Exists("/"+names[0]) {
		return path
	}
	return "[local]/" + names[len(names)-1]
}
