package intoto

import (
	"path/filepath"
	"regexp"
	"strings"
)

// A Machine has the paths that a statement must not give away.
type Machine struct {
	Project, Home string
	// Exists is asked about the first folder of a path. A pattern such as /api/v1 is no path.
	Exists func(path string) bool
}

// What may stand before and after a path in an argument or a sentence.
const (
	pathStart = `(^|[\s=:,;'"(\[@<>|&]|(?:^|\s)-[A-Za-z]|file://)`
	pathEnds  = `\s:,;'")\]<>|&`
)

// Scrubber returns a function that makes the project's own paths relative, and leaves of any other only
// the last name.
func (m Machine) Scrubber() func(text string) string {
	// These two come first, since they may hold a space.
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

// folderPattern returns nil for a folder that says nothing of anyone.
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
