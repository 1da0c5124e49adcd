package receipt

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"example.com/devstate.git/receipt/internal/secret"
)

var masker = sync.OnceValue(func() *secret.Masker { return secret.NewMasker(os.Environ()) })

// Mask returns text with its secrets replaced: well-known token shapes, and the values that
// this process's secret-looking variables had at the first call.
func Mask(text string) string { return masker().Text(text) }

// Maskf is fmt.Sprintf with each string masked first, since a verb such as %.80q may cut a secret in two.
func Maskf(format string, args ...any) string {
	masked := slices.Clone(args)
	for i, arg := range args {
		if text, isText := arg.(string); isText {
			masked[i] = Mask(text)
		}
	}
	return fmt.Sprintf(format, masked...)
}

// MaskArgs is Mask for a command line. It also covers the values of flags such as --password.
func MaskArgs(argv []string) []string { return masker().Args(argv) }

// MaskedPaths returns the first MaxPaths of the paths, masked for storing.
func MaskedPaths(paths []string) (masked []string) {
	for _, path := range paths[:min(len(paths), MaxPaths)] {
		masked = append(masked, Mask(path))
	}
	return masked
}

// maskedName masks a name and then shortens it. In the other order, half a secret would not be recognised.
func maskedName(name string) string {
	const maxBytes = 200
	name = Mask(name)
	return strings.ToValidUTF8(name[:min(len(name), maxBytes)], "")
}
