package secret

import (
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// These values stand where a secret would, and are none.

// isTrivial reports a value that is a switch, a small number, a path or a stand-in.
func isTrivial(value string) bool {
	switch strings.ToLower(value) {
	case "", "true", "false", "yes", "no", "on", "off", "none", "null", "nil", "undefined", "enabled", "disabled", "required":
		return true
	}
	return len(value) < 4 && digits.run([]byte(value)) == len(value) || isStandIn(value) || isPath(value)
}

const (
	// A password that merely begins with a dollar is no reference: it mixes its letters' case, or has other signs.
	referencePattern = `\$[{(].*|\$[A-Z0-9_]*|\$[a-z_]+|\$env:\w+|%\w+%|%[svq]|\{\{.*|\{[A-Za-z_]*\}|` +
		`(?:process\.env|import\.meta\.env|os\.environ|os\.[Gg]etenv|ENV\[|System\.getenv).*`
	placeholderPattern = `<[A-Za-z_ -]+>?|[xX*._-]{3,}|…|(?i:\[?(?:redacted|hidden|filtered)\]?)|(?i:your[_-][a-z_-]+|[a-z_-]+[_-]here)`
)

// isStandIn reports a reference to a secret, or a placeholder for one.
func isStandIn(value string) bool {
	return kit.Matches(`^(?:`+referencePattern+`|`+placeholderPattern+`)$`, value)
}

func isPath(value string) bool {
	if strings.HasPrefix(value, "/") {
		// Base64 can begin with a slash too, but has capitals and no dot.
		return strings.Contains(value, ".") || value == strings.ToLower(value)
	}
	return strings.HasPrefix(value, "./") || strings.HasPrefix(value, "~/") || len(value) > 3 && value[1:3] == `:\`
}

// isIdentifier reports what may well name a column or a variable, as order_id and orderId do.
func isIdentifier(value string) bool {
	const longestWord = 19
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == '_' || r == '.' || r == ',' }) {
		if len(word) > longestWord || letters.run([]byte(word)) < len(word) {
			return false
		}
	}
	return true
}

// isSecretValue judges the value of a name that isSecretName accepts. A name that merely ends in KEY
// is as often that of a column or a setting.
func isSecretValue(name, value string) bool {
	upper := strings.ToUpper(name)
	// With a word behind it, KEY counts only after API and the like.
	isMereKey := strings.HasSuffix(upper, "KEY") && !isSecretName([]byte(name+"_VALUE"))
	return !isTrivial(value) && (!isMereKey || !isIdentifier(value))
}
