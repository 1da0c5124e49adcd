//go:build !linux

package tree

func makeLarge[T any](length int) []T { return make([]T, length) }
