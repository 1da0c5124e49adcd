// Package kit has the small helpers that the packages below receipt share. It knows nothing of devstate.
package kit

import (
	"slices"
	"strings"
)

// Among reports whether a word is in a list that spaces divide.
func Among(list, word string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == word {
			return true
		}
	}
	return false
}

// Keep returns a copy of values with only the wanted ones.
func Keep[T any](values []T, isWanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool { return !isWanted(value) })
}

// IsSubset reports whether whole has every value of part.
func IsSubset[T comparable](part, whole []T) bool {
	return !slices.ContainsFunc(part, func(value T) bool { return !slices.Contains(whole, value) })
}

// SortedSet returns the values of all the lists, sorted, and each once.
func SortedSet(lists ...[]string) []string {
	values := slices.Concat(lists...)
	slices.Sort(values)
	return slices.Compact(values)
}
