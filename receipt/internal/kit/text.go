package kit

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"sync"
)

var compiled sync.Map

// Regexp compiles each pattern once, and only when it is needed, so that the program starts fast.
func Regexp(pattern string) *regexp.Regexp {
	known, isKnown := compiled.Load(pattern)
	if !isKnown {
		known, _ = compiled.LoadOrStore(pattern, regexp.MustCompile(pattern))
	}
	return known.(*regexp.Regexp)
}

// Matches reports whether a pattern matches somewhere in a text.
func Matches(pattern, text string) bool { return Regexp(pattern).MatchString(text) }

// SHA256 returns a hash in hex.
func SHA256(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
