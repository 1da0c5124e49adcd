//go:build !linux && !windows

package capture

func endWithParent() {}
