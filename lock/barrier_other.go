//go:build !darwin

package lock

import "os"

// barrier is a whole sync, since these systems have nothing cheaper that keeps the order of writes.
func barrier(file *os.File) error { return file.Sync() }
