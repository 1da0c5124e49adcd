package secret

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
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

// ReadEnvFile returns a file's text. It returns "" for a huge file, and for a password manager's pipe, which would block.
func ReadEnvFile(path string) string {
	const limit = 1 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return ""
	}
	text, _ := os.ReadFile(path)
	return strings.TrimPrefix(string(text), "\uFEFF")
}

// VariablesIn returns the variables that a folder's .env files set, each as NAME=value.
func VariablesIn(folder string) (variables []string) {
	for _, name := range EnvFiles(folder) {
		assignment := regexp.MustCompile(`(?m)^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|(.*))`)
		for _, match := range assignment.FindAllStringSubmatch(ReadEnvFile(filepath.Join(folder, name)), -1) {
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
		return letters.run([]byte(word)) == len(word) && strings.Contains(folder, word) || slices.ContainsFunc(variables, func(variable string) bool {
			name, value, _ := strings.Cut(variable, "=")
			return value == word && letters.run([]byte(word)) == len(word) && !isSecretName([]byte(name))
		})
	}
	if len(variables) == 0 {
		return nil
	}
	longWord := regexp.MustCompile(`[A-Za-z0-9]{16,}`)
	for _, variable := range variables {
		_, value, _ := strings.Cut(variable, "=")
		if !isName(value) {
			secrets = append(secrets, variable)
		}
		for _, part := range longWord.FindAllString(value, -1) {
			if hasDigit([]byte(part)) && !strings.Contains(folder, part) {
				secrets = append(secrets, "SECRET="+part)
			}
		}
	}
	return secrets
}
