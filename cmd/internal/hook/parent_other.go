//go:build !linux && !darwin

package hook

// describeProcess is needed only for capture, which these systems lack.
func describeProcess(int) (arguments string, parent int) { return "", 0 }
