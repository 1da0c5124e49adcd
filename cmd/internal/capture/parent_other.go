//go:build (!linux || otherunix) && !windows

package capture

func endWithParent() {}

func firstEnvironment(string) string { return "" }
