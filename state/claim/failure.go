package claim

import "slices"

// admitsFailure reports whether a sentence says that a check fails or was not run.
func admitsFailure(sentence []string) bool {
	if nothingRan.in(sentence) {
		return true
	}
	sentenceNamesCheck := namesCheck(sentence)
	for _, clause := range contrasts.split(sentence) {
		isAboutCheck := namesCheck(clause) || pronouns.at(clause, 0) && sentenceNamesCheck
		if hasPresent(plainAdmissions, clause) || isAboutCheck && hasPresent(admissions, clause) ||
			excuses.in(clause) && hasPresent(faults, clause) {
			return true
		}
	}
	return false
}

// reportsFailure is true of "40 passed, 2 failed", which is no claim of a pass.
func reportsFailure(clause []string) bool { return hasPresent(failures, clause) }

// hasPresent finds a failure, but not a "previously failing" test or "no failures".
func hasPresent(wordings phrases, words []string) bool {
	const lookBack = 4
	for i := range words {
		if wordings.at(words, i) && !absentFailure.in(lastName(words[max(0, i-lookBack):i+1])) {
			return true
		}
	}
	return false
}

var testFunction = pattern("^`?[Tt]est")

func namesCheck(words []string) bool {
	for i, word := range words {
		if _, isCheck := checkNamedBy(words[i : i+1]); isCheck || testFunction().MatchString(word) {
			return true
		}
	}
	return slices.Contains(words, "compiler") || slices.Contains(words, "checks")
}
