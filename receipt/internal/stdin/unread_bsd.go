//go:build !linux && !windows

package stdin

// countUnread is FIONREAD, which the library does not name on these systems.
const countUnread = 0x4004667f
