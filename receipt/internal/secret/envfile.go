package secret

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// EnvFiles returns the names in a folder from which runners load variables: .env and its variants, but no template.
func EnvFiles(folder string) (names []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		name := entry.Name()
		isVariant := strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env") || name == ".dev.vars" || name == ".flaskenv"
		isCopy := slices.Contains([]string{".example", ".sample", ".template", ".dist", ".bak", ".swp"}, filepath.Ext(name)) || strings.HasSuffix(name, "~")
		if isVariant && !isCopy && !entry.IsDir() {
			names = append(names, name)
		}
	}
	return names
}

// VariablesIn returns the variables that a folder's .env files set, each as NAME=value.
func VariablesIn(folder string) (variables []string) {
	for _, name := range EnvFiles(folder) {
		assignment := kit.Regexp(`(?m)^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|(.*))`)
		for _, match := range assignment.FindAllStringSubmatch(string(kit.ReadText(folder, name)), -1) {
			bare, _, _ := strings.Cut(match[4], " #")
			variables = append(variables, match[1]+"="+match[2]+match[3]+strings.TrimSpace(bare))
		}
	}
	return variables
}

// SecretsIn returns the variables of a folder's .env files in the form that NewMasker takes.
//
// Any value with a random-looking part counts as a secret, as a webhook's address does. A plain word does not if
// the project uses it as a name too, since masking it would spoil paths and test names.
func SecretsIn(folder string) (secrets []string) {
	variables := VariablesIn(folder)
	isName := func(word string) bool {
		setsIt := func(variable string) bool {
			name, value, _ := strings.Cut(variable, "=")
			return value == word && !isSecretName([]byte(name))
		}
		return letters.run([]byte(word)) == len(word) && (strings.Contains(folder, word) || slices.ContainsFunc(variables, setsIt))
	}
	for _, variable := range variables {
		_, value, _ := strings.Cut(variable, "=")
		if !isName(value) {
			secrets = append(secrets, variable)
		}
		for _, part := range kit.Regexp(`[A-Za-z0-9]{16,}`).FindAllString(value, -1) {
			if hasDigit([]byte(part)) && !strings.Contains(folder, part) {
				secrets = append(secrets, "SECRET="+part)
			}
		}
	}
	return secrets
}
