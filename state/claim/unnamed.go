package claim

import "slices"

// unnamedChecks returns the checks meant by a result that names none: "all checks pass", "both passed".
// The previous sentence may say which ones were run.
func unnamedChecks(previous, sentence []string) []check {
	if isInDoubt(sentence) {
		return nil
	}
	for i := range sentence {
		startsStatement := i == 0 || breaks.at(sentence, i-1) || contrasts.at(sentence, i-1) || sentence[i-1] == tick
		length := unnamedSubjects.lengthAt(sentence, i)
		if !startsStatement || length == 0 {
			continue
		}
		result := i + length
		for auxiliaries.at(sentence, result) {
			result++
		}
		if !isResult(unnamedResults, sentence, result) {
			continue
		}
		for _, before := range [][]string{sentence[:i], previous} {
			if ran := checksRunIn(before); len(ran) > 0 {
				return ran
			}
		}
		if !countedSubjects.at(sentence, i) {
			return nil
		}
		if listed := checksListedIn(sentence[result+1:]); len(listed) > 0 {
			return listed
		}
		if slices.Contains(sentence[i:result], "checks") {
			return []check{{kind: AnyKind, isAboutAll: true}}
		}
		return []check{{kind: "test"}} // as in "88 passed"
	}
	return nil
}

// checksRunIn returns the checks in "I ran the linter and `go test`".
func checksRunIn(words []string) []check {
	runs := runVerbs.split(words)
	if len(runs) == 1 || isInDoubt(words) {
		return nil
	}
	return checksListedIn(contrasts.split(runs[len(runs)-1])[0])
}

func isInDoubt(words []string) bool {
	return slices.Contains(words, "?") || instructions.at(words, 0) || reportsFailure(words) ||
		doubts.in(words) || elsewhere.in(words) || conditions.in(words)
}
