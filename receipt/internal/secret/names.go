package secret

import (
	"bytes"
	"net/url"
	"strings"
)

// minValueBytes is the shortest value that is masked wherever it appears.
// Shorter ones turn up by chance in ordinary output.
const minValueBytes = 8

const maxNameBytes = 96

// isSecretName judges the name of a variable, flag or parameter by its words.
func isSecretName(name []byte) bool {
	var buffer [maxNameBytes]byte
	upper := buffer[:copy(buffer[:], name[max(0, len(name)-maxNameBytes):])]
	for i, c := range upper {
		switch {
		case 'a' <= c && c <= 'z':
			upper[i] = c - 'a' + 'A'
		case c == '-' || c == '.':
			upper[i] = '_'
		}
	}
	var previous, last []byte
	secret := false
	for rest := upper; len(rest) > 0; {
		var word []byte
		word, rest, _ = bytes.Cut(rest, []byte("_"))
		word = bytes.TrimRight(word, "0123456789")
		if len(word) == 0 {
			continue
		}
		if last == nil && isSwitchWord(word) {
			return false
		}
		previous, last = last, word
		secret = secret || isSecretWord(word) || string(word) == "KEY" && isSecretKind(previous)
	}
	switch string(last) {
	case "FILE", "PATH", "DIR", "URL", "URI", "ENDPOINT", "HOST", "NAME", "USER", "USERNAME", "ID", "ARN",
		"TYPE", "MODE", "STDIN", "FD", "DESCRIPTOR", "COMMAND", "CMD", "HELPER", "PROVIDER", "STORE", "BACKEND",
		"ENV", "VAR", "HEADER", "LIMIT", "LENGTH", "COUNT", "BUDGET", "TTL", "TIMEOUT", "EXPIRY", "EXPIRATION", "ENABLED":
		return false // says something about a secret without holding it
	case "KEY":
		return secret || previous != nil && !isPublicKind(previous)
	case "PASS", "PWD", "PAT", "AUTH":
		return secret || previous != nil
	}
	return secret
}

func isSecretWord(word []byte) bool {
	// Suffixes, for names written as one word, such as PGPASSWORD or authToken.
	for _, suffix := range [...]string{
		"TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "CREDENTIALS",
		"APIKEY", "ACCESSKEY", "SECRETKEY", "PRIVATEKEY",
	} {
		if n := len(word) - len(suffix); n >= 0 && word[n] == suffix[0] && string(word[n:]) == suffix {
			return true
		}
	}
	return false
}

func isSwitchWord(word []byte) bool {
	switch string(word) {
	case "NO", "USE", "ASK", "SKIP", "SHOW", "WITH", "ENABLE", "DISABLE", "MAX":
		return true
	}
	return false
}

func isSecretKind(word []byte) bool {
	switch string(word) {
	case "API", "ACCESS", "PRIVATE", "SIGNING", "ENCRYPTION":
		return true
	}
	return false
}

func isPublicKind(word []byte) bool {
	switch string(word) {
	case "PUBLIC", "PUB", "PUBLISHABLE", "GPG", "CACHE", "SORT", "PARTITION", "FOREIGN", "CONTEXT", "PROJECT", "IDEMPOTENCY":
		return true
	}
	return false
}

// isSecretVariable accepts upper-case names only: in free text, token=name is
// more often source code than a credential.
func isSecretVariable(name []byte) bool {
	return variableBytes.run(name) == len(name) && isSecretName(name)
}

func isSecretFlag(arg string) bool {
	flag := []byte(arg)
	return strings.HasPrefix(arg, "-") && nameBytes.run(flag) == len(flag) && isSecretName(flag)
}

// isDistinctive reports whether value can be masked wherever it appears
// without spoiling ordinary text.
func isDistinctive(value string) bool {
	switch strings.ToLower(value) {
	case "password", "postgres", "changeme", "localhost", "placeholder":
		return false
	}
	return len(value) >= minValueBytes && !isTrivial(value) && strings.Trim(value, value[:1]) != ""
}

// secretsOfVariable lists the forms in which a variable's secret may be printed.
func secretsOfVariable(name, value string) []string {
	var secrets []string
	add := func(secret string) {
		if isDistinctive(secret) {
			secrets = append(secrets, secret, url.QueryEscape(secret))
		}
	}
	if at := strings.Index(value, "://"); at >= 0 {
		s := urlPassword([]byte(value), at)
		add(value[s.start:s.end])
		if decoded, err := url.PathUnescape(value[s.start:s.end]); err == nil {
			add(decoded)
		}
	}
	if !isSecretName([]byte(name)) || !isSecretValue(name, value) {
		return secrets
	}
	add(strings.TrimSpace(value))
	// Loggers indent or prefix each line, and terminals change the line ends.
	for line := range strings.Lines(value) {
		if !strings.HasPrefix(line, "-----") {
			add(strings.TrimSpace(line))
		}
	}
	return secrets
}

// IsSecretVariable reports whether a variable is named like a secret.
func IsSecretVariable(name string) bool { return isSecretVariable([]byte(name)) }
