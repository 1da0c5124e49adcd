package command

import (
	"regexp"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// Hints returns two POSIX extended regular expressions, which nearly every shell line with a check matches and
// few others do. A shell tries them to spare itself a start of devstate. The first finds a program of the
// tables or a script, and the second a word that makes it a check.
func Hints() (program, purpose string) {
	programs := strings.Fields("tox nox ruby dash " + gnuNames)
	purposes := strings.Fields(strings.Join([]string{testWords, lintWords, typeWords, buildWords, formatWords, checkWords, "Test Check tox nox mvn gradle"}, " "))
	for _, row := range tools {
		words := strings.Fields(strings.TrimSuffix(row.name, " run"))
		programs = append(programs, words[0])
		if row.kind != "" && row.name != "node" {
			purposes = append(purposes, words[len(words)-1])
		}
	}
	for _, w := range wrappers {
		programs = append(programs, strings.Fields(w.name)[0])
	}
	for _, runner := range taskRunners {
		programs = append(programs, runner.name)
	}
	// A word that holds a shorter one adds nothing.
	purposes = slices.DeleteFunc(slices.Clone(purposes), func(word string) bool {
		return slices.ContainsFunc(purposes, func(other string) bool { return other != word && strings.Contains(word, other) })
	})
	const scripts = `[.]sh|/(test|check|lint)`
	return `((^|[^[:alnum:]_.-])(` + anyOf(programs) + `)(w|[0-9.]*)|` + scripts + `)([^[:alnum:]_./-]|$)`, anyOf(purposes)
}

func anyOf(words []string) string {
	quoted := regexp.QuoteMeta(strings.Join(kit.SortedSet(words), " "))
	return strings.ReplaceAll(quoted, " ", "|")
}
