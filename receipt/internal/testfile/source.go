package testfile

import (
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// A Source is a file, cut into its definitions.
type Source struct {
	lines       []string
	definitions []definition
}

// A definition is a function, or a test that has a title.
type definition struct {
	name     string
	isTitled bool
	line     int
}

// The lines with which a definition begins.
const (
	functionPattern = `(?:[\w@#\[\]:]+\s+)*?(?:func|def|fn|function|void|Task|fun)\s+(?:\([^)]*\)\s*)?(\w+)`
	titledPattern   = `@?[xf]?(?:it|test|specify|scenario)(?:\.\w+)*\s*\(?\s*(?:"(.+?)"|'(.+?)'|` + "`(.+?)`" + `)\s*(?:[,){]|do|$)`
)

// Parse finds a file's definitions. It matches single lines, so it needs no parser for any language.
func Parse(text string) Source {
	const maxLineBytes = 1000
	s := Source{lines: strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")}
	start := kit.Regexp(`^\s*(?:` + functionPattern + `|` + titledPattern + `)`)
	for number, line := range s.lines {
		if parts := start.FindStringSubmatch(line[:min(len(line), maxLineBytes)]); parts != nil {
			name := strings.ReplaceAll(strings.Join(parts[1:], ""), `\`, "")
			s.definitions = append(s.definitions, definition{name: name, isTitled: parts[1] == "", line: number})
		}
	}
	return s
}

// Definitions returns the number of definitions, helpers included.
func (s Source) Definitions() int { return len(s.definitions) }

// Digest returns a hash of the text of a test, given the name that its runner prints. It is empty if the test is not here.
func (s Source) Digest(printedName string) string {
	text := s.textOfTest(printedName)
	if text == "" {
		return ""
	}
	return kit.SHA256([]byte(text))[:16]
}

// SpeaksOfSkipping reports whether a test contains a word that tells a runner to skip it.
func (s Source) SpeaksOfSkipping(printedName string) bool {
	const words = `skip(?:if|unless|test|now|f)?|importorskip|markTestSkipped|xfail|ignore|disabled|pending|todo|fixme|xit|xtest`
	// No quote may precede the word on its line, so a test's title never matches.
	return kit.Matches("(?im)^[^\"'`\n]*"+`\b(?:`+words+`)\b`, s.textOfTest(printedName))
}

func (s Source) textOfTest(printedName string) string {
	function := Identifier(printedName)
	best := slices.DeleteFunc(slices.Clone(s.definitions), func(d definition) bool {
		return !d.isTitled || printedName != d.name && !strings.HasSuffix(printedName, " "+d.name)
	})
	if len(best) == 0 {
		best = slices.DeleteFunc(slices.Clone(s.definitions), func(d definition) bool { return d.isTitled || d.name != function })
	}
	var text strings.Builder
	for _, d := range best { // namesakes in several classes cannot be told apart
		text.WriteString(s.textOf(d))
	}
	return text.String()
}

// textOf returns a definition with the annotations above it and the indented lines below it.
func (s Source) textOf(d definition) string {
	indentOf := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	beginsWithOneOf := func(line string, starts ...string) bool {
		return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(strings.TrimSpace(line), start) })
	}
	isDefinition := func(line int) bool {
		return slices.ContainsFunc(s.definitions, func(other definition) bool { return other.line == line })
	}
	own := indentOf(s.lines[d.line])
	first := d.line
	for above := first - 1; above >= 0 && strings.TrimSpace(s.lines[above]) != "" && !isDefinition(above); above-- {
		if indentOf(s.lines[above]) == own && beginsWithOneOf(s.lines[above], "@", "#[", "[") {
			first = above
		}
	}
	end := d.line + 1
	for ; end < len(s.lines); end++ {
		line := s.lines[end]
		if strings.TrimSpace(line) != "" && indentOf(line) <= own && !beginsWithOneOf(line, ")", "{") {
			break
		}
	}
	return strings.TrimSpace(strings.Join(s.lines[first:end], "\n"))
}

// Identifier returns the function in a name such as TestA/sub, a.py::A::test_a[1], adds(AddTest) or Add#test_a.
func Identifier(printedName string) string {
	name := printedName
	if end := strings.IndexAny(name, "[("); end >= 0 {
		name = name[:end]
	}
	if parent, _, isSubtest := strings.Cut(name, "/"); isSubtest && !strings.Contains(name, "::") {
		name = parent
	}
	name, _, _ = strings.Cut(name, " with data set")
	name = strings.TrimSpace(name)
	return name[strings.LastIndexAny(name, " .:#>")+1:]
}
