//go:build !linux && !darwin

package hook

// describeProcess finds nothing. Only capture needs it, and these systems have no capture.
func describeProcess(int) (arguments string, parent int) { return "", 0 }
