//go:build !linux && !darwin && !windows

package place

// birthOf finds nothing on these systems, so a project is known by its path.
func birthOf(string) string { return "" }
