//go:build !linux && !darwin

package hook

// describeProcess finds nothing. On these systems a cleared chat is tied to the one before it only if the
// hook is a direct child of the host, or the host names its process.
func describeProcess(int) (arguments string, parent int) { return "", 0 }
