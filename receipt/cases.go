package receipt

import (
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/testfile"
	"example.com/devstate.git/receipt/internal/testrun"
)

// This file tells a failing subtest or table row that was deleted from one that was renamed.

// caseOf returns the last part of a name such as TestA/minus or test_a[minus], or "" for a plain test.
func caseOf(name string) string {
	_, rest, _ := strings.Cut(name, testfile.Identifier(name))
	if !strings.HasPrefix(rest, "/") && !strings.HasPrefix(rest, "[") {
		return ""
	}
	return strings.Trim(rest[strings.LastIndexByte(rest, '/')+1:], "[]")
}

// hasCase reports whether a source has a case's name in quotes. Go prints a space in it as an underscore.
func hasCase(source string, test FailedTest) bool {
	source = strings.NewReplacer(" ", "_", "'", `"`, "`", `"`).Replace(source)
	return strings.Contains(source, `"`+strings.ReplaceAll(caseOf(test.Name), " ", "_")+`"`)
}

// casesLike counts the cases of a test's function that an output names.
func casesLike(test FailedTest, outcomes map[testrun.TestName]testrun.Outcome) (count int) {
	for other := range outcomes {
		if other.Unit == test.Unit && caseOf(other.Name) != "" && testfile.Identifier(other.Name) == testfile.Identifier(test.Name) {
			count++
		}
	}
	return count
}

// countCases notes what it takes to see later that a failed case is gone.
func (p *Project) countCases(tests []FailedTest, outcomes map[testrun.TestName]testrun.Outcome) {
	for i, test := range tests {
		if caseOf(test.Name) == "" {
			continue
		}
		tests[i].Cases = casesLike(test, outcomes)
		if source := p.readSource(test.File); hasCase(source, test) {
			tests[i].Lines = strings.Count(source, "\n")
		}
	}
}

// isDeletedCase reports whether a failed case that the pass does not name is gone: its function has fewer cases now,
// or its file has lost the name and is shorter.
func (c comparison) isDeletedCase(test FailedTest) bool {
	if test.Cases == 0 {
		return false
	}
	if c.passedIn[test.Unit] && casesLike(test, c.outcomes) < test.Cases {
		return true
	}
	hasIt := func(file string) bool { return hasCase(c.project.readSource(file), test) }
	isShorter := strings.Count(c.project.readSource(test.File), "\n") < test.Lines
	return isShorter && !hasIt(test.File) && !slices.ContainsFunc(c.byRole[testfile.Test], hasIt)
}
