package command

import (
	"slices"
	"strings"
	"unicode"

	"example.com/devstate.git/receipt/internal/kit"
)

// A meaning is what the name of a script or a target says of it.
type meaning struct {
	kind                        Kind
	changes, builds, readsProse bool
}

// The words in names.
const (
	changingWords = "fix autofix write watch update deploy"
	// These change things only as a name's first word: test:install is a test, install-test-deps is not.
	changingVerbs = "install setup clean generate gen make create seed publish release push upload start serve dev prepare sync init add remove why view info"

	testWords   = "test tests spec specs e2e unit unittest pytest jest vitest"
	lintWords   = "lint lints linter vet clippy eslint ruff shellcheck checkstyle ktlint detekt"
	typeWords   = "typecheck typechecks types tsc mypy pyright"
	buildWords  = "build compile assemble"
	formatWords = "fmt format formatting prettier spotless"
	checkWords  = "check checks verify validate"
)

// readName reads a name such as test:unit, type-check or spotlessCheck.
func readName(name string) meaning {
	parts := partsOf(name)
	has := func(words string) bool { return hasOneOf(words, parts) }
	if len(parts) == 0 {
		return meaning{}
	}
	m := meaning{
		changes:    has(changingWords) || kit.Among(changingVerbs, parts[0]),
		builds:     has(buildWords),
		readsProse: has(lintWords) || has(formatWords) || has("doc docs all"),
	}
	switch {
	case kit.Among(buildWords, parts[0]):
		m.kind = Build
	case has(formatWords) && (has(checkWords) || has(lintWords) || has(testWords)):
		m.kind = Format
	case has(typeWords), has("type") && has(checkWords):
		m.kind = Types
	case has(lintWords):
		m.kind = Lint
	case has(testWords):
		m.kind = Test
	case has(buildWords):
		m.kind = Build
	case has(checkWords):
		m.kind = Lint // it may run anything, and a linter is the kind that is allowed the least
	}
	return m
}

// partsOf divides a name at punctuation and at capitals, and lowers it.
func partsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// take adds one more task or command to a line. Of several kinds it keeps the most telling.
func (l *Line) take(m meaning) {
	order := []Kind{"", Build, Format, Lint, Types, Test}
	l.Changes = l.Changes || m.changes
	l.Builds = l.Builds || m.builds || m.kind == Build
	l.ReadsProse = l.ReadsProse || m.readsProse || m.kind == "" || m.kind == Lint || m.kind == Format
	if slices.Index(order, m.kind) > slices.Index(order, l.Kind) {
		l.Kind = m.kind
	}
}
