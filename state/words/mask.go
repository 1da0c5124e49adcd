package words

import (
	"regexp"
	"strings"
	"unicode"
)

const masked = "[masked]"

// Each pattern has two groups: what announces a secret, and the value that may be one.
const (
	secretName = `(?:(?:\b|_)(?:pass(?:word|wd|phrase|code|wort)?|pwd?|pin code|secret|token|(?:api)?key|credentials?|creds|` +
		`contraseña|senha|mot de passe)\b|пароль|密码|パスワード|비밀번호)`
	secretValue = "(\"[^\"\n]+\"|'[^'\n]+'|`[^`\n]+`|[!-~\\p{Latin}\\p{Cyrillic}]+)"
)

var (
	// "pw: x"
	afterName = lazily(`(?i)(` + secretName + `["']?(?:[ \t]*[:=：是は][ \t]*|[ \t]+))` + secretValue)
	// "the password for staging is x", "set the password to x"
	afterVerb = lazily(`(?i)(` + secretName + `(?: (?:for|of|on|to)(?: \S+){1,3}?)?(?: (?:is|was|to|ist|es|est|é)(?: now)?:?|:)\s+)` + secretValue)
	// "user/pass admin:x", "log in as admin / x"
	afterUser = lazily(`(?i)(\b(?:user(?:name)? ?[/:] ?pass(?:word)?|credentials|creds|log ?in (?:as|with)|login)(?: is| are)?:? +[\w.@-]+(?::| / |/))` + secretValue)

	passwordName = lazily(`(?i)^_?(?:passw|passphrase|passcode|pw|pin code|contraseña|senha|mot de|пароль|密码|パスワード|비밀번호)`)
	// notASecret matches a path, a file, a variable, a call or a placeholder.
	notASecret = lazily(`^(?:[./~<\[{]|\$\{|--|https?:)|^\$[A-Z_][A-Z0-9_]*$|^[A-Z]+(?:_[A-Z0-9]+)+$|\(\)?$|\.[a-z]{1,4}(?::\d+)*$|^(?i:string|str|null|none|true|false|required|optional)$`)
)

// MaskPasswords masks a password, token or key that running text announces as one.
// The value must look like a secret, so "the password field" stays.
func MaskPasswords(text string) string {
	for _, pattern := range []*regexp.Regexp{afterUser(), afterVerb(), afterName()} {
		text = maskValues(pattern, text)
	}
	return text
}

func maskValues(pattern *regexp.Regexp, text string) string {
	var result strings.Builder
	for {
		match := pattern.FindStringSubmatchIndex(text)
		if match == nil {
			return result.String() + text
		}
		lead, start := text[match[2]:match[3]], match[4]
		value := strings.TrimRight(text[start:match[5]], ".,;:)?")
		result.WriteString(text[:start])
		text = text[start:] // a value that is no secret may announce one: "secret key x"
		if isSecret(lead, value) {
			result.WriteString(masked)
			text = text[len(value):]
		}
	}
}

// isSecret asks less of a password, which people choose, than of a token or a key, which are also words of the trade.
func isSecret(lead, value string) bool {
	const minPassword, minToken = 4, 8
	bare := strings.Trim(value, "\"'`")
	if len(bare) < minPassword || notASecret().MatchString(bare) {
		return false
	}
	hasDigit := strings.ContainsFunc(bare, unicode.IsDigit)
	hasSymbol := strings.ContainsAny(strings.TrimRight(bare, "!"), "!@#$%^&*+")
	if passwordName().MatchString(lead) {
		isAssigned := strings.ContainsAny(lead, ":=：") && !strings.Contains(lead, "\n")
		isQuoted := value[0] == '"' || value[0] == '\''
		return hasDigit || hasSymbol || isAssigned || isQuoted || isMixedCase(bare)
	}
	isPair := afterUser().MatchString(lead + value)
	isLongEnough := len(bare) >= minToken || isPair
	return isLongEnough && (hasDigit || hasSymbol) && strings.ContainsFunc(bare, unicode.IsLetter) && !strings.Contains(bare, " ")
}

// isMixedCase reports whether a word has small letters, and a capital after its first letter.
func isMixedCase(word string) bool {
	return strings.ContainsFunc(word[1:], unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower)
}
