package input

import (
	"runtime"
	"slices"
	"strings"

	"example.com/devstate.git/state/fault"
)

// IsID reports whether a text can be the id of a session or an item.
func IsID(id string) bool {
	for i, c := range []byte(id) {
		alphanumeric := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
		punctuation := c == '.' || c == '_' || c == '-'
		if !alphanumeric && (i == 0 || !punctuation) {
			return false
		}
	}
	return id != "" && len(id) <= 64
}

// ValidateID refuses an invalid id. what is "item" or "session".
func ValidateID(what, id string) error {
	if IsID(id) {
		return nil
	}
	return fault.Request(fault.IdentifierInvalid,
		"%.80q is no %s id: use 1 to 64 letters, digits, dots, hyphens or underscores, the first a letter or digit", id, what)
}

// ValidateSessionID refuses an invalid id, and an id that cannot name a folder on this system.
func ValidateSessionID(id string) error {
	if runtime.GOOS == "windows" && reservedOnWindows(id) {
		return fault.Request(fault.IdentifierInvalid, "Windows reserves %q, so it cannot name a session's folder: give another --session", id)
	}
	return ValidateID("session", id)
}

func reservedOnWindows(id string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(id), ".")
	numbered := len(stem) == 4 && (stem[:3] == "COM" || stem[:3] == "LPT") && '0' <= stem[3] && stem[3] <= '9'
	return numbered || slices.Contains([]string{"CON", "PRN", "AUX", "NUL"}, stem) || strings.HasSuffix(id, ".")
}
