package receipt

import (
	"os"
	"sync"

	"example.com/devstate.git/receipt/internal/secret"
)

var masker = sync.OnceValue(func() *secret.Masker { return secret.NewMasker(os.Environ()) })

// Mask returns text with its secrets replaced: well-known token shapes, and the values that
// this process's secret-looking variables had at the first call.
func Mask(text string) string { return masker().Text(text) }

// MaskArgs is Mask for a command line. It also covers the values of flags such as --password.
func MaskArgs(argv []string) []string { return masker().Args(argv) }
