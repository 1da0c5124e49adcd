//go:build !linux || otherunix

package tree

func makeLarge[T any](length int) []T { return make([]T, length) }
