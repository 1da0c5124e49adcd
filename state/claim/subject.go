package claim

import "slices"

// subjectsOf returns the checks of which a result is said, given the words before it.
func subjectsOf(before []string, result string) []check {
	subject := withoutLinks(before)
	linking := before[len(subject):]
	name := lastName(subject)
	earlier := subject[:len(subject)-len(name)]
	name, isNarrowed := withoutPlace(name)
	last, ok := checkNamedBy(name)
	isList := len(earlier) > 0 && separators.at(earlier, len(earlier)-1)
	isMark := passMarks.at([]string{result}, 0)
	switch {
	case hooks.at(name, len(name)-1) && !partialNames.in(name): // "the hooks (lint, tests) passed"
		return checksListedIn(linking)
	case !ok, partialNames.in(name), slices.Contains(linking, "to") && !continues.in(linking):
		return nil
	case isMark && !isBareName(name): // "Added tests ✅"
		return nil
	case result == "successfully" && len(linking) == 0 && !runVerbs.in(subject): // "added the tests successfully"
		return nil
	case result == "pass" && len(linking) == 0 && !isList && !plurals.in(name): // "one more lint pass"
		return nil
	}
	last.isAboutAll = last.isAboutAll && !isNarrowed
	if !isList || singulars.in(append([]string{result}, linking...)) {
		return []check{last}
	}
	return append(checksListedIn(listBefore(earlier)), last)
}

// withoutLinks drops what stands between a check and its result: "(12 new) are all".
func withoutLinks(words []string) []string {
	for len(words) > 0 {
		last := len(words) - 1
		switch {
		case commaLinks.at(words, last-1):
			words = words[:last-1]
		case links.at(words, last):
			words = words[:last]
		case words[last] == ")":
			for last > 0 && words[last] != "(" {
				last--
			}
			words = words[:last]
		default:
			return words
		}
	}
	return words
}

// lastName returns the words after the last punctuation or "and".
func lastName(words []string) []string {
	pieces := breaks.split(words)
	return pieces[len(pieces)-1]
}

// withoutPlace turns "tests in the parser package" into "tests".
func withoutPlace(name []string) (rest []string, hadPlace bool) {
	const maxPlaceWords = 4
	for i := max(0, len(name)-maxPlaceWords-1); i < len(name); i++ {
		if places.at(name, i) {
			return name[:i+1], true
		}
	}
	return name, false
}

// listBefore returns the list that the words end in, so not what a colon or a dash leads in with.
func listBefore(words []string) []string {
	pieces := leadIns.split(words)
	return pieces[len(pieces)-1]
}
