package receipt

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"example.com/devstate.git/receipt/internal/secret"
)

// Masked stands in for a secret.
const Masked = "[masked]"

// secrets is what this process knows of secrets. Its masker is made when it is first needed.
var secrets struct {
	sync.Mutex
	folders []string
	masker  *secret.Masker
}

// LearnSecrets makes Mask replace the secrets in the .env files of these folders too.
func LearnSecrets(folders ...string) {
	secrets.Lock()
	defer secrets.Unlock()
	for _, folder := range folders {
		if !slices.Contains(secrets.folders, folder) {
			secrets.folders = append(secrets.folders, folder)
			secrets.masker = nil
		}
	}
}

func masker() *secret.Masker {
	secrets.Lock()
	defer secrets.Unlock()
	if secrets.masker == nil {
		variables := os.Environ()
		for _, folder := range secrets.folders {
			variables = append(variables, secret.SecretsIn(folder)...)
		}
		secrets.masker = secret.NewMasker(variables)
	}
	return secrets.masker
}

// Mask returns text with its secrets replaced: well-known token shapes, and the values of the secret-looking
// variables of this process and of the project.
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

// IsSecretName reports whether a variable's name alone gets its value masked.
func IsSecretName(name string) bool { return secret.IsSecretVariable(name) }
