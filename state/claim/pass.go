package claim

import "slices"

// reach is how many words from a result its checks are looked for. It keeps the time linear.
const reach = 32

// passingChecks returns the checks that a sentence says pass.
func passingChecks(sentence []string, under setting) []check {
	if under == doubted || slices.Contains(sentence, "?") || instructions.at(sentence, 0) {
		return nil
	}
	var checks []check
	for _, clause := range contrasts.split(sentence) {
		if !reportsFailure(clause) {
			checks = append(checks, checksOfClause(clause, under)...)
		}
		if ciReports.in(clause) && !localChecks.in(sentence) {
			break
		}
	}
	return checks
}

// checksOfClause reads from left to right, and skips from a doubt to the next dash.
func checksOfClause(words []string, under setting) []check {
	var checks []check
	isDoubted, wasDoubted := false, false
	for i, word := range words {
		if elsewhere.at(words, i) {
			return checks
		}
		isDoubted = doubts.at(words, i) || isDoubted && (word != "—" || doubts.at(words, i-1))
		wasDoubted = wasDoubted || isDoubted
		found := checksOfResult(words, i)
		if len(found) > 0 && !isDoubted && !isTakenBack(ahead(words, i)) {
			checks = append(checks, found...)
		}
	}
	if len(checks) > 0 || wasDoubted || conditions.in(words) {
		return checks
	}
	if length := summaryLength(words); length > 0 {
		return checksListedIn(words[length:])
	}
	if under == passing || slices.Index(words, tick) == 0 && isBareName(words) {
		return checksListedIn(words)
	}
	return nil
}

// checksOfResult returns the checks that pass by a result that starts at words[i], if one does.
func checksOfResult(words []string, i int) []check {
	before := words[max(0, i-reach):i]
	startsStatement := i == 0 || breaks.at(words, i-1) || words[i-1] == tick
	switch {
	case isResult(noFindings, words, i) && startsStatement:
		return []check{{kind: kindOfFinding(words, i+1)}}
	case isResult(cleanBuilds, words, i) && !partialNames.in(lastName(before)),
		isResult(buildResults, words, i) && (i == 0 || endsInProject(before)):
		return []check{{kind: "build"}}
	case isResult(passVerbs, words, i), isResult(passMarks, words, i):
		return subjectsOf(before, words[i])
	case transitivePasses.at(words, i) && endsInProject(before):
		return checksListedIn(ahead(words, i+1))
	}
	return nil
}

// endsInProject is true of "everything still" and "the code", and false of "no code".
func endsInProject(words []string) bool {
	subject := withoutLinks(words)
	return wholeProject.at(subject, len(subject)-1) && !partialNames.in(lastName(subject))
}

func kindOfFinding(words []string, i int) string {
	if lintNames.at(words, i) {
		return "lint"
	}
	return "types"
}

// isResult tells "the test passes now" from "the test passes a pointer".
func isResult(results phrases, words []string, i int) bool {
	end := i + results.lengthAt(words, i)
	return end > i && (end == len(words) || resultFollowers.at(words, end))
}

// isTakenBack is true of "pass on main" and "pass if you set X", up to the next statement.
func isTakenBack(words []string) bool {
	if end := slices.IndexFunc(words, func(word string) bool { return word == "and" || word == "—" }); end >= 0 {
		words = words[:end]
	}
	return elsewhere.in(words) || conditions.in(words)
}

// summaryLength returns where a phrase such as "verification passed" ends, or 0.
func summaryLength(words []string) int {
	for i := range words {
		length := summaries.lengthAt(words, i)
		// Plain "checks" are more often a pull request's than the agent's own.
		if length > 0 && words[i] == "checks" && !localChecks.in(words) {
			return 0
		}
		if length > 0 {
			return i + length
		}
	}
	return 0
}

func ahead(words []string, i int) []string { return words[i:min(i+reach, len(words))] }
